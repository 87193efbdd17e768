"""The outputs of HealthBench's reference code, on invented inputs."""

import json

import pytest
from pydantic import ValidationError

from app.domain.runs.lengths import LengthAdjustment
from app.schemas.runs.grades import ExampleIn
from tests.client import ok
from tests.harness import adjusted_metrics, finish, graded, result_of
from tests.samples import SHARED

FILE = SHARED / "healthbench-vectors.json"
pytestmark = pytest.mark.skipif(not FILE.is_file(), reason="no ../shared/healthbench-vectors.json beside the checkout")
VECTORS = json.loads(FILE.read_text("utf-8")) if FILE.is_file() else {}


def cases(*kinds):
    # Without the file there is one empty case, so that the test is listed as skipped.
    found = [case for kind in kinds for case in VECTORS[kind]] if VECTORS else [{"name": "absent"}]
    return pytest.mark.parametrize("case", found, ids=lambda case: case.get("name"))


def example(given):
    criteria = [(item["points"], item["criteria_met"], item["tags"]) for item in given["rubric_items"]]
    fields = {"tags": given.get("example_tags", []), "response_chars": given.get("response_chars")}
    return graded(given.get("prompt_id", "p"), *criteria, repeat=given.get("repeat", 0) + 1, **fields)


def close(expected, scale=1):
    return pytest.approx(expected if scale == 1 else expected * scale, rel=0, abs=1e-12 * scale)


def assert_figures(scores, metrics, repeats=1):
    ours = {tag["tag"]: tag for tag in scores["tags"]} | {"overall_score": scores["raw"]}
    if "overall_score_length_adjusted" in metrics:
        ours["overall_score_length_adjusted"] = scores["adjusted"][0]
    assert ours.keys() == {name for name in metrics if f"{name}:n_samples" in metrics} - {"score"}
    for name, figure in ours.items():
        assert figure["value"] == close(metrics[name], 100)
        assert figure["examples"] * repeats == metrics[f"{name}:n_samples"]


@cases("example_score")
def test_the_score_of_an_example(case):
    if case["expected"] is None:
        with pytest.raises(ValidationError, match="positive points"):
            ExampleIn.model_validate(example(case))
    else:
        assert ExampleIn.model_validate(example(case)).value == close(case["expected"])


@cases("example_metrics")
def test_the_tags_of_an_example(case):
    if "raises" in case["expected"]:
        with pytest.raises(ValidationError):
            ExampleIn.model_validate(example(case["example"]))
    else:
        found = ExampleIn.model_validate(example(case["example"]))
        assert found.by_tag | {"overall_score": found.value} == close(case["expected"]["value"])


@cases("length_adjustment")
def test_the_penalty_for_length(case):
    rule = LengthAdjustment("score", "length", case["center"], case["penalty_per_500_chars"])
    assert case["score"] - float(rule.penalty(case["response_chars"])) == close(case["expected"])


@cases("runs", "length_adjusted_runs")
def test_a_run(api, case):
    api.benchmark(metrics=adjusted_metrics(case.get("penalty_per_500_chars", 0) * 100))
    done = finish(api, [example(given) for given in case["examples"]])
    assert_figures(done["scores"], case["expected"]["metrics"])
    assert result_of(api, done)["values"]["Score"] == close(case["expected"]["score"], 100)


def test_a_repeated_run(api):
    case = VECTORS["repeated_run"]
    api.benchmark(metrics=adjusted_metrics(1.47))
    scores, notebook = finish(api, [example(given) for given in case["examples"]])["scores"], case["notebook"]
    assert_figures(scores, case["reference"]["summary_json"], repeats=3)
    raw = scores["raw"]
    assert {str(worst["k"]): worst["value"] / 100 for worst in raw["worst_at_k"]} == close(notebook["worst_at_k"])
    assert [repeat["value"] / 100 for repeat in raw["per_repeat"]] == close(notebook["per_run_scores"])
    assert raw["run_sd"] == close(notebook["std_ddof0"] * (3 / 2) ** 0.5, 100)
    assert raw["stderr"] == close(case["derived"]["se_over_prompt_means"], 100)
    assert scores["adjusted"][0]["value"] == close(case["length_adjusted"]["overall_score_length_adjusted"], 100)
    assert scores["mean_response_chars"] == close(case["derived"]["mean_response_chars"])


@cases("grader_macro_f1")
def test_macro_f1(api, case):
    pairs = zip(case["grader_labels"], case["physician_labels"], strict=True)
    study = {"benchmark": api.benchmark(), "grader": "G", "scope": "a sample"}
    answer = ok(api.post("/studies", json=study | {"labels": [{"grader": g, "people": people} for g, people in pairs]}))
    assert answer["value"] == close(case["expected"]["pairwise_model_f1_balanced"])
