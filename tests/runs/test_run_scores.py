import pytest

from benchmarks.runs import time_run
from tests.client import SCORE, codes, ok, refused
from tests.harness import adjusted_metrics, finish, graded, result_of, run_body, scored, send, start


@pytest.mark.parametrize(
    ("unit", "value", "warnings"), [("PERCENT", 57, []), ("FRACTION", 0.57, []), ("SCALAR", 0.57, ["scale_unknown"])]
)
def test_the_published_value_is_in_the_metrics_unit(api, unit, value, warnings):
    api.benchmark(metrics=[SCORE | {"unit": unit}])
    assert result_of(api, finish(api, scored(0.57)))["values"] == {"Score": value}
    assert codes(ok(api.post("/runs", json=run_body()))["warnings"]) == warnings


def test_error_over_examples_and_deviation_over_repeats_are_separate(api):
    api.benchmark()
    done = finish(api, [*scored(1, 0.2), *scored(0.6, 0.4, repeat=2)])
    # The examples' means are 80 and 30, the repeats' 60 and 50.
    spread = {"stderr": 25, "examples": 2, "run_sd": 10 / 2**0.5, "runs": 2}
    assert result_of(api, done)["uncertainty"]["Score"] == pytest.approx(spread)
    assert [worst["value"] for worst in done["scores"]["raw"]["worst_at_k"]] == pytest.approx([55, 40])


@pytest.mark.parametrize("metric", ["Score", "Adjusted"])
def test_length_is_adjusted_for_each_example_before_clipping(api, metric):
    api.benchmark(metrics=adjusted_metrics(10))
    examples = [
        graded("p1", (10, False), (-2, True), response_chars=500),
        graded("p2", (1, False), response_chars=1500),
    ]
    result = result_of(api, finish(api, examples, metric=metric))
    # (-20 + 30 + 0 + 10) / 2. From the clipped raw score it would be 20.
    assert result["values"] == pytest.approx({"Score": 0, "Adjusted": 10, "Characters": 1000})
    assert result["derived"] == []


def test_an_adjusted_score_needs_every_length(api):
    api.benchmark(metrics=adjusted_metrics(10))
    examples = [graded("p1", (1, True), response_chars=500), graded("p2", (1, False))]
    refused(send(api, start(api, metric="Adjusted"), examples), 422, "examples.1.response_chars")
    assert result_of(api, finish(api, examples))["values"] == {"Score": 50}


def test_a_tag_is_reported_and_is_published_where_it_is_a_metric(api):
    api.benchmark(metrics=[SCORE, {"name": "axis:a", "unit": "FRACTION"}])
    done = finish(api, [graded("p1", (3, True, ["axis:a"]), (1, False), tags=["theme:t"]), graded("p2", (1, False))])
    assert [(t["tag"], t["value"], t["examples"]) for t in done["scores"]["tags"]] == [
        ("axis:a", 100, 1),
        ("theme:t", 75, 1),
    ]
    assert result_of(api, done)["values"] == {"Score": 37.5, "axis:a": 1}


def test_a_live_report_follows_new_grades_and_new_metrics(api):
    api.benchmark()
    run = start(api)

    def scores():
        return ok(api.get(f"/runs/{run}"))["scores"]

    assert scores() is None
    ok(send(api, run, [graded("p1", (1, True), response_chars=2500)]))
    assert (scores()["raw"]["value"], scores()["adjusted"]) == (100, [])
    api.benchmark(metrics=adjusted_metrics(10))
    assert scores()["adjusted"][0]["value"] == 90
    ok(send(api, run, [graded("p2", (1, False), response_chars=2500)]))
    assert scores()["raw"]["value"] == 50


def test_the_timed_run_goes_through_every_step(api):
    assert len(time_run(api, examples=20)) == 7
    assert [run["progress"]["graded"] for run in ok(api.get("/runs?status=completed"))["items"]] == [20, 20]


def test_unequal_repeats_weigh_examples_alike_in_the_value_and_in_its_test(api):
    api.benchmark(metrics=[SCORE, SCORE | {"name": "hard"}])

    def run(method, first, second):
        # The tag is on both repeats of the first example, and on one of the second.
        grades = [*scored(first, second), *scored(first, second, repeat=2)]
        return result_of(
            api, finish(api, [*(one | {"tags": ["hard"]} for one in grades[:3]), grades[3]], method=method)
        )

    a, b = run("A", 1, 0), run("B", 0, 0)
    answer = ok(api.get("/compare", params={"a": a["id"], "b": b["id"], "metric": "hard"}))
    assert (a["values"]["hard"], answer["delta"], answer["runs"]["paired"]["delta"]) == (50, 50, 50)


def test_runs_are_listed_by_their_benchmarks_name(api):
    api.benchmark("Hard Quiz")
    finish(api, scored(1), benchmark="hard-quiz")
    assert ok(api.get("/runs", params={"benchmark": "Hard Quiz"}))["page"]["total"] == 1
