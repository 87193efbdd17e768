import json

import pytest

from app.domain.errors import Invalid
from tests.client import codes, ok
from tests.importers.reading import read
from tests.importers.tools.files import eee, eee_result
from tests.importers.tools.trying import only, read_json, share_a_group


def described(text, **fields):
    return {"evaluation_description": text, **fields}


def judged(judge):
    return eee_result(metric={"llm_scoring": {"judges": [{"model_info": {"id": judge}}], "input_prompt": "Grade it."}})


def test_one_record_an_array_and_lines_read_alike():
    records = [eee(), eee(model="org/b")]
    lines = "\n\n".join(map(json.dumps, records))
    assert read(lines).results == read_json(records).results == [only(record) for record in records]
    assert (only(eee()).provenance, only(eee()).evaluator) == ("third_party", "Some Lab")


@pytest.mark.parametrize(
    ("result", "benchmark", "metric"),
    [
        (eee_result(metric=described("Exact Match on Sums")), "Sums", "Exact Match"),
        (eee_result(dataset=None, metric=described("Accuracy on Sums")), "Sums", "Accuracy"),
        (eee_result("Sums - F1", dataset=None, metric=described("Sums\n\nF1: overlap")), "Sums", "F1"),
        (eee_result("Mean score", dataset=None, details={"details": {"tab": "Cost"}}), "league", "Mean score (Cost)"),
        (eee_result("Chat", dataset=None), "league (Chat)", "Score"),
        (eee_result("Welsh"), "Sums (Welsh)", "Score"),
        (eee_result("Sums - Sums Level 2"), "Sums (Level 2)", "Score"),
        (eee_result("sums.long"), "sums (long)", "Score"),
        (eee_result("Sums/Products", dataset="Sums/Products"), "Sums/Products", "Score"),
        (eee_result("Sums/strict", metric=described("em (filter: strict)")), "Sums", "em (strict)"),
        (eee_result("v2", dataset="League leaderboard page"), "league (v2)", "Score"),
        (eee_result("Sumstack"), "Sums (Sumstack)", "Score"),
        (eee_result("Sums (overall)", metric={"metric_name": "Sums (overall)", "metric_kind": "f1"}), "Sums", "f1"),
        (
            eee_result("league.sums", metric={"metric_name": "pass@k", "metric_parameters": {"k": 8}}),
            "Sums",
            "pass@k (k=8)",
        ),
        (eee_result("mean on pkg/sums for scorer match", metric=described("mean")), "Sums", "mean"),
    ],
)
def test_an_evaluation_name_is_read_as_a_benchmark_a_slice_a_metric_or_a_scorer(result, benchmark, metric):
    (record,) = read_json(eee(result)).records
    assert (record.benchmark.dataset, list(record.body.values)) == (benchmark, [metric])


@pytest.mark.parametrize(
    ("score", "details", "spread"),
    [
        (0.5, {"details": {"confidence_interval": 0.1}}, {"low": 0.4, "high": 0.6}),
        (0.5, {"confidence_interval": {"lower": 0.3, "upper": 0.6}}, {"low": 0.3, "high": 0.6}),
        (0.5, {"uncertainty": {"confidence_interval": {"lower": -0.2, "upper": 0.1}}}, {"low": 0.3, "high": 0.6}),
        (0.02, {"confidence_interval": {"lower": -0.03, "upper": 0.03}}, {"low": -0.01, "high": 0.05}),
        (0.02, {"confidence_interval": {"lower": -0.01, "upper": 0.05}}, {"low": -0.01, "high": 0.05}),
        (0.02, {"confidence_interval": {"lower": 0, "upper": 0.09}}, {"low": 0, "high": 0.09}),
        (0.5, {"uncertainty": {"standard_error": {"value": 0.1}, "num_samples": 25}}, {"stderr": 0.1, "examples": 25}),
    ],
)
def test_uncertainty_is_read_from_each_of_its_homes(score, details, spread):
    assert only(eee(eee_result(score=score, details=details))).uncertainty["Score"].model_dump() == spread


def test_an_interval_that_misses_its_score_is_listed_and_the_score_kept():
    found = read_json(eee(eee_result(details={"confidence_interval": {"lower": 40, "upper": 60}})))
    assert (found.results[0].uncertainty, len(found.skipped)) == ({}, 1)


def test_minus_one_is_missing_only_outside_the_bounds():
    found = read_json(eee(eee_result(score=-1), eee_result("Bias", -1, metric={"min_score": -1})))
    assert [(result.benchmark, result.values) for result in found.results] == [("sums-bias", {"Score": -1})]
    assert "missing" in found.skipped[0].reason


def test_units_and_directions_come_from_the_record_but_a_count_has_no_direction():
    metrics = [{"metric_name": "Slips", "lower_is_better": True, "metric_unit": "percent"}, {"metric_name": "# tokens"}]
    (record,) = read_json(eee(*(eee_result(metric=metric) for metric in metrics))).records
    assert [(m.unit, m.direction) for m in record.benchmark.metrics] == [("PERCENT", "lower"), (None, "neutral")]


def test_models_under_one_protocol_share_a_group():
    def entrant(model, rank, precision):
        extra = {"num_fewshot": "5", "board_rank": rank, "total_cost_usd": rank, "agent_scaffold": model}
        result = eee_result(generation_config={"generation_args": {"temperature": 0}, "additional_details": extra})
        return eee(result, model_info={"id": model, "additional_details": {"precision": precision}})

    assert share_a_group(entrant("org/a", "1", "float16"), entrant("org/b", "2", "bfloat16"))
    assert only(entrant("org/a", "1", "float16")).config["shots"] == 5


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (judged("lab/small"), judged("lab/large")),
        (eee_result(generation_config={"n_shot": "0"}), eee_result(generation_config={"n_shot": "5"})),
        (eee_result(), eee_result(generation_config={"generation_args": {"eval_limits": {"token_limit": 9}}})),
        (eee_result(), eee_result(data={"samples_number": 9, "sample_ids": [1, 2]})),
        (eee_result(), eee_result(data={"additional_details": {"subset": "easy"}})),
    ],
)
def test_another_protocol_is_another_group(one, other):
    assert not share_a_group(eee(one), eee(other))


def test_runs_over_different_numbers_of_examples_are_kept_apart():
    origin = {"source_type": "evaluation_run", "source_name": "lm_eval"}
    runs = [eee(eee_result(details={"uncertainty": {"num_samples": n}}), source_metadata=origin) for n in (50, 50, 900)]
    assert share_a_group(*runs[:2])
    assert not share_a_group(*runs[1:])


def test_a_file_of_single_samples_is_refused():
    with pytest.raises(Invalid, match="single samples"):
        read_json({"schema_version": "0.3.0", "evaluation_id": "a/b/1", "sample_id": "1"})


@pytest.mark.parametrize(
    ("name", "unit", "metric"),
    [
        ("latency", "seconds", "latency"),
        ("latency", "milliseconds", "latency (ms)"),
        ("latency", "ms", "latency (ms)"),
        ("latency_ms", "milliseconds", "latency_ms"),
        ("cost", "EUR", "cost (eur)"),
        ("cost", "USD", "cost"),
    ],
)
def test_a_value_on_another_scale_is_another_metric(name, unit, metric):
    assert only(eee(eee_result(score=900, metric={"metric_name": name, "metric_unit": unit}))).values == {metric: 900}


@pytest.mark.parametrize(("options", "comparability"), [({}, "unverified"), ({"set": "shots=5"}, "matched")])
def test_lm_eval_records_without_shots_are_not_matched(api, options, comparability):
    for lab in ("a", "b"):
        record = eee(model=lab, eval_library={"name": "lm_eval"}, source_metadata={"source_organization_name": lab})
        report = ok(api.upload(json.dumps(record), **options))
        assert ("shots_not_recorded" in codes(report["warnings"])) == (not options)
    assert [group["comparability"] for group in api.board("sums")["groups"]] == [comparability]
