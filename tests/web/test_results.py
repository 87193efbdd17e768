"""A result's page, its corrections, and those that are suggested."""

import pytest

from app.api.backend import Backend
from app.domain.errors import Unavailable
from tests.client import new_token, ok
from tests.web.reading import sign_in, visit


def test_three_kinds_of_evidence_stand_apart(demo):
    page = visit(demo, "/sota/healthbench").follow("o3")
    performance, agreement, stability = page.all(".thirds")[0].texts("section")
    assert "59.9 Raw score" in performance
    assert "0.16" not in performance
    assert "0.709 macro-F1 GPT-4.1, on consensus criteria only" in agreement
    assert "0.16 standard deviation of Raw score, over 16 runs" in stability
    assert "0.709" not in visit(demo, "/sota/healthbench-professional").follow("GPT-6 Astra").text


def test_a_suggestion_shows_only_once_a_curator_accepts_it(api):
    api.benchmark()
    address = f"/results/{api.result('A', 50, {'shots': 5})}"
    wanted = {
        "reason": "Table 2 says so.",
        "value:Score": "50.5",
        "new_key": "grader",
        "new_value": "G",
        "contact": "x@example.org",
    }
    assert "Thank you" in visit(api, address).submit("Send", wanted).text
    assert "Table 2" not in visit(api, address).text

    queue = sign_in(api).follow("Curate").follow("Suggested corrections")
    assert queue.all("tbody")[0].texts("td") == ["50", "50.5", "Not recorded", "G"]
    assert "Nothing is waiting" in queue.submit("Accept").text
    assert ok(api.get(address))["config"] == {"shots": 5, "grader": "G"}
    page = visit(api, address)
    assert "Corrected by curator" in page.texts(".history")[0]
    assert "Table 2 says so." in page.texts(".history")[0]
    assert "x@example.org" not in page.text


def test_a_rejected_suggestion_changes_nothing(api):
    api.benchmark()
    address = f"/results/{api.result('A', 50)}"
    visit(api, address).submit("Send", {"reason": "Too low.", "value:Score": "99"})
    sign_in(api)
    queue = visit(api, "/curate/corrections").submit("Reject", {"reason": "No source."})
    assert "No source." in queue.follow("Rejected").text
    assert ok(api.get(address))["values"] == {"Score": 50}


def test_a_refused_suggestion_keeps_what_was_typed(api):
    api.benchmark()
    form = visit(api, f"/results/{api.result()}")
    for name, value, cause in (
        ("value:Score", "nan", "finite"),
        ("date", "soon", "real date"),
        ("new_key", "k", "both"),
    ):
        page = form.submit("Send", {"reason": "Wrong.", name: value}, status=422)
        assert cause in page.texts(".alert")[0]
        assert page.texts("textarea") == ["Wrong."]


def test_suggestions_without_a_token_are_rate_limited(api_with):
    api = api_with(anonymous_write_rate="1/hour")
    api.benchmark()
    form = visit(api, f"/results/{api.result()}")
    form.submit("Send", {"reason": "One."})
    refused = form.submit("Send", {"reason": "Two.", "value:Score": "51"}, status=429)
    assert "Too many" in refused.text
    assert "LIKEWISE" not in refused.text
    assert (refused.field("reason"), refused.field("value:Score")) == ("Two.", "51")
    assert "Thank you" in refused.submit("Send it again", {"sign_in_token": new_token(api.registry, "reader")}).text


def test_a_retracted_result_says_so(api):
    api.benchmark()
    address = f"/results/{api.result()}"
    ok(api.post(f"{address}/retract", json={"reason": "Leaked."}))
    page = visit(api, address)
    assert "is retracted" in page.texts(".alert")[0]
    assert "Leaked." in page.texts(".history")[0]


def suggested(api, id, **fields):
    return ok(api.post(f"/results/{id}/suggestions", json={"reason": "Wrong.", **fields}))["id"]


def test_a_curator_corrects_retracts_and_restores_on_the_results_page(api):
    api.benchmark()
    id = api.result("A", 60, {"shots": 5, "typo": 1}, uncertainty={"Score": {"low": 58, "high": 62}})
    sign_in(api)
    changes = {"reason": "Mistyped.", "value:Score": "80", "remove:config:typo": "yes", "locator": "Table 2"}
    page = visit(api, f"/results/{id}").submit("Correct it now", changes)
    assert "The result is corrected." in page.texts(".confirmation")[0]
    assert "was dropped" in page.texts(".confirmation")[0]
    assert "values.Score" not in page.text
    stored = ok(api.get(f"/results/{id}"))
    assert (stored["values"], stored["config"], stored["locator"]) == ({"Score": 80}, {"shots": 5}, "Table 2")

    retracted = page.submit("Retract", {"reason": "Leaked."})
    assert ok(api.get(f"/results/{id}"))["status"] == "retracted"
    assert "back on its board" in retracted.submit("Restore", {"reason": "It was not."}).text
    # The back button brings the first form again.
    assert "acted on once" in page.submit("Retract", {"reason": "Leaked."}).text
    assert ok(api.get(f"/results/{id}"))["status"] == "active"


def test_a_result_that_changed_since_it_was_shown_is_not_corrected_unseen(api):
    api.benchmark()
    id = api.result("A", 60)
    sign_in(api)
    page = visit(api, f"/results/{id}")
    ok(api.patch(f"/results/{id}", json={"reason": "Other.", "values": {"Score": 70}}))
    again = page.submit("Correct it now", {"reason": "Mine.", "value:Score": "61"}, status=409)
    assert "with Score 70" in again.text
    again.submit("Correct it now")
    assert ok(api.get(f"/results/{id}"))["values"] == {"Score": 61}


def test_a_contributor_cannot_retract_anothers_result_and_keeps_their_words(api):
    api.benchmark()
    id = api.result()
    sign_in(api)
    page = visit(api, f"/results/{id}")
    sign_in(api, "contributor")
    assert "Retract" not in visit(api, f"/results/{id}").text
    stale = page.submit("Retract", {"reason": "Leaked."}, status=403)
    refused = stale.submit("Send it again", status=403)
    assert "Only its owner" in refused.text
    assert refused.texts("textarea") == ["Leaked."]


def test_a_busy_registry_keeps_what_was_typed(api, monkeypatch):
    async def busy(*_):
        raise Unavailable("Busy.")

    api.benchmark()
    form = visit(api, f"/results/{api.result()}")
    with monkeypatch.context() as patched:
        patched.setattr(Backend, "write", busy)
        refused = form.submit("Send", {"reason": "A long account."}, status=503)
    refused.submit("Send it again")
    assert [one["reason"] for one in ok(api.get("/suggestions"))["items"]] == ["A long account."]


def test_another_sites_form_is_never_offered_for_sending(api):
    api.benchmark()
    sign_in(api)
    form = visit(api, f"/results/{api.result()}")
    refused = form.submit("Retract", {"reason": "Theirs."}, headers={"Sec-Fetch-Site": "cross-site"}, status=403)
    assert not refused.all("main")[0].all("form")


def test_accepting_leads_to_the_suggestion_itself_which_keeps_the_old_value(api):
    api.benchmark()
    id = api.result(config={"Shots": 5})
    first, second = suggested(api, id, config={"shots": 0}), suggested(api, id, date="2020")
    sign_in(api)
    queue = visit(api, f"/curate/corrections/{first}")
    assert queue.texts("td") == ["5", "0"]
    for page in (queue.submit("Accept"), queue.submit("Accept")):
        assert page.texts("td") == ["5", "0"]
        assert not page.all("main")[0].all("button")
    assert [one["id"] for one in ok(api.get("/suggestions"))["items"]] == [second]


def test_a_suggestion_is_not_accepted_over_a_value_that_the_curator_has_not_seen(api):
    api.benchmark()
    id = api.result("A", 50)
    suggested(api, id, values={"Score": 51})
    sign_in(api)
    queue = visit(api, "/curate/corrections")
    ok(api.patch(f"/results/{id}", json={"reason": "Other.", "values": {"Score": 70}}))
    again = queue.submit("Accept", {"reason": "Checked."}, status=409)
    assert (again.texts("td"), again.field("reason")) == (["70", "51"], "Checked.")


def test_whoever_suggests_a_source_and_an_uncertainty_can_follow_what_becomes_of_it(api):
    api.benchmark()
    form = visit(api, address := f"/results/{api.result()}")
    link = form.submit("Send", {"reason": "See.", "stderr": "0.9", "source_url": "https://example.org/t"}).href("state")
    refused = form.submit("Send", words := {"reason": "No good.", "contact": "x@example.org"}).href("state")
    ok(api.post(link.replace("/status", "/accept"), json={}))
    assert "was accepted" in visit(api, link).text
    stored = ok(api.get(address))
    assert (stored["uncertainty"], stored["source_url"]) == ({"Score": {"stderr": 0.9}}, "https://example.org/t")
    ok(api.post(refused.replace("/status", "/reject"), json={}))
    page = visit(api, refused)
    assert "was rejected" in page.text
    assert not any(text in page.text for text in words.values())


@pytest.mark.parametrize(
    ("on_board", "typed", "stored"),
    [
        (0, "0.0", 0),
        (None, "0.0", 0),
        (0.7, "0.50", 0.5),
        (None, "1.10", "1.10"),
        ("2.0", "2.0", "2.0"),
        (1, "07", "07"),
    ],
)
def test_a_typed_setting_joins_the_boards_numbers_and_leaves_its_text_alone(api, on_board, typed, stored):
    api.benchmark()
    api.result("Other", config={"Temperature": on_board})
    id = api.result("A")
    visit(api, f"/results/{id}").submit("Send", {"reason": "It was.", "new_key": "temperature", "new_value": typed})
    assert ok(api.get("/suggestions"))["items"][0]["changes"] == {"config": {"temperature": stored}}


def test_a_setting_that_its_file_showed_to_be_a_note_is_badged_as_one(api):
    ok(api.upload(b"method,Retriever,accuracy\nA,https://example.org/a,60\n", "a.csv", benchmark="Bench"))
    (result,) = ok(api.get("/results"))["items"]
    assert visit(api, f"/results/{result['id']}").all(".terms")[0].texts(".badge") == ["note"]
