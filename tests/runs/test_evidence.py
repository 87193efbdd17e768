import json

import pytest

from tests.client import codes, ok, refused
from tests.harness import finish, graded, scored, send, start

STUDY = {"benchmark": "bench", "grader": "G", "scope": "ten examples", "statistic": "kappa", "value": 0.6}
LABELLED = {"benchmark": "bench", "grader": "G", "scope": "ten examples"}
DISPUTE = {"example_id": "p1", "criterion_id": "c1", "reason": "grader_error", "behaviour": "tone"}


def evidence(api, id):
    return ok(api.get(f"/results/{id}/evidence"))


def agreement(api, id):
    return [study["value"] for study in evidence(api, id)["grader_agreement"]]


def test_the_demo_shows_table_6_with_its_scope_and_only_on_healthbench(demo):
    o3 = evidence(demo, "healthbench-paper-o3")
    (study,) = o3["grader_agreement"]
    assert (study["grader"], study["value"], study["sample_size"]) == ("GPT-4.1", 0.709, 60896)
    assert "0.709 on consensus criteria only" in study["summary"]
    assert (o3["performance"][0]["value"], o3["performance"][0]["stderr"]) == (59.9, None)
    assert [(part["run_sd"], part["runs"]) for part in o3["stability"]] == [(0.16, 16)]
    assert {"no_standard_error", "agreement_beyond_scope", "no_grades"} <= set(codes(o3["not_established"]))
    same_grader = {
        "benchmark": "healthbench-professional",
        "values": {"Raw score": 50},
        "config": {"grader": "GPT-4.1"},
    }
    professional = evidence(demo, demo.result(**same_grader))
    assert professional["grader_agreement"] == []
    assert {"no_grader_agreement", "no_stability"} <= set(codes(professional["not_established"]))


def test_a_study_follows_its_grader_under_any_name_until_it_is_retracted(api):
    api.benchmark(value_aliases={"grader": {"g-2026": "G"}})
    study = ok(api.post("/studies", json=STUDY), 201)
    assert agreement(api, same := api.result(config={"Judge Model": "G 2026"})) == [0.6]
    assert agreement(api, api.result(config={"grader": "G mini"})) == []
    assert "grader_not_recorded" in codes(evidence(api, api.result("G"))["not_established"])
    path, why = f"/studies/{study['id']}/retract", {"reason": "Wrong labels."}
    refused(api.post(path, json=why, headers=api.signed("contributor")), 403, "curator")
    ok(api.post(path, json=why))
    assert ok(api.post("/studies", json=STUDY), 200)["retracted"]
    assert (agreement(api, same), ok(api.get("/studies"))["items"]) == ([], [])


def test_macro_f1_is_computed_from_labels(api):
    api.benchmark()
    labels = [{"grader": True, "people": [True, True, False]}, {"grader": False, "people": [False]}]
    study = ok(api.post("/studies", json=LABELLED | {"labels": labels}))
    assert (study["statistic"], study["value"], study["sample_size"]) == ("macro-F1", pytest.approx(11 / 15), 4)
    refused(api.post("/studies", json=STUDY | {"labels": labels}), 422, "leave those out")
    refused(api.post("/studies", json=LABELLED), 422, "or labels")
    refused(api.post("/studies", json=LABELLED | {"labels": labels[1:]}), 422, "both verdicts")
    refused(api.post("/studies", json=STUDY | {"scope": " "}), 422, "scope")


def test_a_study_is_a_line_of_a_native_file(api):
    line = json.dumps({"type": "study"} | STUDY)
    refused(api.upload(line), 422, "line 1.benchmark: No benchmark")
    api.benchmark()
    assert ok(api.upload(line), 201)["benchmarks"] == ["bench"]
    assert ok(api.upload(line), 200)["id"] is None
    assert agreement(api, api.result(config={"grader": "g"})) == [0.6]


def test_the_evidence_of_a_run_has_its_notes_repeats_and_corrections(api):
    api.benchmark(examples=3)
    id = finish(api, [*scored(1, 0.5), *scored(0.5, 0, repeat=2)], notes="Not a clinical claim.")["result_id"]
    found = evidence(api, id)
    assert (found["notes"], found["performance"][0]["stderr"]) == ("Not a clinical claim.", pytest.approx(25))
    assert [repeat["value"] for repeat in found["stability"][0]["per_repeat"]] == [75, 25]
    assert codes(found["not_established"]) == ["subset_only", "grader_not_recorded", "stability_elsewhere"]
    ok(api.patch(f"/results/{id}", json={"values": {"Score": 51}, "reason": "Typo."}))
    assert "differs_from_run" in codes(evidence(api, id)["not_established"])


def test_disputes_are_counted_by_reason_and_behaviour_and_change_no_score(api):
    api.benchmark()
    done = finish(api, [graded("p1", (1, True), (1, False))])
    of_run = DISPUTE | {"run_id": done["id"]}
    first = ok(api.post("/disputes", json=of_run), 201)
    ok(api.post("/disputes", json=of_run), 200)
    ok(api.post("/disputes", json=of_run | {"criterion_id": "c2", "reason": "incomplete_context"}), 201)
    ok(api.post("/disputes", json=DISPUTE | {"benchmark": "bench", "behaviour": "other"}), 201)
    assert ok(api.get("/disputes?benchmark=bench&page_size=1"))["counts"] == {
        "total": 3,
        "by_reason": {
            "ambiguous_wording": 0,
            "incomplete_context": 1,
            "professional_interpretation": 0,
            "grader_error": 2,
        },
        "by_behaviour": {"factual_support": 0, "completeness": 0, "tone": 2, "other": 1},
    }
    assert [d["id"] for d in ok(api.get("/disputes?reason=grader_error&behaviour=tone"))["items"]] == [first["id"]]
    ok(api.post(f"/disputes/{first['id']}/retract", json={"reason": "Misread."}))
    found = evidence(api, done["result_id"])
    assert (found["disputes"]["total"], found["performance"][0]["value"]) == (1, 50)
    refused(api.post("/disputes", json=of_run | {"criterion_id": "c3"}), 422, "Its criteria: 'c1', 'c2'")
    refused(api.post("/disputes", json=of_run | {"repeat": 2}), 422, "no grade for 'p1', repeat 2")
    refused(api.post("/disputes", json=DISPUTE), 422, "run_id or benchmark")


def test_runs_studies_and_disputes_follow_a_merged_benchmark(api):
    api.benchmark(), api.benchmark("Other")
    run = start(api, 1, config={"grader": "G"}, supersedes=[api.result("Old")])
    ok(api.post("/studies", json=STUDY))
    ok(api.post("/disputes", json=DISPUTE | {"benchmark": "bench"}))
    ok(api.post("/benchmarks/bench/merge", json={"into": "other", "reason": "One benchmark."}))
    ok(send(api, run, scored(1)))
    assert agreement(api, ok(api.post(f"/runs/{run}/complete"))["result_id"]) == [0.6]
    for path in ("/runs", "/studies", "/disputes"):
        assert [item["benchmark"] for item in ok(api.get(f"{path}?benchmark=other"))["items"]] == ["other"]
