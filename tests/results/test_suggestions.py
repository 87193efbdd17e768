import pytest

from tests.client import codes, ok

WHY = {"reason": "A typo."}


@pytest.fixture
def result(api):
    api.benchmark()
    spread = {"Score": {"low": 58, "high": 62, "level": 0.95, "stderr": 1}}
    return f"/results/{api.result('A', 60, {'Shots': 5}, uncertainty=spread)}"


def suggest(api, result, **fields):
    return ok(api.post(f"{result}/suggestions", json=WHY | fields, headers=api.ANONYMOUS))


def test_a_suggestion_shows_the_recorded_values_under_any_spelling_and_keeps_them_once_accepted(api, result):
    id = suggest(api, result, values={"score": 80}, config={"num_fewshot": 0})["id"]
    expected = [
        {"field": "values.score", "before": 60, "after": 80},
        {"field": "config.num_fewshot", "before": 5, "after": 0},
    ]
    assert ok(api.get("/suggestions"))["items"][0]["fields"] == expected
    assert codes(ok(api.post(f"/suggestions/{id}/accept"))["warnings"]) == ["uncertainty_dropped"]
    assert ok(api.get(f"/suggestions/{id}"))["fields"] == expected


def test_a_rejected_suggestion_that_is_sent_again_says_so(api, result):
    id = suggest(api, result, contact="private@example.org")["id"]
    ok(api.post(f"/suggestions/{id}/reject"))
    assert suggest(api, result, contact="private@example.org")["status"] == "rejected"
    state = ok(api.get(f"/suggestions/{id}/status", headers=api.ANONYMOUS))
    assert state == {"id": id, "result_id": result.rpartition("/")[2], "status": "rejected"}


def test_an_accepted_suggestion_in_words_alone_is_in_the_history(api, result):
    ok(api.post(f"/suggestions/{suggest(api, result, reason='It used the old split.')['id']}/accept"))
    last = ok(api.get(f"{result}/history"))["items"][-1]
    assert (last["action"], last["reason"], last["fields"]) == ("noted", "It used the old split.", [])


def test_a_suggestion_can_clear_one_part_of_an_uncertainty(api, result):
    ok(api.post(f"/suggestions/{suggest(api, result, uncertainty={'Score': {'stderr': None}})['id']}/accept"))
    assert ok(api.get(result))["uncertainty"] == {"Score": {"low": 58, "high": 62, "level": 0.95}}
