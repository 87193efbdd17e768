"""Roles, directions and units."""

from tests.client import INSTRUCTION, SCORE, ok
from tests.web.reading import sign_in, visit


def test_a_preview_shows_the_groups_and_only_saving_makes_them(demo):
    sign_in(demo)
    before = demo.board(INSTRUCTION)
    form = visit(demo, f"/sota/{INSTRUCTION}").follow("Roles and directions")
    preview = form.submit("Preview", {"role:Actor Model": "method", "direction:Score": "lower", "reason": "A trial."})
    assert preview.texts("h2") == ["Now: 4 groups", "With these changes: 1 group"]
    assert demo.board(INSTRUCTION) == before

    board = preview.submit("Save")
    assert board.standings()[0][0] == ("1", "Scalarized RL", "55.6")
    withdrawn = board.follow("Roles and directions").submit("Save", {"role:Actor Model": "undeclared"})
    assert len(withdrawn.standings()) == 4


def test_an_old_form_does_not_undo_another_curators_change(api):
    api.benchmark(roles={"size": "condition"})
    api.result(config={"size": 1, "kind": "x"})
    sign_in(api)
    form = visit(api, "/curate/boards/bench")
    ok(api.patch("/benchmarks/bench", json={"roles": {"size": "note"}}))
    form.submit("Save", {"role:kind": "method"})
    assert ok(api.get("/benchmarks/bench"))["roles"] == {"size": "note", "kind": "method"}


def test_a_refused_edit_stores_none_of_its_parts(api):
    api.benchmark()
    api.result(config={"size": 1})
    sign_in(api)
    page = visit(api, "/curate/boards/bench").submit("Save", {"role:size": "note", "direction:Score": "up"}, status=422)
    assert "“Direction” must be" in page.texts(".alert")[0]
    assert ok(api.get("/benchmarks/bench"))["roles"] == {}


def test_the_owner_of_a_board_changes_its_units_until_others_have_results_on_it(api):
    owner = api.signed("contributor")
    api.benchmark(headers=owner)
    api.result("A", 0.5, headers=owner)
    sign_in(api, "contributor")
    form = visit(api, "/sota/bench").follow("Roles and directions")
    board = form.submit("Save", {"unit:Score": "FRACTION", "direction:Score": "lower"})
    assert board.texts(".confirmation") == ["The changes to this board are saved."]
    (metric,) = ok(api.get("/benchmarks/bench"))["metrics"]
    assert (metric["unit"], metric["direction"]) == ("FRACTION", "lower")

    api.result("B", 0.6, headers=api.signed("contributor", "another"))
    refused = form.submit("Save", {"unit:Score": "SCALAR", "reason": "Mine."}, status=403)
    assert "only a curator" in refused.texts(".alert")[0]
    assert refused.field("reason") == "Mine."


def test_a_preview_shows_every_metric(api):
    names = [f"M{number}" for number in range(8)]
    api.benchmark(metrics=[SCORE | {"name": name} for name in names])
    for method, size in (("A", 1), ("B", 2)):
        api.result(method, config={"budget": size}, values=dict.fromkeys(names, size))
    sign_in(api)
    preview = visit(api, "/curate/boards/bench").submit("Preview", {"role:budget": "note", "direction:M7": "lower"})
    after = preview.all(".further")[0].all("section")[-2]
    assert "With these changes: 1 group M7 (percent, lower is better)" in after.text
    assert after.texts("li") == ["1 A 1", "2 B 2"]
    assert all(name in preview.texts("main")[0].partition("This is a preview")[2] for name in names)


def test_a_board_with_more_groups_than_are_drawn_counts_the_rest(api):
    api.benchmark()
    for size in range(26):
        api.result(config={"budget": size})
    sign_in(api)
    assert "And 2 more groups" in visit(api, "/curate/boards/bench").text
