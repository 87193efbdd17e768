"""Stores a database and a dump of this release, with their answers: `python -m tests.storage.record_release`.

Run it when a release is made. Once that is published, its folder never changes.
"""

import gzip
import json
import tempfile
from importlib.metadata import version
from pathlib import Path
from unittest.mock import patch

from app.services.operations import dumps
from tests.storage.answers import answers, opened
from tests.storage.history import write_history

RELEASES = Path(__file__).with_name("releases")
SIGNED = {"Authorization": "Bearer lw_fixture"}
# Advice and wording may improve from one release to the next. Data may not change.
_WORDING = {"caveats", "warnings", "message", "summary", "explanation"}


def _data(answer):
    if isinstance(answer, dict):
        return {key: _data(value) for key, value in answer.items() if key not in _WORDING}
    return [_data(item) for item in answer] if isinstance(answer, list) else answer


def record(folder):
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        with opened(f"sqlite:///{scratch}/likewise.db") as api:
            with patch("secrets.token_urlsafe", return_value="fixture"):
                api.headers.update(api.signed("curator"))
            write_history(api)
            lines = [f"{json.dumps(path)}: {json.dumps(_data(answer))}" for path, answer in answers(api).items()]
            (folder / "answers.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
            # Gzipped, so that no checkout can change its line ends and break its checksum.
            with gzip.open(folder / "dump.jsonl.gz", "wb") as file:
                dumps.dump(api.registry, file)
        (folder / "likewise.db.gz").write_bytes(gzip.compress(Path(scratch, "likewise.db").read_bytes()))


if __name__ == "__main__":
    record(RELEASES / version("likewise"))
