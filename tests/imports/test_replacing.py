"""New versions of a file."""

import shlex

import pytest

from tests.client import SCORE, body, codes, lines, ok, refused
from tests.commands import run
from tests.imports.files import actions, active, correct, counts, figures, result_of, send, table, undo

FIRST = table(("ours", 87.1), ("base", 80.2), ("gone", 50))
SECOND = table(("ours", 78.1), ("base", 80.2), ("new", 60))
BEFORE, AFTER = [("base", 80.2), ("gone", 50), ("ours", 87.1)], [("base", 80.2), ("new", 60), ("ours", 78.1)]


def test_a_new_version_supersedes_retracts_and_can_be_undone(api):
    first, old = send(api, FIRST), result_of(api, "ours")
    dry = send(api, SECOND, replace=first["id"], dry_run=True)
    assert [(d["change"], d["method"], d["before"], d["after"]) for d in dry["differences"]] == [
        ("superseded", "ours", {"Accuracy": 87.1}, {"Accuracy": 78.1}),
        ("retracted", "gone", {"Accuracy": 50}, None),
        ("created", "new", None, {"Accuracy": 60}),
    ]
    (ours,) = [row for row in dry["rows"] if row["method"] == "ours"]
    assert ours["values"] == [{"metric": "Accuracy", "value": 78.1, "unit": None, "direction": "higher"}]
    assert (dry["id"], figures(api)) == (None, BEFORE)

    second = send(api, SECOND, replace="last")
    assert counts(second) == counts(dry) == {"created": 2, "unchanged": 1, "superseded": 1, "retracted": 1}
    assert (figures(api), second["replaces"], second["warnings"]) == (AFTER, first["id"], [])
    new = result_of(api, "ours")
    assert (new["supersedes"], ok(api.get(f"/results/{old['id']}"))["superseded_by"]) == ([old["id"]], new["id"])

    assert (counts(undo(api, second, dry_run=True)), figures(api)) == (
        {"retracted": 2, "restored": 2, "kept": 1},
        AFTER,
    )
    undo(api, second)
    assert (figures(api), actions(api, old["id"])) == (BEFORE, ["created", "superseded", "restored"])
    undo(api, first)
    assert figures(api) == []


def test_running_any_version_again_changes_nothing(api):
    first = send(api, FIRST)
    send(api, SECOND, replace=first["id"])
    for content, options in ((SECOND, {"replace": first["id"]}), (SECOND, {"replace": "last"}), (FIRST, {})):
        assert (send(api, content, **options)["id"], figures(api)) == (None, AFTER)
    send(api, FIRST, replace="last")
    assert figures(api) == BEFORE


def test_without_replace_the_warning_gives_a_command_that_mends_it(api, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for content in (FIRST, SECOND):
        (tmp_path / "my scores.csv").write_text(content)
        printed = run(api, "import", "my scores.csv", "--benchmark", "Quiz", "--unit", "percent")
    assert "'Accuracy' 78.1 here and 87.1" in printed
    run(api, *shlex.split(printed.partition("run: likewise ")[2].splitlines()[0]))
    assert figures(api) == AFTER
    assert run(api, "imports").count("replaced by") == 2


def test_replace_last_after_the_warning_means_the_old_version(api):
    send(api, FIRST)
    assert "looks_like_correction" in codes(send(api, SECOND)["warnings"])
    send(api, SECOND, replace="last")
    assert figures(api) == AFTER


def test_another_file_or_owner_is_no_correction(api):
    send(api, table(("ours", 87.1)))
    for name, headers in (("seed-2.csv", None), ("scores.csv", api.signed("contributor", "ben"))):
        assert codes(send(api, table(("ours", 70 + len(name) / 10 + bool(headers))), name, headers)["warnings"]) == [
            "possible_duplicate"
        ]


def test_the_same_file_under_other_options_is_warned_of(api):
    first = send(api, FIRST)
    (warning,) = [w for w in send(api, FIRST, set="shots=5")["warnings"] if w["code"] == "looks_like_correction"]
    assert f"--set shots=5 --replace {first['id']}" in warning["message"]
    assert counts(send(api, FIRST, set="shots=5", replace=first["id"])) == {"unchanged": 3, "superseded": 3}
    assert [result["config"] for result in active(api)] == [{"shots": 5}] * 3


def test_replacing_a_grown_file_also_replaces_what_it_grew_from(api):
    send(api, table(("ours", 87.1)))
    send(api, FIRST)
    undone = send(api, SECOND, replace="last")
    assert figures(api) == AFTER
    undo(api, undone)
    assert figures(api) == BEFORE


def test_a_row_that_another_also_sent_stays(api):
    send(api, FIRST)
    send(api, table(("gone", 50)), headers=api.signed("contributor", "ben"))
    assert codes(send(api, SECOND, replace="last")["warnings"]) == ["result_kept"]
    assert ("gone", 50) in figures(api)


def test_a_correction_lasts_while_its_row_is_as_it_was(api):
    send(api, FIRST)
    correct(api, result_of(api, "base")["id"], values={"Accuracy": 82})
    correct(api, result_of(api, "ours")["id"], values={"Accuracy": 79})
    assert "correction_replaced" in codes(send(api, SECOND, replace="last")["warnings"])
    assert figures(api) == [("base", 82), ("new", 60), ("ours", 78.1)]


def test_what_cannot_be_replaced_is_refused(api):
    ana, ben = api.signed("contributor", "ana"), api.signed("contributor", "ben")
    first = send(api, FIRST, headers=ana)

    def attempt(content, replace, headers):
        return api.upload(content, "scores.csv", headers, benchmark="Quiz", replace=replace)

    refused(attempt(SECOND, first["id"], ben), 403, "ana")
    refused(attempt(SECOND, "last", ben), 404, "scores.csv")
    refused(attempt(SECOND, "nothing", ana), 404, "likewise imports")
    refused(attempt(table(("ours", "")), "last", ana), 422)
    second = send(api, SECOND, headers=ana, replace="last")
    refused(attempt(table(("ours", 1)), first["id"], ana), 409, second["id"])
    undo(api, second)
    refused(attempt(SECOND, second["id"], ana), 409, "undone")
    assert figures(api) == BEFORE


def test_a_new_version_mends_the_unit_and_board_that_only_the_old_one_gave(api):
    send(api, FIRST, unit="FRACTION", benchmark="Qiuz")
    moved = send(api, FIRST, unit="FRACTION", replace="last")
    assert [benchmark["slug"] for benchmark in ok(api.get("/benchmarks"))["items"]] == ["quiz"]
    mended = send(api, SECOND, unit="PERCENT", replace="last")
    assert (figures(api), api.board("quiz")["metric"]["unit"]) == (AFTER, "PERCENT")
    undo(api, mended)
    assert (figures(api), api.board("quiz")["metric"]["unit"]) == (BEFORE, "FRACTION")
    undo(api, moved)
    assert [benchmark["slug"] for benchmark in ok(api.get("/benchmarks"))["items"]] == ["qiuz"]


def test_a_renamed_column_leaves_and_comes_back(api):
    send(api, table(("a", 1), header="Model,Acuracy"), direction="higher")
    second = send(api, table(("a", 1)), replace="last")
    assert [metric["name"] for metric in api.board("quiz")["metrics"]] == ["Accuracy"]
    undo(api, second)
    assert [(metric["name"], metric["direction"]) for metric in api.board("quiz")["metrics"]] == [("Acuracy", "higher")]


def test_results_with_ids_are_overwritten_whole_and_put_back(api):
    api.benchmark(metrics=[SCORE, {"name": "Cost"}])
    ok(api.upload(lines(body(id="a", values={"Score": 1, "Cost": 9}), body("B", id="b"))))
    second = ok(api.upload(lines(body(id="a", score=2)), replace="last"))
    assert (counts(second), [r["values"] for r in active(api)]) == ({"updated": 1, "retracted": 1}, [{"Score": 2}])
    undo(api, second)
    assert [result["values"] for result in active(api)] == [{"Score": 1, "Cost": 9}, {"Score": 50}]


def test_a_file_that_only_grew_leaves_its_old_rows_unchanged(api):
    header, rows = "Model,Level,Accuracy", [("a", 10, 61), ("b", 20, 62)]
    first = send(api, table(*rows, header=header))
    held = active(api)
    assert held[0]["values"] == {"Level": 10, "Accuracy": 61}
    rows += [("c", "low", 63), ("d", "high", 64), ("e", "max", 65)]
    assert counts(send(api, table(*rows, header=header))) == {"created": 3, "unchanged": 2}
    assert send(api, table(*rows, header=header))["id"] is None
    assert counts(send(api, grown := table(*rows, ("f", "max", 66), header=header))) == {"created": 1, "unchanged": 5}
    undo(api, first)
    assert active(api)[:2] == held

    assert counts(send(api, grown, replace="last")) == {"created": 2, "unchanged": 4, "superseded": 2}
    assert (len(active(api)), result_of(api, "a")["values"]) == (6, {"Accuracy": 61})


def test_an_inserted_row_moves_the_locators_below_it(api):
    send(api, table(("a", 1), ("b", 2)))
    before = result_of(api, "b")
    second = send(api, moved := table(("a", 1), ("new", 3), ("b", 2)))
    after = result_of(api, "b")
    assert counts(second) == {"created": 1, "unchanged": 2}
    assert (after["id"], "line 3" in before["locator"], "line 4" in after["locator"]) == (before["id"], True, True)
    # Neither another file that holds the row nor the old version moves it back.
    send(api, table(("b", 2)), "other.csv")
    assert [send(api, file)["id"] for file in (table(("a", 1), ("b", 2)), moved)] == [None, None]
    assert result_of(api, "b") == after
    undo(api, second)
    assert result_of(api, "b")["locator"] == before["locator"]


def test_a_corrected_locator_is_not_moved(api):
    send(api, table(("b", 2)))
    correct(api, result_of(api, "b")["id"], locator="Table 9")
    send(api, table(("a", 1), ("b", 2)))
    assert result_of(api, "b")["locator"] == "Table 9"


def test_a_difference_names_what_changed_beside_the_figures(api, tmp_path):
    (file := tmp_path / "scores.csv").write_text(
        table(("My modle", 5, 55), ("b", 0, 60), header="Model,Shots,Accuracy")
    )
    run(api, "import", file, "--benchmark", "Quiz")
    file.write_text(table(("My model", 5, 55), ("b", 3, 60), header="Model,Shots,Accuracy"))
    printed = run(api, "import", file, "--benchmark", "Quiz", "--replace", "last", "--dry-run")
    assert "superseded: My modle on quiz: the same figures, now My model\n" in printed
    assert "superseded: b on quiz: the same figures, now with Shots: 3\n" in printed


def test_a_metric_that_the_importer_may_not_add_is_named(api):
    send(api, FIRST)
    content, ben = table(("a", 1), header="Model,Recall"), api.signed("contributor", "ben")
    refused(api.upload(content, "other.csv", ben, benchmark="Quiz"), 403, "'Recall'", "add a metric", "--benchmark")


@pytest.mark.parametrize("mended", [(85, 1), (850, 1), (-8.5, 1), (8.5, 10)])
def test_a_row_with_the_same_digits_is_not_the_row_that_was_retracted(api, mended):
    header = "Model,Accuracy,Shots"
    send(api, table(("a", 8.5, 1), header=header))
    ok(api.post(f"/results/{result_of(api, 'a')['id']}/retract", json={"reason": "A typo."}))
    send(api, table(("a", *mended), header=header), replace="last")
    assert (figures(api), result_of(api, "a")["config"]) == ([("a", mended[0])], {"Shots": mended[1]})
