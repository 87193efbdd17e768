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
