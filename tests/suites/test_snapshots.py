import hashlib
import io
from contextlib import closing

import pytest

from app.config import Config
from app.services.operations import dumps
from app.services.registry import Registry
from app.services.suites import snapshots
from tests.client import SCORE, body, codes, ok, refused
from tests.suites.quizzes import board, two_quizzes

TABLE = "/table?column=Quiz&column=exam&average=true&decimals=1"


def freeze(api, path, status=None, **fields):
    return ok(api.post("/snapshots", json={"path": path, **fields}), status)


def changes(api, snapshot):
    return ok(api.get(f"/snapshots/{snapshot['id']}/changes"))


@pytest.mark.parametrize("path", ["/sota/quiz?where=shots:0", TABLE, "/suites/ours"])
def test_a_snapshot_is_the_live_answer_and_stays_so(api, database_url, path):
    ids = two_quizzes(api)
    ok(api.post("/suites", json={"title": "Ours", "column": ["quiz", "exam"]}))
    route, _, query = path.partition("?")
    live, live_csv = ok(api.get(path)), api.get(f"{route}.csv?{query}").text
    made = freeze(api, path, 201)
    assert freeze(api, path, 200) == made | {"outcome": "unchanged"}
    assert made["url"] == f"http://testserver/snapshots/{made['id']}"
    assert "since" not in api.get(made["url"] + ".md").text

    ok(api.patch(f"/results/{ids[0]}", json={"values": {"Score": 17.5}, "reason": "A typo."}))
    ok(api.post("/methods/birch/merge", json={"into": "cedar"}))
    ok(api.post("/benchmarks/quiz/merge", json={"into": api.benchmark("Final")}))
    ok(api.patch("/suites/ours", json={"column": ["exam"]}))
    frozen = api.get(made["url"])
    assert (frozen.json(), hashlib.sha256(frozen.content).hexdigest()) == (live, made["sha256"])
    assert api.get(made["url"] + ".csv").text == live_csv
    for suffix in (".md", ".tex", ".svg"):
        document = api.get(made["url"] + suffix).text
        assert ("70.5" in document, "17.5" in document, "1 corrected" in document) == (True, False, True)
        assert suffix == ".svg" or "1 corrected" in document.splitlines()[0]
    assert freeze(api, path, 201)["id"] != made["id"]

    dumps.dump(api.registry, file := io.BytesIO())
    with closing(Registry(Config(database_url=database_url))) as restored:
        dumps.restore(restored, io.BytesIO(file.getvalue()))
        with restored.reading() as read:
            assert snapshots.get(read, made["id"]).answer == frozen.text


def test_changes_name_what_was_retracted_corrected_renamed_and_added(api):
    alder, birch, cedar, *_ = two_quizzes(api)
    made = freeze(api, "/table?column=quiz")
    assert (changes(api, made)["items"], changes(api, made)["added"]) == ([], 0)
    ok(api.patch("/methods/cedar", json={"name": "Cedar 2"}))
    assert (changes(api, made)["renamed"], changes(api, made)["notices"]) == (1, [])
    ok(api.patch(f"/results/{alder}", json={"values": {"Score": 71}, "reason": "A typo."}))
    ok(api.post(f"/results/{birch}/retract", json={"reason": "It leaked."}))
    ok(api.post("/results", json=body("dogwood", 1, {"shots": 0}, benchmark="quiz")))
    found = changes(api, made)
    assert [(one["result_id"], one["change"], one["value"], one["value_now"]) for one in found["items"]] == [
        (birch, "retracted", 60, None),
        (alder, "corrected", 70.5, 71),
        (cedar, "renamed", 80, 80),
    ]
    assert ([one["reason"] for one in found["items"][:2]], found["added"]) == (["It leaked.", "A typo."], 1)
    assert "1 retracted, 1 corrected, of 3" in found["notices"][0]["message"]

    ok(api.patch(f"/results/{alder}", json={"values": {"Score": 70.5}, "reason": "It was right."}))
    ok(api.post(f"/results/{birch}/restore", json={"reason": "It did not."}))
    ok(api.patch("/benchmarks/quiz/metrics/Score", json={"direction": "lower"}))
    assert codes(changes(api, made)["notices"]) == ["metric_changed_since"]


def test_a_merge_that_is_undone_leaves_no_change(api):
    two_quizzes(api)
    made = freeze(api, TABLE)
    merge = ok(api.post("/benchmarks/quiz/merge", json={"into": api.benchmark("Final")}))
    assert (changes(api, made)["renamed"], changes(api, made)["notices"]) == (3, [])
    ok(api.post(f"/merges/{merge['merge_id']}/undo"))
    assert changes(api, made)["items"] == []


def test_a_snapshot_outlasts_the_undoing_of_its_import(api):
    imported = ok(api.upload(b"method,benchmark,accuracy\nalder,Quiz,70.5\n", "scores.csv"))
    made = [freeze(api, path) for path in ("/sota/quiz", "/table?column=quiz")]
    ok(api.post(f"/imports/{imported['id']}/undo"))
    for one in made:
        assert changes(api, one)["retracted"] == 1
        page = api.get(one["url"] + ".html").text
        assert page.index("1 retracted") < page.rindex("70.5")


def test_a_corrected_setting_is_a_correction(api):
    ids = board(api, "Quiz", ("alder", 0.5, {"shots": 0}), ("birch", 0.25), metric=SCORE | {"unit": "FRACTION"})
    made = freeze(api, "/sota/quiz")
    ok(api.patch(f"/results/{ids[0]}", json={"config": {"shots": 5}, "reason": "It had five."}))
    found = changes(api, made)
    assert [(one["change"], one["value_now"]) for one in found["items"]] == [("corrected", 0.5)]
    assert codes(found["notices"]) == ["changed_since"]


def test_every_row_is_frozen_unless_a_page_is_asked_for(api):
    board(api, "Quiz", *((f"model {n}", n / 2) for n in range(120)))
    paths = ("/sota/quiz", "/sota/quiz?page=1", "/table?column=quiz", "/table?column=quiz&page=2")
    made = [freeze(api, path) for path in paths]
    assert [one["results"] for one in made] == [120, 100, 120, 20]
    assert [changes(api, one)["added"] for one in made] == [0] * 4


def test_its_bibtex_cites_the_snapshot_and_then_its_papers(api):
    board(api, "Quiz", ("alder", 1, {}, {"paper_id": "trees"}))
    made = freeze(api, "http://testserver/sota/Quiz.html", title="Q&A")
    entries = api.get(made["url"] + ".bib").text
    assert entries.startswith(f"@misc{{likewise-{made['id']},\n  title = {{{{Q\\&A}}}},")
    assert f"url = {{{made['url']}}}" in entries
    assert "@misc{trees," in entries


def test_only_the_path_of_a_board_table_or_suite_is_taken(api):
    two_quizzes(api)
    for path, status, words in [
        ("/tokens", 422, "must be /sota/SLUG"),
        ("/sota/quiz/standings", 422, "must be /sota/SLUG"),
        ("/sota/%00", 422, "must be /sota/SLUG"),
        ("/sota/%ff", 422, "not an address"),
        ("https://example.org/sota/quiz", 422, "another site"),
        ("/sota/quizz", 404, "Quiz"),
        ("/sota/quiz?metrik=Score", 422, "'metrik'"),
        ("/sota/quiz?top=1&top=2", 422, "more than once"),
        ("/sota/quiz?top=none", 422, "path.top"),
        ("/sota/quiz?where=shots:9", 422, "nothing to cite"),
    ]:
        refused(api.post("/snapshots", json={"path": path}), status, words)
    refused(api.post("/snapshots", json={"path": TABLE}, headers=api.signed("reader")), 403)
    assert ok(api.get("/snapshots"))["items"] == []
    refused(api.get(freeze(api, TABLE)["url"] + ".jsonl"), 404, "snapshot of a table")
