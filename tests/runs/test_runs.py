import hashlib
import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.client import SCORE, codes, ok, refused, standings
from tests.harness import finish, graded, result_of, run_body, scored, send, start


@pytest.fixture(autouse=True)
def _benchmark(api):
    api.benchmark()


def report(api, run):
    return ok(api.get(f"/runs/{run}"))


def test_a_run_is_off_the_board_until_complete_and_then_carries_its_notes(api):
    run = start(api, config={"Judge Model": "G"}, notes="English only.")
    ok(send(api, run, scored(0.25, 0.75)))
    assert standings(api.board()) == []
    done = ok(api.post(f"/runs/{run}/complete"), 200)
    assert (done["status"], done["method"], done["grader"]) == ("completed", "A", "G")
    assert standings(api.board()) == [[(1, "A", 50)]]
    result = result_of(api, done)
    assert (result["run_id"], result["notes"]) == (run, "English only.")
    assert result["uncertainty"] == {"Score": {"stderr": pytest.approx(25), "examples": 2}}


def test_the_live_report_shows_progress_spend_and_exceptions(api):
    run = start(api, 3, budget=0.25)
    batch = [{"example_id": "p1", "score": 1, "cost": 0.1}, {"example_id": "p2", "error": "timeout", "cost": 0.2}]
    assert codes(ok(send(api, run, batch))["warnings"]) == ["over_budget"]
    live = report(api, run)
    assert live["progress"] == {"expected": 3, "graded": 1, "errored": 1, "missing": 1, "examples": 2}
    assert live["spend"] == {"budget": 0.25, "spent": 0.3, "remaining": -0.05, "over_budget": True}
    assert live["exceptions"] == [{"example_id": "p2", "repeat": 1, "error": "timeout"}]
    assert (live["scores"]["raw"]["value"], live["scores"]["raw"]["per_repeat"]) == (100, [])
    errored = ok(api.get(f"/runs/{run}/examples?errored=true"))["items"]
    assert [(e["example_id"], e["score"]) for e in errored] == [("p2", None)]


def test_complete_names_what_is_missing(api):
    run = start(api, 3, repeats=2)
    ok(send(api, run, [*scored(1, 1), {"example_id": "p1", "repeat": 2, "error": "timeout"}]))
    words = ("2 of 6", "1 of the 3 examples", "'p2', repeat 2, is missing", "'p1', repeat 2, reported an error")
    assert refused(api.post(f"/runs/{run}/complete"), 409, *words)["code"] == "run_incomplete"
    assert report(api, run)["status"] == "running"


@pytest.mark.parametrize("order", ["eg", "ge", "ege", "geg"])
@pytest.mark.parametrize("together", [False, True])
def test_a_grade_outlasts_an_error_in_any_order_and_both_are_paid_for_once(api, order, together):
    sent = {"e": {"example_id": "p", "error": "timeout", "cost": 1}, "g": {"example_id": "p", "score": 0.5, "cost": 2}}
    run, examples = start(api, 1), [sent[kind] for kind in order]
    for batch in [examples] if together else [[example] for example in examples]:
        ok(send(api, run, batch))
    done = ok(api.post(f"/runs/{run}/complete"))
    assert (done["scores"]["raw"]["value"], done["spend"]["spent"], done["exceptions"]) == (50, 3, [])
    assert done["progress"] == {"expected": 1, "graded": 1, "errored": 0, "missing": 0, "examples": 1}


def test_running_a_script_again_changes_nothing(api):
    examples = [graded("p1", (5, True), (3, False), cost=1), graded("p2", (2, False), cost=1)]
    done = finish(api, examples)
    before, revision = report(api, done["id"]), api.board()["benchmark"]["revision"]
    again = ok(api.post("/runs", json=run_body(repeats=1)), 200)
    assert (again["id"], codes(again["warnings"])) == (done["id"], ["run_exists"])
    examples[0]["criteria"].reverse()
    assert ok(send(api, done["id"], examples))["unchanged"] == 2
    assert ok(api.post(f"/runs/{done['id']}/complete"))["outcome"] == "unchanged"
    assert (report(api, done["id"]), api.board()["benchmark"]["revision"]) == (before, revision)


def test_batches_sent_at_once_are_each_counted_once(api):
    run, examples = start(api, 20), [example | {"cost": 1} for example in scored(*[0.5] * 20)]
    with ThreadPoolExecutor(4) as pool:
        receipts = list(pool.map(lambda n: ok(send(api, run, examples[n : n + 8])), range(0, 20, 2)))
    assert sum(receipt["created"] for receipt in receipts) == 20
    assert ok(api.post(f"/runs/{run}/complete"))["spend"]["spent"] == 20


def test_the_digest_is_the_hash_of_the_export_whatever_the_order_of_arrival(api):
    examples = [graded(id, (7, True, ["b", "a"]), (-2, False)) for id in ("é", "Z", "a")]
    first, second = finish(api, examples), finish(api, examples[::-1], id="second")
    export = api.get(f"/runs/{first['id']}/export").content
    assert first["digest"] == second["digest"] == hashlib.sha256(export).hexdigest()
    assert export.splitlines()[0] == (
        b'{"criteria":[{"id":"c1","met":true,"points":7.0,"tags":["a","b"]},'
        b'{"id":"c2","met":false,"points":-2.0,"tags":[]}],"example_id":"Z","repeat":1,"tags":[]}'
    )
    resent = [json.loads(line) for line in export.splitlines()]
    assert finish(api, resent, id="copy")["digest"] == first["digest"]
    resent[2]["criteria"][1]["met"] = True
    assert finish(api, resent, id="flipped")["digest"] != first["digest"]


@pytest.mark.parametrize(
    ("example", "status", "words"),
    [
        ({"example_id": "p1", "score": 0}, 409, "already graded"),
        ({"example_id": "p3", "score": 0}, 422, "expected_examples"),
        ({"example_id": "p1", "repeat": 2, "score": 0}, 422, "repeats is 1"),
        ({"example_id": "p1", "repeat": 0, "score": 0}, 422, "repeat"),
        ({"example_id": "p2", "score": 57}, 422, "score"),
        ({"example_id": "p2"}, 422, "exactly one"),
        (graded("p2", (1, True), score=1), 422, "exactly one"),
        (graded("p2", (-3, True)), 422, "positive points"),
        (graded("p2"), 422, "positive points"),
        (graded("p2", (1, "no")), 422, "met"),
        (graded("p2", (1e-300, True), (-1e100, True)), 422, "proportion"),
        (graded("p2", (1, True), tags=["t", "t"]), 422, "'t' is given twice"),
        (graded("p2", (1, True), response_sha256="abc"), 422, "response_sha256"),
        ({"example_id": "p2", "criteria": [{"id": "c", "points": 1, "met": True}] * 2}, 422, "'c' is given twice"),
    ],
)
def test_one_bad_example_refuses_its_batch(api, example, status, words):
    run = start(api)
    refused(send(api, run, [*scored(1, 1), example]), status, "examples.2", words)
    assert report(api, run)["progress"]["graded"] == 0


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"benchmark": "other"}, "No benchmark"),
        ({"metric": "F1"}, "Its metrics: 'Score'"),
        ({"metric": "Time"}, "TIME"),
        ({"provenance": "third_party"}, "evaluator"),
        ({"provenance": "reproduction", "evaluator": "Lab", "reproduces": "nothing"}, "nothing"),
        ({"config": {"judge": "A", "grader": "B"}}, "same setting"),
        ({"config": {"Rubric": "v1"}, "rubric": "Be kind."}, "give it once"),
        ({"supersedes": ["nothing"]}, "not a result"),
        ({"repeats": 1001}, "1000"),
    ],
)
def test_a_run_that_could_not_complete_is_refused_at_the_start(api, fields, words):
    api.benchmark(metrics=[SCORE, {"name": "Time", "unit": "TIME"}])
    refused(api.post("/runs", json=run_body(**fields)), 422, words)
    assert ok(api.get("/runs"))["items"] == []


def test_an_id_belongs_to_one_run(api):
    start(api, id="mine")
    refused(api.post("/runs", json=run_body(3, id="mine")), 409, "other fields")
    refused(api.get("/runs/yours"), 404, "yours")


def test_a_rubric_as_text_or_as_its_hash_is_one_setting(api):
    hashed = "sha256:ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"  # FIPS 180's vector for "abc".
    done = finish(api, scored(1), rubric="abc", grading_instructions=hashed)
    assert done["rubric"] == "abc"
    assert result_of(api, done)["config"] == {"rubric": hashed, "grading instructions": hashed}
    finish(api, scored(0), method="B", rubric=hashed, grading_instructions="abc")
    finish(api, scored(0), method="C", rubric="abd", grading_instructions="abc")
    assert standings(api.board()) == [[(1, "A", 100), (2, "B", 0)], [(1, "C", 0)]]


def test_evidence_files_are_named_once_and_frozen_with_the_run(api):
    log, labels = {"name": "log", "sha256": "AB" * 32}, {"name": "labels", "sha256": "cd" * 32}
    run = start(api, 1, evidence_files=[log])
    path = f"/runs/{run}/evidence-files"
    files = ok(api.post(path, json=labels), 201)["evidence_files"]
    assert [(file["name"], file["sha256"]) for file in files] == [("log", "ab" * 32), ("labels", "cd" * 32)]
    refused(api.post(path, json=labels | {"name": "log"}), 409, "another hash")
    ok(send(api, run, scored(1)))
    ok(api.post(f"/runs/{run}/complete"))
    ok(api.post(path, json=labels), 200)
    for late in (
        api.post(path, json=log | {"name": "late"}),
        send(api, run, scored(0)),
        api.post(f"/runs/{run}/abandon"),
    ):
        assert refused(late, 409)["code"] == "run_completed"


def test_an_abandoned_run_publishes_nothing_and_can_be_started_afresh(api):
    old = api.result("Old")
    run = start(api, 1, supersedes=[old])
    ok(send(api, run, scored(1)))
    assert ok(api.post(f"/runs/{run}/abandon", json={"reason": "Typo."}))["abandoned_because"] == "Typo."
    assert ok(api.post(f"/runs/{run}/abandon"))["outcome"] == "unchanged"
    refused(api.post(f"/runs/{run}/complete"), 409, "abandoned")
    assert standings(api.board()) == [[(1, "Old", 50)]]
    assert start(api, 1, supersedes=[old]) != run


def test_a_run_is_its_owners_even_when_a_curator_completes_it(api):
    ana, ben = api.signed("contributor", "ana"), api.signed("contributor", "ben")
    run = start(api, 1, ana)
    assert start(api, 1, ben) != run
    refused(send(api, run, scored(1), ben), 403, "ana")
    for action in ("complete", "abandon"):
        refused(api.post(f"/runs/{run}/{action}", headers=ben), 403, "ana")
    ok(send(api, run, scored(1), ana))
    assert result_of(api, ok(api.post(f"/runs/{run}/complete")))["submitted_by"] == "ana"


def test_the_runs_of_an_evaluation_have_a_joint_report(api):
    label = "2026/Spring study"
    done = finish(api, [{"example_id": "p", "repeat": 1, "score": 0.5, "cost": 0.1}], evaluation=label, budget=1)
    live = start(api, 4, method="B", evaluation=label.lower(), budget=2)
    ok(send(api, live, [{"example_id": "p", "error": "timeout", "cost": 0.2}]))
    start(api, method="C")
    joint = ok(api.get(f"/evaluations/{label}"))
    assert (joint["running"], joint["completed"], joint["abandoned"]) == (1, 1, 0)
    assert joint["progress"] == {"expected": 5, "graded": 1, "errored": 1, "missing": 3, "examples": 2}
    assert joint["spend"] == {"budget": 3, "spent": 0.3, "remaining": 2.7, "over_budget": False}
    assert [run["result_id"] for run in joint["runs"]] == [done["result_id"], None]
    listed = ok(api.get("/runs", params={"evaluation": label, "status": "running", "benchmark": "bench"}))
    assert [run["id"] for run in listed["items"]] == [live]
    refused(api.get("/evaluations/autumn"), 404, "autumn")


def test_a_run_follows_a_renamed_metric(api):
    done, live = finish(api, scored(1)), start(api, 1, method="B")
    ok(api.patch("/benchmarks/bench/metrics/Score", json={"name": "Accuracy"}))
    assert report(api, done["id"])["scores"]["raw"]["metric"] == "Accuracy"
    ok(send(api, live, scored(0.5)))
    assert result_of(api, ok(api.post(f"/runs/{live}/complete")))["values"] == {"Accuracy": 50}
