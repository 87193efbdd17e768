import pytest

from tests.client import ok
from tests.harness import adjusted_metrics, finish, graded, scored


@pytest.fixture(autouse=True)
def _benchmark(api):
    api.benchmark(metrics=adjusted_metrics(10))


def compare(api, a, b, **parameters):
    return ok(api.get("/compare", params={"a": a["result_id"], "b": b["result_id"], **parameters}))


def answered(*verdicts, text="x"):
    return [graded(f"p{n}", (3, True), (1, met), response=f"{text}{n}") for n, met in enumerate(verdicts, start=1)]


def test_runs_over_the_same_examples_get_a_paired_test(api):
    # The differences are 10, 12 and 14 points: far less varied than the scores.
    a, b = finish(api, scored(0.2, 0.62, 0.94)), finish(api, scored(0.1, 0.5, 0.8), method="B")
    answer = compare(api, a, b)
    separation, error = answer["separation"], 2 / 3**0.5
    assert (separation["test"], separation["separated"]) == ("paired_t", True)
    # With two degrees of freedom, p is 1 - t / sqrt(t² + 2), and 4.303 standard errors reach 95%.
    assert separation["p_value"] == pytest.approx(1 - (108 / 110) ** 0.5)
    assert separation["low"] == pytest.approx(12 - 4.303 * error, abs=1e-3)
    assert (answer["runs"]["paired"]["stderr"], answer["runs"]["identical_responses"]) == (pytest.approx(error), None)


def test_other_examples_or_a_corrected_value_get_no_paired_separation(api):
    a, more = finish(api, scored(0.2, 0.6)), finish(api, scored(0.1, 0.4, 0.8), method="B")
    answer = compare(api, a, more)
    assert (answer["separation"]["test"], answer["runs"]["shared_examples"]) == ("unpaired_z", 2)
    ok(api.patch(f"/results/{a['result_id']}", json={"values": {"Score": 41}, "reason": "Typo."}))
    assert compare(api, a, more)["runs"]["paired"] is None
    assert compare(api, a, {"result_id": api.result("C")})["runs"] is None


def test_the_adjusted_metric_is_paired_on_adjusted_scores(api):
    a, b = finish(api, answered(True, False)), finish(api, answered(True, False, text="x" * 501), method="B")
    assert compare(api, a, b, metric="Adjusted")["runs"]["paired"]["delta"] == pytest.approx(10)
    assert compare(api, a, b, metric="Score")["separation"]["separated"] is False
    assert compare(api, a, b, metric="Characters")["runs"]["paired"] is None


def test_the_same_responses_graded_twice_show_the_criteria_that_flipped(api):
    a = finish(api, answered(True, False, True), config={"grader": "G"})
    answer = compare(api, a, finish(api, answered(True, True, True), config={"grader": "H"}))
    assert (answer["verdict"], answer["delta"], answer["separation"]) == ("not_comparable", None, None)
    assert "only the measurement changed (grader). One criterion's grade flipped." in answer["explanation"]
    flip = {"example_id": "p2", "repeat": 1, "criterion_id": "c2", "points": 1, "a": False, "b": True}
    assert (answer["runs"]["flipped"], answer["runs"]["paired"]["delta"]) == ([flip], pytest.approx(-25 / 3))


def test_other_responses_under_another_grader_are_neither_flipped_nor_tested(api):
    a = finish(api, answered(True, False), config={"grader": "G"})
    answer = compare(api, a, finish(api, answered(False, True, text="y"), config={"grader": "H"}))
    runs = answer["runs"]
    assert (runs["identical_responses"], runs["flipped"], runs["paired"]) == (False, [], None)
    assert "The measurement (grader) and the responses changed." in answer["explanation"]


def test_two_examples_that_differ_alike_separate_nothing(api):
    separation = compare(api, finish(api, scored(1, 1)), finish(api, scored(0, 0), method="B"))["separation"]
    assert [separation[name] for name in ("separated", "p_value", "low", "high")] == [False, 0.5, None, None]
