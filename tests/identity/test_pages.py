"""The curator's pages for matches and merges."""

from tests.client import ok, standings
from tests.web.reading import sign_in, visit


def two_matches(api):
    api.benchmark()
    for score, name in enumerate(["Alder 7B", "Alder (7B)", "<b>Birch 2", "<b>Birch2"]):
        api.result(name, score)
    sign_in(api)
    return [match["id"] for match in ok(api.get("/matches"))["items"]]


def test_ticked_matches_are_merged_once_and_undone_after_a_preview(api):
    two_matches(api)
    before = standings(api.board())
    listed = visit(api, "/curate/upload").follow("Matching names")
    assert "<b>Birch2 into <b>Birch 2" in listed.texts(".matches")[0]
    assert "Tick at least one" in listed.submit("Merge", status=422).texts(".alert")[0]

    ticked = listed.follow("Tick all")
    for _ in range(2):
        merges = ticked.submit("Merge", {"reason": "Spelling."})
        assert merges.texts(".confirmation")[0].startswith("Merged 2 names. Open the merge to undo it.")
    assert [(m["merged"], m["reason"]) for m in ok(api.get("/merges"))["items"]] == [(2, "Spelling.")]

    preview = merges.follow("and 1 more").submit("See what undoing")
    assert "2 changes to results" in preview.texts(".notice")[0]
    assert standings(api.board()) != before
    assert preview.submit("Undo").texts(".confirmation") == ["Undid the merge of 2 names."]
    assert standings(api.board()) == before


def test_a_match_that_has_gained_a_name_since_it_was_shown_is_not_applied(api):
    two_matches(api)
    ticked = visit(api, "/curate/matches", ticked=True)
    api.result("acme/alder-7b", 9)
    assert "Nothing was done" in ticked.submit("Merge", status=404).texts(".alert")[0]
    assert ok(api.get("/merges"))["items"] == []


def test_only_the_ticked_match_is_dismissed(api):
    first, second = two_matches(api)
    page = visit(api, "/curate/matches").submit("Dismiss", {"id": [first]})
    assert page.texts(".confirmation") == ["Dismissed 1 match."]
    assert [match["id"] for match in ok(api.get("/matches"))["items"]] == [second]


def test_a_contributor_lists_matches_and_only_a_curator_decides(api):
    first, _ = two_matches(api)
    api.cookies.clear()
    contributor = api.signed("contributor")
    assert api.get("/matches", headers=api.ANONYMOUS).status_code == 401
    assert api.get("/matches", headers=contributor).status_code == 200
    assert api.post(f"/matches/{first}/dismiss", headers=contributor).status_code == 403
    sign_in(api, "contributor")
    visit(api, "/curate/matches", 403), visit(api, "/curate/merges", 403)
