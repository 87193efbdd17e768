"""The database and the dump of every release still open, and give the answers that they gave."""

import gzip
import json
from importlib.metadata import version

import pytest

from app.services.operations import dumps
from tests.client import ok, standings
from tests.storage.answers import opened
from tests.storage.drift import drift
from tests.storage.history import FIRST
from tests.storage.record_release import RELEASES, SIGNED

each_release = pytest.mark.parametrize("release", sorted(RELEASES.glob("*.*.*")), ids=lambda folder: folder.name)


def known_part(answer, recorded):
    """An answer without the fields that were added after it was recorded."""
    if isinstance(answer, dict) and isinstance(recorded, dict):
        return {key: known_part(value, recorded[key]) for key, value in answer.items() if key in recorded}
    if isinstance(answer, list) and isinstance(recorded, list) and len(answer) == len(recorded):
        return list(map(known_part, answer, recorded))
    return answer


def check(api, release):
    assert drift(api.registry.database) == []
    for path, recorded in json.loads((release / "answers.json").read_text()).items():
        answer = ok(api.get(path))
        if path == "/search?q=model":
            # Since 0.1.0, search has learnt to ignore accents, so "model" also finds "Modèle D".
            assert answer["items"][:-1] == [item for item in recorded["items"] if item["name"] != "Modèle D"]
        else:
            assert known_part(answer, recorded) == recorded, path
    # The other formats of a snapshot are written anew, from what the release froze.
    for snapshot in ok(api.get("/snapshots"))["items"]:
        for suffix in (".md", ".csv", ".tex", ".svg", ".html"):
            assert api.get(f"/snapshots/{snapshot['id']}{suffix}").status_code == 200
    assert standings(api.board())[0] == [(1, "Model B", 64), (2, "Model A", 61.5)]
    # Its tokens, derived ids and keys still match the ones that this release computes.
    assert ok(api.post("/results", json=FIRST, headers=SIGNED))["outcome"] == "unchanged"
    api.result("model a", 70, FIRST["config"], headers=SIGNED)
    assert [row["method_slug"] for row in api.board()["groups"][0]["results"]] == ["model-a", "model-b", "model-a"]


def test_this_release_is_recorded():
    assert (RELEASES / version("likewise")).is_dir(), "Run `python -m tests.storage.record_release`."


@each_release
def test_a_stored_database_opens(release, tmp_path):
    (file := tmp_path / "likewise.db").write_bytes(gzip.decompress((release / "likewise.db.gz").read_bytes()))
    with opened(f"sqlite:///{file}") as api:
        check(api, release)


@each_release
def test_a_stored_dump_restores(release, database_url):
    with opened(database_url) as api, gzip.open(release / "dump.jsonl.gz") as file:
        dumps.restore(api.registry, file)
        check(api, release)
