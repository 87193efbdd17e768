"""Schemathesis finds no 5xx, and no answer that the OpenAPI document does not describe.

For a longer search: `FUZZ_SEED=7 FUZZ_EXAMPLES=200 pytest tests/operations/test_generated_requests.py`.
"""

import os
import subprocess
import sys
from pathlib import Path

from tests.client import new_token, ok
from tests.servers import Server
from tests.storage.answers import opened
from tests.storage.history import write_history

SCHEMATHESIS = [
    Path(sys.executable).with_name("schemathesis"),
    "--config-file",
    Path(__file__).with_name("schemathesis.toml"),
]


def test_generated_requests_get_documented_answers(database_url, tmp_path):
    with opened(database_url) as api:
        token = new_token(api.registry, "admin")
        api.headers["Authorization"] = f"Bearer {token}"
        spare = ok(api.post("/tokens", json={"name": "spare", "role": "reader"}))
        variables = write_history(api) | {"token": token, "spare_token": spare["id"]}
    seed = os.environ.get("FUZZ_SEED", "1")
    options = ["--phases", "examples,fuzzing", "--seed", seed, "--max-examples", os.environ.get("FUZZ_EXAMPLES", "4")]
    if database_url.startswith("sqlite"):
        # Postgres is the stricter about what is written. It is the queries, search above all, that differ.
        options += ["--include-method", "GET"]
    with Server(database_url, tmp_path / "log") as server, server.client(token) as client:
        done = subprocess.run(
            [*SCHEMATHESIS, "run", f"{server.url}/openapi.json", *options],
            env=os.environ | {name.upper(): value for name, value in variables.items()},
            cwd=tmp_path,
            capture_output=True,
            text=True,
        )
        ok(client.get("/tokens"))
    entries = server.entries()
    assert done.returncode == 0, "\n".join(
        [done.stdout, done.stderr, *(e.get("traceback", "") for e in entries)]
    ).strip()
    # It got past the token and the 404s, to the code that does the work.
    assert sum(entry.get("status") in (200, 201) for entry in entries) > 100
