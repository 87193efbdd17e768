"""Uploading a file, a new version of it, and taking it back."""

from tests.client import SCORE, ok
from tests.web.reading import sign_in, visit

TABLE = "method,shots,accuracy\nÅ,0,61.5\nB,0,60\n".encode()


def previewed(api, table=TABLE, name="scores.csv", **options):
    fields = {f"option:{option}": value for option, value in ({"benchmark": "Bench"} | options).items()}
    return visit(api, "/curate/upload").submit("Preview", fields, files={"file": (name, table)})


def on_board(api):
    return {row["method"]: row["value"] for group in api.board()["groups"] for row in group["results"]}


def test_a_file_is_chosen_once_previewed_and_imported(api):
    form = sign_in(api, "contributor").follow("Curate")
    refused = form.submit("Preview", files={"file": ("scores.csv", TABLE)}, status=422)
    assert "benchmark" in refused.texts(".alert")[0]

    preview = refused.submit("Preview", {"option:benchmark": "Bench", "option:set": "grader=G\r\n\r\nharness=H"})
    assert "2 new results" in preview.text
    assert "grader: G" in preview.text
    assert ok(api.get("/benchmarks"))["items"] == []

    board = preview.submit("Import").follow("Bench")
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


def test_the_field_that_an_error_asks_for_is_in_view_and_named_as_on_the_form(api):
    refused = sign_in(api).follow("Curate").submit("Preview", files={"file": ("scores.csv", TABLE)}, status=422)
    assert "“Benchmark”" in refused.texts(".alert")[0]
    assert "--" not in refused.text
    (focused,) = [field for field in refused.walk() if "autofocus" in field.attributes]
    assert focused["name"] == "option:benchmark"
    assert focused not in list(refused.all("details")[0].walk())


def test_an_import_sent_twice_is_made_once_and_keeps_its_id(api):
    sign_in(api)
    preview = previewed(api)
    first, second = preview.submit("Import"), preview.submit("Import")
    (made,) = ok(api.get("/imports"))["items"]
    assert first.address == second.address == f"/curate/imports/{made['id']}"
    assert first.texts(".confirmation") == ["Imported scores.csv: 2 new results."]
    assert "2 new results. The form was sent more than once, and acted on once." in second.text
    reloaded = visit(api, first.address)
    assert not reloaded.all(".confirmation")
    assert "2 new results" in reloaded.text


def test_another_file_or_other_options_after_a_preview_are_previewed_not_imported(api):
    sign_in(api)
    preview = previewed(api)
    other = preview.submit("Import", files={"file": ("scores.csv", TABLE.replace(b"61.5", b"16.5"))})
    assert "nothing was imported" in other.texts(".alert")[0]
    assert "nothing was imported" in preview.submit("Import", {"option:benchmark": "Other"}).text
    assert ok(api.get("/results"))["items"] == []
    other.submit("Import")
    assert on_board(api) == {"Å": 16.5, "B": 60}


def test_the_kind_of_a_column_is_changed_in_the_preview(api):
    sign_in(api)
    preview = previewed(api).submit("Read the columns", {"kind:shots": "ignore"})
    preview.submit("Read the columns", {"kind:shots": "setting"}).submit("Import")
    preview = previewed(api, benchmark="Other").submit("Read the columns", {"kind:shots": "ignore"})
    preview.submit("Import")
    configs = {row["benchmark"]: row["config"] for row in ok(api.get("/results"))["items"]}
    assert configs == {"bench": {"shots": 0}, "other": {}}


def test_a_contributor_lists_their_imports_and_undoes_one_after_seeing_what_that_does(api):
    ok(api.upload(TABLE, "theirs.csv", benchmark="Other"))
    sign_in(api, "contributor")
    previewed(api).submit("Import")
    listed = visit(api, "/curate/imports")
    assert "theirs.csv" not in listed.text
    assert "Undo" not in listed.follow("Everyone").follow("theirs.csv").texts("main")[0]

    asked = listed.follow("scores.csv").submit("Undo…")
    assert "2 results retracted" in asked.text
    assert len(on_board(api)) == 2
    done = asked.submit("Undo this import")
    assert done.texts(".confirmation") == ["Undid the import of scores.csv: 2 results retracted."]
    assert ok(api.get("/results", params={"benchmark": "bench"}))["items"] == []


def test_an_ended_sign_in_keeps_the_file_and_the_options(api):
    sign_in(api)
    preview = previewed(api, evaluator="Alder lab")
    api.cookies.clear()
    refused = preview.submit("Import", status=401)
    assert "Alder lab" in refused.texts("textarea")
    assert "not known here" in (refused := refused.submit("Sign in", {"sign_in_token": "lw_x"}, status=401)).text
    assert "lw_x" not in refused.response.text
    token = api.headers["Authorization"].removeprefix("Bearer ")
    assert "Imported scores.csv" in refused.submit("Sign in", {"sign_in_token": token}).text
    assert {row["evaluator"] for row in ok(api.get("/results"))["items"]} == {"Alder lab"}


def test_a_preview_shows_the_rows_as_read_and_warns_of_fractions_among_percentages(api):
    api.benchmark(metrics=[SCORE | {"name": "accuracy"}])
    api.result("Old", values={"accuracy": 70})
    sign_in(api)
    preview = previewed(api, b"method,accuracy\nA,0.615\n", benchmark="bench")
    assert "0.615 accuracy percent, higher is better" in preview.texts("td")[0]
    assert "If these are fractions, use “Unit” set to fraction" in preview.texts(".warning")[0]
    converted = preview.submit("Preview", {"option:unit": "fraction"})
    assert "61.5 accuracy percent" in converted.texts("td")[0]
    assert "If these are fractions" not in converted.text


def test_a_new_version_starts_from_the_earlier_options_shows_what_changes_and_can_be_undone(api):
    sign_in(api, "contributor")
    first = previewed(api, unit="percent", set="grader=G").submit("Import")
    newer = "method,shots,accuracy\nÅ,0,16.5\nC,0,40\n".encode()
    preview = first.follow("Upload a new version").submit("Preview", files={"file": ("v2.csv", newer)})
    changes = {row.texts("th")[0].split()[0]: row.texts("td") for row in preview.all("tbody")[0].all("tr")}
    assert changes == {
        "Å": ["61.5 accuracy", "16.5 accuracy"],
        "B": ["60 accuracy", "Retracted"],
        "C": ["New", "40 accuracy"],
    }
    second = preview.submit("Import")
    assert on_board(api) == {"Å": 16.5, "C": 40}
    assert "Replaced" in second.follow("An earlier version").texts(".badge")
    second.submit("Undo…").submit("Undo this import")
    assert on_board(api) == {"Å": 61.5, "B": 60}


def test_a_file_that_looks_like_a_correction_points_to_the_field_and_not_to_a_command(api):
    sign_in(api)
    previewed(api).submit("Import")
    preview = previewed(api, TABLE.replace(b"61.5", b"16.5"))
    assert any("“New version of”" in warning for warning in preview.texts(".warning"))
    assert "likewise import" not in preview.text
    (earlier,) = ok(api.get("/imports"))["items"]
    assert [option["value"] for option in preview.all("select")[0].all("option")] == ["", earlier["id"]]


def test_a_new_version_shows_a_name_or_a_setting_that_changes(api):
    sign_in(api)
    first = previewed(api).submit("Import")
    newer = "method,shots,accuracy\nÅ,5,61.5\nBee,0,60\n".encode()
    preview = first.follow("Upload a new version").submit("Preview", files={"file": ("v2.csv", newer)})
    after = {row.texts("th")[0].split()[0]: row.texts("td")[1] for row in preview.all("tbody")[0].all("tr")}
    assert after == {"Å": "61.5 accuracy shots: 5", "B": "60 accuracy as Bee"}


def test_an_upload_that_takes_a_curator_keeps_its_file_and_asks_for_their_token(api):
    api.benchmark()
    sign_in(api, "contributor")
    refused = visit(api, "/curate/upload").submit(
        "Preview", {"option:benchmark": "Bench"}, files={"file": ("scores.csv", TABLE)}, status=403
    )
    token = api.signed("curator")["Authorization"].removeprefix("Bearer ")
    assert "2 new results" in refused.submit("Preview", {"sign_in_token": token}).text
