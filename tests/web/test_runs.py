"""Runs, their grades, disputes and studies, as pages."""

from tests.client import ok
from tests.web.reading import visit


def test_a_run_is_reported_live_and_stops_reloading_when_complete(api):
    api.benchmark()
    ok(api.post("/runs", json={"id": "r", "benchmark": "bench", "method": "A", "expected_examples": 2, "budget": 1}))
    assert "Nothing has been graded" in visit(api, "/runs/r").text
    examples = [{"example_id": "a", "score": 1, "cost": 1.5}, {"example_id": "b", "error": "Timed out."}]
    ok(api.post("/runs/r/examples", json={"examples": examples}))
    page = visit(api, "/runs/r").follow("Reload every")
    assert page.all(".stats")[0].texts("dd") == ["1 of 2", "1", "0", "1.5 of 1"]
    assert all(words in page.text for words in ("over budget", "Timed out.", "They are not a result"))
    assert page.response.headers["refresh"] == "10"

    ok(api.post("/runs/r/examples", json={"examples": [{"example_id": "b", "score": 0.5}]}))
    ok(api.post("/runs/r/complete"))
    done = visit(api, page.address)
    assert "refresh" not in done.response.headers
    assert done.follow("See its result").texts(".large") == ["75"]


def completed(api):
    api.benchmark()
    run = {"id": "r", "benchmark": "bench", "method": "Aldre", "expected_examples": 2, "config": {"grader": "G"}}
    ok(api.post("/runs", json=run))
    criteria = [{"id": "c1", "points": 3, "met": True}, {"id": "c2", "points": 1, "met": False}]
    examples = [{"example_id": "a", "criteria": criteria}, {"example_id": "b", "score": 0.25}]
    ok(api.post("/runs/r/examples", json={"examples": examples}))
    return ok(api.post("/runs/r/complete"))["result_id"]


def test_a_run_follows_a_correction_and_a_retraction_of_its_result(api):
    id = completed(api)
    patch = {"reason": "Mistyped.", "method": "Alder", "values": {"Score": 55}, "config": {"grader": "H"}}
    ok(api.patch(f"/results/{id}", json=patch))
    page = visit(api, "/").follow("Runs").follow("Alder on Bench")
    assert page.texts("h1") == ["Run of Alder"]
    assert "It now has Score 55." in page.text
    assert page.all(".terms")[0].texts("bdi") == ["H"]
    assert not page.all(".alert")

    ok(api.post(f"/results/{id}/retract", json={"reason": "Leaked."}))
    assert visit(api, "/runs").texts(".badge") == ["Retracted"]
    for address in ("/runs/r", "/runs/r/examples"):
        assert "result is retracted" in visit(api, address).texts(".alert")[0]


def test_grades_are_read_with_their_criteria(api):
    completed(api)
    page = visit(api, "/runs/r").follow("Read the grades")
    assert page.texts("td") == ["0.75", "0.25"]
    assert page.all("tbody")[0].texts("li") == ["c1: met, +3 points", "c2: not met, +1 points"]
    assert page.submit("Find", {"example_id": "b"}).texts("td") == ["0.25"]


def test_disputes_and_studies_are_pages_that_lead_to_the_grade_and_the_board(api):
    id = completed(api)
    dispute = {"run_id": "r", "example_id": "a", "criterion_id": "c2", "reason": "grader_error", "behaviour": "tone"}
    ok(api.post("/disputes", json=dispute | {"comment": "It was met."}))
    study = {"benchmark": "bench", "grader": "G", "scope": "a few", "statistic": "kappa", "value": 0.5}
    ok(api.post("/studies", json=study | {"sample_size": 1200}))
    result = visit(api, f"/results/{id}")
    disputes = result.follow("disputed").follow("Grader error 1")
    assert "It was met." in disputes.follow("Criterion c2").text
    assert disputes.follow("the grade").texts("td") == ["0.75"]
    assert "0.5 kappa G, on a few 1,200 labels" in result.follow("kappa").follow("Grader studies").text
