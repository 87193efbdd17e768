import pytest

from tests.client import SCORE, codes, ok, refused, standings
from tests.harness import finish, result_of, run_body, scored, send, start


@pytest.fixture(autouse=True)
def _benchmark(api):
    api.benchmark(metrics=[SCORE | {"min": 10}], examples=2)


def test_a_superseded_result_leaves_the_board_and_stays_linked(api):
    old = api.result("Old", 90)
    new = result_of(api, finish(api, scored(1, 0), supersedes=[old]))
    assert standings(api.board()) == [[(1, "A", 50)]]
    assert standings(api.board(include="history")) == [[(1, "A", 50), (None, "Old", 90)]]
    history = ok(api.get(f"/results/{old}"))
    assert (history["status"], history["superseded_by"], new["supersedes"]) == ("superseded", new["id"], [old])
    refused(api.post("/runs", json=run_body(method="B", supersedes=[old])), 409, "already superseded")


def test_only_a_curator_or_the_owner_supersedes(api):
    ana, ben = api.signed("contributor", "ana"), api.signed("contributor", "ben")
    old = api.result("Old", headers=ana)
    refused(api.post("/runs", json=run_body(supersedes=[old]), headers=ben), 403, "ana")
    assert result_of(api, finish(api, scored(1, 0), ana, supersedes=[old]))["supersedes"] == [old]


def test_a_partial_run_is_a_subset_and_supersedes_only_subsets(api):
    full = api.result("Full")
    partial = result_of(api, finish(api, scored(1)))
    assert partial["config"] == {"subset": 1}
    assert len(api.board()["groups"]) == 2
    assert refused(api.post("/runs", json=run_body(1, supersedes=[full])), 409, full)["code"] == "partial_run"
    assert result_of(api, finish(api, scored(0.5), supersedes=[partial["id"]]))["supersedes"] == [partial["id"]]


def test_a_completion_that_fails_leaves_everything_as_it_was(api):
    old = api.result("Old")
    too_low, outgrown = start(api, supersedes=[old]), start(api, method="B", supersedes=[old])
    ok(send(api, too_low, scored(0, 0)))
    ok(send(api, outgrown, scored(1, 1)))
    refused(api.post(f"/runs/{too_low}/complete"), 422, "bounds")
    ok(api.patch("/benchmarks/bench", json={"examples": 3}))
    refused(api.post(f"/runs/{outgrown}/complete"), 409, "subset")
    assert standings(api.board(include="history")) == [[(1, "Old", 50)]]
    assert [run["status"] for run in ok(api.get("/runs"))["items"]] == ["running", "running"]


def test_a_result_that_another_run_superseded_first_keeps_that_link(api):
    old = api.result("Old")
    slow = start(api, method="Slow", supersedes=[old])
    quick = finish(api, scored(1, 1), supersedes=[old])
    ok(send(api, slow, scored(1, 0)))
    done = ok(api.post(f"/runs/{slow}/complete"))
    assert (codes(done["warnings"]), result_of(api, done)["supersedes"]) == (["result_superseded"], [])
    assert ok(api.get(f"/results/{old}"))["superseded_by"] == quick["result_id"]


def test_a_run_is_no_duplicate_of_the_result_that_it_replaces(api):
    assert finish(api, scored(1, 0), supersedes=[api.result()])["warnings"] == []


def test_a_run_whose_result_would_have_too_many_settings_does_not_start(api):
    config = {f"key {n}": n for n in range(100)}
    for run in (run_body(1, config=config), run_body(config=config, rubric="Be kind.")):
        refused(api.post("/runs", json=run), 422, "101", "LIKEWISE_MAX_RESULT_SETTINGS")
