"""The OpenAPI document, and a client generated from it."""

import subprocess
import sys
from pathlib import Path

import jsonschema

from tests.api import tour
from tests.servers import Server, likewise

# It is run apart from the project's environment, since it caps the version of typer.
GENERATOR = "openapi-python-client@0.29.1"

USE_OF_THE_CLIENT = """
import sys
from likewise_client import AuthenticatedClient, models
from likewise_client.api.benchmarks import create_benchmark
from likewise_client.api.boards import get_board, get_board_markdown
from likewise_client.api.questions import compare_results
from likewise_client.api.results import create_result

with AuthenticatedClient(sys.argv[1], token=sys.argv[2]) as client:
    metric = models.MetricIn(name="Score", unit=models.Unit.PERCENT, direction=models.Direction.HIGHER)
    slug = create_benchmark.sync(client=client, body=models.BenchmarkIn(dataset="Mine", metrics=[metric])).slug
    body = models.ResultIn(
        benchmark=slug,
        method="My method",
        values=models.ValuesIn.from_dict({"Score": 60.1}),
        config=models.ConfigIn.from_dict({"shots": 5}),
    )
    receipt = create_result.sync(client=client, body=body)
    (group,) = get_board.sync(slug, client=client, metric="Score", where=["shots:5"]).groups
    print(receipt.outcome, group.conditions["shots"], group.results[0].rank, group.results[0].value)
    print(compare_results.sync(client=client, a=receipt.result.id, b=receipt.result.id).delta)
    print(get_board_markdown.sync(slug, client=client).splitlines()[0])
    print(get_board.sync("nope", client=client).code)
"""


def test_every_operation_works_with_its_example_and_answers_as_its_schema_says(api):
    answers, document = tour.take(api), api.app.openapi()
    assert answers.keys() == tour.operations(document).keys()
    for name, (_, _, operation) in tour.operations(document).items():
        status = min(operation["responses"])
        content, *_ = operation["responses"][status]["content"].values()
        validator = jsonschema.Draft202012Validator(content["schema"] | {"components": document["components"]})
        validator.validate(answers[name])
        assert "example" in content, f"{name} has no example; run `make examples`"
        validator.validate(content["example"])


def test_a_generated_client_creates_a_benchmark_posts_a_result_and_reads_the_board(tmp_path):
    url, programs = f"sqlite:///{tmp_path}/likewise.db", Path(sys.executable).parent
    token = likewise(url, "token", "create", "script", "--role", "contributor").stdout.strip()
    with Server(url, tmp_path / "log") as server:
        # The document is built when first asked for, and on a busy machine the generator would not wait.
        with server.client() as client:
            client.get("/openapi.json").raise_for_status()
        generate = ["generate", "--url", f"{server.url}/openapi.json", "--meta", "none", "--fail-on-warning"]
        done = subprocess.run([programs / "uvx", GENERATOR, *generate], cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        assert "warning" not in (done.stdout + done.stderr).lower()
        use = [sys.executable, "-c", USE_OF_THE_CLIENT, server.url, token]
        printed = subprocess.check_output(use, cwd=tmp_path, text=True)
    assert printed.splitlines() == ["created 5 1 60.1", "0.0", "# Mine", "unknown_benchmark"]
