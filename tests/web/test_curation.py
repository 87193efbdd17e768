"""Roles, directions and uploads."""

from tests.client import INSTRUCTION, ok
from tests.web.reading import sign_in, visit

TABLE = "method,shots,accuracy\nÅ,0,61.5\nB,0,60\n".encode()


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


def test_a_file_is_chosen_once_previewed_and_imported(api):
    form = sign_in(api, "contributor").follow("Curate")
    refused = form.submit("Preview", files={"file": ("scores.csv", TABLE)}, status=422)
    assert "benchmark" in refused.texts(".alert")[0]

    preview = refused.submit("Preview", {"option:benchmark": "Bench", "option:set": "grader=G\r\n\r\nharness=H"})
    assert "2 new results" in preview.text
    assert "grader: G" in preview.text
    assert ok(api.get("/benchmarks"))["items"] == []

    board = preview.submit("Import").follow("bench")
    assert board.standings() == [[("1", "Å", "61.5"), ("2", "B", "60.0")]]
    assert {row["submitted_by"] for row in ok(api.get("/results"))["items"]} == {"contributor"}


def test_a_file_too_large_to_carry_is_asked_for_again(api_with):
    api = api_with(max_upload_bytes=len(TABLE) + 1)
    form = sign_in(api).follow("Curate")
    preview = form.submit("Preview", {"option:benchmark": "Bench"}, files={"file": ("scores.csv", TABLE)})
    assert "choose it again" in preview.text
    assert "Choose a file" in preview.submit("Import", status=422).text
    assert "Imported" in preview.submit("Import", files={"file": ("scores.csv", TABLE)}).text
    assert (
        f"than the limit of {len(TABLE) + 1}."
        in form.submit("Preview", files={"file": ("scores.csv", TABLE * 2)}, status=413).text
    )
