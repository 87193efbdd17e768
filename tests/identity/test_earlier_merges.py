"""Merges that the first release made, and kept no record of but its change log."""

import gzip
from pathlib import Path

from app.services.operations import dumps
from tests.client import ok
from tests.identity import merges_of_first_release as requests
from tests.identity.state import everything, undo
from tests.storage.answers import opened


def test_they_are_listed_and_undoing_them_gives_a_registry_that_never_had_them(api, database_url):
    requests.before_merging(api), requests.after_merging(api)
    with opened(database_url) as old, gzip.open(Path(requests.__file__).with_suffix(".jsonl.gz")) as file:
        dumps.restore(old.registry, file)
        old.headers.update(old.signed("curator", "later"))
        merges = ok(old.get("/merges"))["items"]
        assert [(name["kind"], name["name"], name["into"]) for merge in merges for name in merge["names"]] == [
            ("benchmark", "Middle", "Kept"),
            ("benchmark", "Old", "Middle"),
            ("metric", "acc", "Accuracy"),
            ("method", "Birch", "Cedar"),
            ("method", "Zelkova", "Birch"),
        ]
        assert merges[-1]["reason"] == "A mistake."
        for index in (4, 0, 2, 1, 3):
            undo(old, merges[index]["id"])
        assert everything(old) == everything(api)
