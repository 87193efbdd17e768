from xml.etree import ElementTree

import pytest

from tests.client import SCORE, body, codes, ok, refused, standings

WHY = {"reason": "A typo."}


@pytest.fixture
def result(api):
    api.benchmark(metrics=[SCORE | {"max": 100}, {"name": "Cost"}])
    return f"/results/{api.result('A', 50, {'judge': 'x', 'seed': 1}, headers=api.signed('contributor', 'lab'))}"


def test_a_correction_is_recorded_and_survives_the_script_that_sent_the_original(api, result):
    patch = {"values": {"score": 55, "Cost": 2}, "config": {"grader": "y", "seed": None}, "date": "2026-01", **WHY}
    corrected = ok(api.patch(result, json=patch))
    assert (corrected["values"], corrected["config"]) == ({"Score": 55, "Cost": 2}, {"grader": "y"})
    assert ok(api.patch(result, json=patch))["version"] == 2

    again = ok(api.post("/results", json=body("A", 50, {"judge": "x", "seed": 1})), 200)
    assert (again["outcome"], codes(again["warnings"])) == ("unchanged", ["result_corrected"])
    assert standings(api.board()) == [[(1, "A", 55)]]

    created, change = ok(api.get(f"{result}/history"))["items"]
    assert (created["actor"], created["action"], created["before"]) == ("lab", "created", None)
    assert (change["actor"], change["reason"], change["before"]["values"]) == ("curator", "A typo.", {"Score": 50})
    assert {"field": "values.Score", "before": 50, "after": 55} in change["fields"]


@pytest.mark.parametrize(
    ("patch", "word"),
    [
        ({"reason": " "}, "reason"),
        ({"values": {"Score": 101}}, "bounds"),
        ({"values": {"Score": None}}, "at least one"),
        ({"values": {"Nope": 1}}, "no metric 'Nope'"),
        ({"uncertainty": {"Cost": {"stderr": 1}}}, "no reported value"),
        ({"method": None}, "cannot be cleared"),
        ({"provenance": "third_party"}, "evaluator"),
        ({"config": {"judge": "a", "grader": "b"}}, "same setting"),
    ],
)
def test_a_bad_correction_changes_nothing(api, result, patch, word):
    refused(api.patch(result, json=WHY | patch), 422, word)
    assert ok(api.get(result))["version"] == 1


def test_if_match_refuses_a_correction_made_from_an_old_version(api, result):
    seen = {"If-Match": api.get(result).headers["ETag"]}
    first = api.patch(result, json={"method": "B", **WHY}, headers=seen)
    assert (ok(first)["method_slug"], first.headers["ETag"]) == ("b", '"2"')
    refused(api.patch(result, json={"notes": "late", **WHY}, headers=seen), 412, '"2"')
    refused(api.post(f"{result}/retract", json=WHY, headers=seen), 412)


def test_only_the_owner_or_a_curator_corrects(api, result):
    refused(api.patch(result, json={"notes": "n", **WHY}, headers=api.signed("contributor", "other")), 403, "'lab'")
    ok(api.patch(result, json={"notes": "n", **WHY}, headers=api.signed("contributor", "lab")))


def test_a_retraction_holds_until_it_is_restored(api, result):
    assert ok(api.post(f"{result}/retract", json=WHY))["status"] == "retracted"
    assert ok(api.post("/results", json=body("A", 50, {"judge": "x", "seed": 1})))["outcome"] == "unchanged"
    assert api.board()["groups"] == []
    ok(api.patch("/benchmarks/bench/metrics/Score", json={"max": 10}))
    refused(api.post(f"{result}/restore", json=WHY), 409, "bounds")
    ok(api.patch("/benchmarks/bench/metrics/Score", json={"max": None}))
    ok(api.post(f"{result}/restore", json=WHY))
    assert standings(api.board()) == [[(1, "A", 50)]]
    assert [change["action"] for change in ok(api.get(f"{result}/history"))["items"]][1:] == ["retracted", "restored"]


def test_a_reproduction_links_to_a_result_of_its_own_benchmark(api, result):
    fields = {"provenance": "reproduction", "evaluator": "Us"}
    original = result.rpartition("/")[2]
    assert ok(api.get(f"/results/{api.result('A', 49, reproduces=original, **fields)}"))["reproduces"] == original
    assert ok(api.get("/results", params={"provenance": "reproduction"}))["page"]["total"] == 1
    refused(api.post("/results", json=body(reproduces="nope", **fields)), 422, "not another result")


def test_a_suggestion_is_unseen_and_inert_until_accepted(api, result):
    before = api.board()
    sent = {"values": {"Score": 51}, "reason": "unvetted words", "contact": "private@example.org"}
    receipt = ok(api.post(f"{result}/suggestions", json=sent, headers=api.ANONYMOUS), 201)
    assert ok(api.post(f"{result}/suggestions", json=sent, headers=api.ANONYMOUS)) == receipt
    assert api.board() == before
    public = [result, f"{result}/history", "/changes", "/changes?kind=suggestion", "/changes.atom"]
    assert not any("unvetted" in api.get(path, headers=api.ANONYMOUS).text for path in public)
    refused(api.get("/suggestions", headers=api.signed("contributor")), 403)

    (pending,) = ok(api.get("/suggestions"))["items"]
    assert (pending["changes"], pending["suggested_by"]) == ({"values": {"Score": 51}}, "anonymous")
    assert ok(api.post(f"/suggestions/{receipt['id']}/accept"))["status"] == "accepted"
    assert standings(api.board()) == [[(1, "A", 51)]]
    assert "unvetted" in api.get(f"{result}/history").text
    assert not any("private@" in api.get(path).text for path in public)
    refused(api.post(f"/suggestions/{receipt['id']}/reject"), 409, "already accepted")


def test_a_rejected_or_impossible_suggestion_changes_nothing(api, result):
    refused(api.post(f"{result}/suggestions", json={"values": {"Score": 900}, **WHY}), 422, "bounds")
    id = ok(api.post(f"{result}/suggestions", json={"method": "Spam", **WHY}, headers=api.ANONYMOUS))["id"]
    ok(api.post(f"/suggestions/{id}/reject", json={"reason": "No."}))
    assert (ok(api.get(result))["version"], ok(api.get("/suggestions"))["items"]) == (1, [])
    assert ok(api.get("/search?q=spam"))["items"] == []


def test_the_log_is_followed_by_its_cursor_and_shows_no_token(api, result):
    api.result("B")
    seen, since = [], 0
    while (page := ok(api.get("/changes", params={"since": since, "page_size": 2})))["items"]:
        seen, since = seen + [(change["kind"], change["action"]) for change in page["items"]], page["next_since"]
    assert seen == [("benchmark", "created"), ("result", "created"), ("result", "created")]
    assert page["next_since"] == since


def test_the_atom_feed_keeps_text_as_text(api, result):
    ok(api.patch(result, json={"method": "<b>&", "reason": "]]><x/>"}))
    feed = ElementTree.fromstring(api.get("/changes.atom?benchmark=bench").content)
    newest = feed.find("{*}entry")
    assert newest.findtext("{*}title") == "Result corrected: <b>& on bench"
    assert newest.findtext("{*}summary").startswith("]]><x/>")
    assert len(feed.findall("{*}entry")) == 3
    for accept, media_type in [("*/*", "application/atom+xml"), ("text/plain", "text/plain; charset=utf-8")]:
        assert api.get("/changes.atom", headers={"Accept": accept}).headers["content-type"] == media_type


def test_a_result_cannot_be_moved_out_of_a_merged_method(api, result):
    api.result("B")
    other = f"/results/{api.result('C')}"
    ok(api.post("/methods/a/merge", json={"into": "b"}))
    refused(api.patch(result, json={"method": "A", **WHY}), 409, "another name of 'B'", "undo")
    for _ in ("moved", "sent again"):
        assert ok(api.patch(other, json={"method": "A", **WHY}))["method"] == "B"


def test_a_paper_without_an_owner_is_filled_in_only_by_those_who_cite_it(api, result):
    lab, stranger = api.signed("contributor", "lab"), api.signed("contributor", "stranger")
    api.result("B", paper_id="cited", headers=lab)
    refused(api.patch("/papers/cited", json={"title": "Spam"}, headers=stranger), 403)
    posted = ok(api.post("/papers", json={"id": "cited", "title": "Spam"}, headers=stranger))
    assert (posted["title"], codes(posted["warnings"])) == (None, ["paper_differs"])
    assert ok(api.patch("/papers/cited", json={"title": "Its title"}, headers=lab))["title"] == "Its title"


def test_only_a_curator_restores_what_a_curator_retracted_even_after_its_owner(api, result):
    lab = api.signed("contributor", "lab")
    for step in ("retract", "restore", "retract"):
        ok(api.post(f"{result}/{step}", json=WHY, headers=lab))
    assert [ok(api.post(f"{result}/retract", json=WHY, headers=who))["version"] for who in (None, None, lab)] == [5] * 3
    refused(api.post(f"{result}/restore", json=WHY, headers=lab), 403, "only a curator")
    ok(api.post(f"{result}/restore", json=WHY))
    for step in ("retract", "restore"):
        ok(api.post(f"{result}/{step}", json=WHY, headers=lab))
