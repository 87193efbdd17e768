"""Importing a file again that the first release read otherwise."""

import gzip
from pathlib import Path

import pytest

from app.services.operations import dumps
from tests.client import codes, ok
from tests.imports import imports_of_first_release as requests
from tests.imports.files import active, counts, send, table, undo
from tests.storage.answers import opened


@pytest.fixture
def old(database_url):
    with opened(database_url) as api, gzip.open(Path(requests.__file__).with_suffix(".jsonl.gz")) as file:
        dumps.restore(api.registry, file)
        api.headers.update(api.signed("contributor", "ana"))
        yield api


def on(api, benchmark):
    return [(r["method"], r["values"]) for r in ok(api.get("/results", params={"benchmark": benchmark}))["items"]]


def test_the_new_reading_takes_the_place_of_the_old_unless_that_was_corrected(old):
    before = [(result["id"], result["values"]) for result in active(old)]
    reports = {name: requests.import_file(old, name, None) for name in requests.FILES}
    assert {name: counts(report) for name, report in reports.items()} == {
        "plain.csv": {"unchanged": 2},
        "failed.csv": {"unchanged": 1, "retracted": 1},
        "shots.md": {"created": 2, "superseded": 2},
        "set.csv": {"created": 1, "superseded": 1},
        "tracker.csv": {"created": 2, "superseded": 2},
        "corrected.csv": {"created": 1, "unchanged": 1, "superseded": 1},
    }
    assert on(old, "failed") == [("Alder", {"Accuracy": 71})]
    assert on(old, "shots") == [("Alder", {"F1": 81}), ("Birch", {"F1": 82})]
    assert on(old, "tracker") == [("alder", {"val_auc": 0.71}), ("birch", {"val_auc": 0.93})]
    assert on(old, "corrected") == [
        ("ab12cd", {"params.max_depth": 2, "metrics.val_auc": 0.17}),
        ("elm", {"val_auc": 0.93}),
    ]
    assert "result_corrected" in codes(reports["corrected.csv"]["warnings"])
    assert ["line 2" in active(old)[0]["locator"], "line 3" in active(old)[1]["locator"]] == [True, True]

    assert [requests.import_file(old, name, None)["id"] for name in requests.FILES] == [None] * len(requests.FILES)
    for report in reports.values():
        undo(old, report)
    assert [(result["id"], result["values"]) for result in active(old)] == before


def test_another_file_of_the_same_name_replaces_nothing(old):
    assert counts(send(old, table(("Cedar", 63)), "plain.csv", benchmark="Plain")) == {"created": 1}
    assert [method for method, _ in on(old, "plain")] == ["Alder", "Birch", "Cedar"]
