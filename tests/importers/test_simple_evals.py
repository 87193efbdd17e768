import hashlib
import json

import pytest

from app.domain.errors import Invalid
from app.importers.tools import shapes
from tests.client import codes, ok, refused
from tests.importers.reading import groups_of, read
from tests.samples import SAMPLES, needs_samples

FOLDER = SAMPLES / "simple-evals"
NAME = "healthbench_hard_o3_high_20260604_101500_allresults.json"
TOPICS = json.dumps({"stem": 0.25, "stem:std": 0.43, "score:std": 0.5, "score": 0.5})


def summary(samples=1000):
    figures = {"theme:x": 0.1, "overall_score": 0.3, "score": 0.3}
    statistics = {"bootstrap_std": 0.01, "n_samples": samples}
    return json.dumps(figures | {f"{name}:{kind}": n for name in figures for kind, n in statistics.items()})


def response(prompt, *met, text="A secret café 😀"):
    items = [
        {"criterion": f"Secret criterion {points}", "points": points, "tags": ["axis:a"], "criteria_met": verdict}
        for points, verdict in zip((8, -2), met, strict=True)
    ]
    return {"prompt_id": prompt, "rubric_items": items, "completion": [{"role": "assistant", "content": text}]}


# 1 and 0.75 for p, 0 and -0.25 for q: the mean is 0.375.
RESPONSES = [
    response("p", True, False),
    response("q", False, False),
    response("p", True, True),
    response("q", False, True),
]


def full(responses=RESPONSES, score=0.375, **options):
    metrics = {"overall_score": score, "axis:a": score, "axis:a:n_samples": 4, "theme:x": 0.2}
    texts = {"htmls": ["Secret page"], "convos": [[{"content": "Secret prompt"}]]}
    return json.dumps(
        {"score": score, "metrics": metrics, **texts, "metadata": {"example_level_metadata": responses}}, **options
    )


@pytest.mark.parametrize(
    ("name", "dataset", "method", "date", "subset"),
    [
        ("mmlu_gpt-4.1.json", "MMLU", "gpt-4.1", None, None),
        ("out/gpqa_o3_high_20260604_101500.json", "GPQA", "o3_high", "2026-06-04", None),
        ("C:\\out\\math_m_20260604_101500_DEBUG (1).json", "MATH", "m", "2026-06-04", "debug"),
        ("healthbench_consensus_m_20260604_101500.json", "HealthBench Consensus", "m", "2026-06-04", None),
    ],
)
def test_the_name_gives_the_benchmark_model_and_date(name, dataset, method, date, subset):
    (record,) = read(TOPICS, name).records
    result = record.body
    assert (record.benchmark.dataset, result.method, result.date) == (dataset, method, date)
    assert (result.values, result.config.get("subset")) == ({"score": 0.5, "stem": 0.25}, subset)


def test_another_name_is_not_guessed_at():
    assert "--benchmark" in read(TOPICS, "results.json").skipped[-1].reason
    assert read(TOPICS, "results.json", benchmark="Mine", method="M").results[0].values["score"] == 0.5


def test_only_the_bootstrap_deviation_is_a_standard_error():
    topics = read(TOPICS, "mmlu_m.json")
    assert (topics.results[0].uncertainty, len(topics.skipped)) == ({}, 2)
    (result,) = read(summary(), "healthbench_hard_m.json").results
    assert result.values == {"overall_score": 0.3, "theme:x": 0.1}
    assert result.uncertainty["overall_score"].model_dump() == {"stderr": 0.01, "examples": 1000}


def test_a_standard_error_that_counts_repeats_as_examples_is_left_out():
    repeated = read(summary(3000), "healthbench_hard_m.json")
    assert repeated.results[0].uncertainty == {}
    assert "each repeat" in repeated.skipped[-1].reason


def test_models_share_a_group_unless_the_grader_or_subset_differs():
    def of(model, grader="G", samples=1000):
        return read(summary(samples), f"healthbench_hard_{model}.json", set=[f"grader={grader}"])

    groups = groups_of(of("a"), of("b"), of("c", grader="H"), of("d", samples=10))
    assert sorted([result.method for result in group] for group in groups) == [["a", "b"], ["c"], ["d"]]
    assert of("a").warnings == []
    assert "--set grader" in read(summary(), "healthbench_m.json").warnings[0].message


@pytest.mark.parametrize("first", ["score", "metrics", "htmls", "convos", "metadata"])
def test_a_full_file_is_recognised_in_any_order_of_keys(first):
    content = json.dumps({first: None} | json.loads(full()))
    assert read(content, NAME).results[0].values == {"overall_score": 0.375}


def test_an_answer_without_text_has_no_length():
    (grade,) = read(full([response("p", True, False, text=None)]), NAME).records[0].grades
    assert (grade.value, grade.response_chars, grade.response_sha256) == (1, None, None)


def test_an_unreadable_figure_is_listed_with_its_statistics():
    found = read(summary().replace("0.1,", "NaN,"), "healthbench_hard_m.json")
    assert found.results[0].values == {"overall_score": 0.3}
    assert sum("theme:x" in skipped.where for skipped in found.skipped) == 3


def test_a_full_file_without_rubrics_is_read_as_its_summary():
    content = json.dumps({"score": 0.5, "metrics": {"stem": 0.25}, "htmls": [], "convos": [], "metadata": None})
    (record,) = read(content, "mmlu_m_allresults.json").records
    assert (record.body.values, record.grades) == ({"score": 0.5, "stem": 0.25}, ())


@pytest.mark.parametrize(
    ("content", "name", "words"),
    [
        (TOPICS, "healthbench_meta_m.json", "measures a grader"),
        (TOPICS.replace("stem", "pairwise_model_f1_balanced"), "renamed.json", "measures a grader"),
        (TOPICS[:-9], "mmlu_m.json", "Not valid JSON"),
        ('{"stem:std": 1}', "mmlu_m.json", "no 'score'"),
        (full(RESPONSES[:3]), NAME, "'p' was graded 2 times and 'q' 1"),
        (full([response("p", True, "false")]), NAME, "0.rubric_items.1.criteria_met"),
        (full([*RESPONSES, None]), NAME, "example_level_metadata.4"),
    ],
    ids=lambda value: value[:30],
)
def test_a_file_that_gives_no_result_is_refused_with_the_cause(content, name, words):
    with pytest.raises(Invalid, match=words):
        read(content, name)


def test_a_full_file_becomes_a_completed_run_without_its_text(api):
    report = ok(api.upload(full(score=0.9), NAME, set="grader=G"))
    assert (report["format"], report["created"], codes(report["warnings"])[0]) == ("simple-evals", 1, "score_differs")
    assert report["skipped"][0]["where"] == "metrics, 'theme:x'"
    (result,) = ok(api.get("/results"))["items"]
    assert (result["method"], result["values"]) == ("o3_high", {"overall_score": 0.375})
    assert result["config"] == {"harness": "simple-evals", "subset": 2, "grader": "G"}
    # The examples' means are 0.875 and -0.125, and the repeats' 0.5 and 0.25.
    spread = {"stderr": 0.5, "examples": 2, "run_sd": 0.25 / 2**0.5, "runs": 2}
    assert result["uncertainty"]["overall_score"] == pytest.approx(spread)
    run = ok(api.get(f"/runs/{result['run_id']}"))
    assert (run["status"], run["scores"]["mean_response_chars"]) == ("completed", 15)
    export = api.get(f"/runs/{run['id']}/export").text
    assert hashlib.sha256("A secret café 😀".encode()).hexdigest() in export
    assert "secret" not in (export + json.dumps(run) + api.get("/changes").text).lower()


def test_importing_a_run_again_changes_nothing_until_it_is_undone(api):
    assert ok(api.upload(full(), NAME, dry_run=True))["created"] == 1
    assert ok(api.get("/runs"))["items"] == []
    first = ok(api.upload(full(), NAME))
    again, rewritten = (ok(api.upload(text, NAME)) for text in (full(), full(sort_keys=True, indent=2)))
    assert (again["id"], again["unchanged"], rewritten["unchanged"]) == (None, 1, 1)
    (result,) = ok(api.get("/results"))["items"]
    for report in (rewritten, first):
        ok(api.post(f"/imports/{report['id']}/undo"))
    assert ok(api.get("/results"))["items"] == []
    assert ok(api.upload(full(), NAME))["created"] == 1
    assert [back["id"] for back in ok(api.get("/results"))["items"]] == [result["id"]]
    assert ok(api.upload(full(RESPONSES[:2]), NAME))["created"] == 1
    assert len(ok(api.get("/runs"))["items"]) == 2


def test_an_imported_run_is_published_in_the_metrics_unit_and_adjusted(demo):
    ok(demo.upload(full(), NAME, metric="Raw score"))
    (result,) = ok(demo.get("/results", params={"method": "o3_high"}))["items"]
    # 37.5 + 3.92 * (2000 - 15) / 500
    assert result["values"] == pytest.approx({"Raw score": 37.5, "Mean characters": 15, "Adjusted score": 53.0624})
    refused(demo.upload(full(), NAME, metric="Mean characters"), 422, "COUNT")


@needs_samples
def test_the_samples(api):
    for path in FOLDER.iterdir():
        assert ok(api.upload(path.read_bytes(), path.name))["created"] == 1
    results = {result["method"]: result for result in ok(api.get("/results"))["items"]}
    maverick, invented = results["llama-4-maverick"], results["invented-model"]
    assert maverick["values"]["overall_score"] == pytest.approx(0.26445, abs=5e-6)
    assert (maverick["uncertainty"]["overall_score"]["examples"], maverick["date"]) == (5000, "2025-10-23")
    assert invented["values"]["overall_score"] == pytest.approx(0.44393939393939397, abs=1e-12)
    assert invented["uncertainty"]["overall_score"]["stderr"] == pytest.approx(0.22831109595253457, abs=1e-12)
    assert (invented["config"]["subset"], "subset" in maverick["config"]) == (6, False)
    assert results["customgpt"]["values"]["score"] == 0.7


def test_the_limit_on_listed_items_holds_for_each_response_and_not_for_the_run(monkeypatch):
    monkeypatch.setattr(shapes, "_MOST_ITEMS", 100)
    assert len(read(full(), NAME).records[0].grades) == 4
