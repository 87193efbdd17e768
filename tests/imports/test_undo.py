from tests.client import SCORE, body, codes, lines, ok, refused, standings
from tests.commands import run
from tests.harness import start
from tests.imports.files import active, correct, counts, figures, result_of, send, table, undo


def listed(api, name, field="slug"):
    return [item[field] for item in ok(api.get(f"/{name}"))["items"]]


def test_undo_retracts_and_reverts_but_spares_what_was_edited(api):
    api.benchmark()
    api.result("Old", 1, id="old")
    file = lines(body("Old", 2, id="old"), body("New", 3), body("Edited", 4, id="edited"))
    report = ok(api.upload(file, on_conflict="update"))
    ok(api.patch("/results/edited", json={"values": {"Score": 5}, "reason": "Checked."}))

    undone = undo(api, report)
    assert (undone["retracted"], undone["reverted"], undone["skipped"][0]["where"]) == (1, 1, "result edited")
    assert standings(api.board()) == [[(1, "Edited", 5), (2, "Old", 1)]]
    assert undo(api, report)["retracted"] == 0
    assert ok(api.get(f"/imports/{report['id']}"))["undone_at"]

    again = ok(api.upload(file, on_conflict="update"))
    assert (again["created"], again["updated"], again["unchanged"]) == (1, 1, 1)
    assert standings(api.board()) == [[(1, "Edited", 5), (2, "New", 3), (3, "Old", 2)]]
    assert undo(api, again)["retracted"] == 1


def test_imports_are_undone_in_reverse(api):
    api.benchmark(metrics=[SCORE, {"name": "Cost"}])
    first = ok(api.upload(lines(body(id="a"))))
    second = ok(api.upload(lines(body(id="a", values={"Cost": 1}))))
    assert undo(api, second)["reverted"] == 1
    assert ok(api.get("/results/a"))["values"] == {"Score": 50}
    assert undo(api, first)["retracted"] == 1


def test_a_result_retracted_on_purpose_does_not_come_back_with_its_file(api):
    api.benchmark()
    undo(api, ok(api.upload(file := lines(body(id="a")))))
    ok(api.post("/results/a/retract", json={"reason": "Wrong."}))
    assert ok(api.upload(file))["unchanged"] == 1


def test_undo_puts_back_roles_and_papers(api):
    api.benchmark()
    api.result(config={"lr": 1}, paper_id="p")
    declared = {"type": "benchmark", "dataset": "Bench", "metrics": [SCORE]}
    report = ok(api.upload(lines(declared, {"type": "paper", "id": "p", "title": "T"}, body("B")), role="lr=note"))
    assert len(api.board()["groups"]) == 1
    assert undo(api, report)["skipped"] == []
    assert (ok(api.get("/benchmarks/bench"))["roles"], ok(api.get("/papers/p"))["title"]) == ({}, None)


def test_only_its_owner_or_a_curator_undoes_an_import(api):
    api.benchmark()
    report = ok(api.upload(lines(body()), headers=api.signed("contributor", "lab")))
    refused(api.post(f"/imports/{report['id']}/undo", headers=api.signed("contributor", "other")), 403)
    assert undo(api, report, headers=api.signed("contributor", "lab"))["retracted"] == 1


def test_an_undone_result_is_not_anothers_to_overwrite(api):
    api.benchmark()
    ana, ben = api.signed("contributor", "ana"), api.signed("contributor", "ben")
    undo(api, ok(api.upload(lines(body(id="hers")), headers=ana)))
    refused(api.post("/results", json=body("B", id="hers"), headers=ben), 403, "ana")
    assert ok(api.post("/results", json=body("B", id="hers"), headers=ana))["outcome"] == "created"


def test_a_result_stays_while_any_import_that_sent_it_stands(api):
    first = send(api, table(("A", 70.1), ("B", 87.2), ("C", 65)))
    for headers in (None, api.signed("contributor", "ben")):
        second = send(api, table(("A", 70.1), ("B", 78.2), ("C", 65), ("D", 1)), headers=headers)
        assert counts(undo(api, first)) == {"retracted": 1, "kept": 2}
        assert figures(api) == [("A", 70.1), ("B", 78.2), ("C", 65), ("D", 1)]
        assert counts(undo(api, second)) == {"retracted": 4}
        first = send(api, table(("A", 70.1), ("B", 87.2), ("C", 65)))


def test_a_request_keeps_a_result_and_a_repeat_of_ones_own_file_does_not(api):
    api.benchmark()
    first = ok(api.upload(file := lines(body("A"), body("B"))))
    assert ok(api.upload(file))["id"] is None
    anothers = ok(api.upload(file, headers=api.signed("contributor", "ben")))
    assert (counts(anothers), listed(api, "imports?owner=ben", "id")) == ({"unchanged": 2}, [anothers["id"]])
    api.result("A")
    undo(api, anothers), undo(api, first)
    assert figures(api, "Score") == [("A", 50)]


def test_what_only_the_import_needed_leaves_the_lists_and_binds_no_more(api):
    file = table(("Alder", 81.0))
    report = send(
        api, file, unit="FRACTION", direction="lower", task="Trivia", headers=api.signed("contributor", "ana")
    )
    assert undo(api, report)["unlisted"] == ["trivia-on-quiz"]
    for name in ("benchmarks", "methods", "tasks", "datasets", "metrics", "search?q=alder", "search?q=quiz"):
        assert ok(api.get(f"/{name}"))["items"] == [], name

    again = send(api, file, unit="PERCENT", task="Trivia", headers=api.signed("contributor", "ben"))
    metric = api.board("trivia-on-quiz")["metric"]
    assert (figures(api), metric["unit"], metric["direction"], again["warnings"]) == (
        [("Alder", 81)],
        "PERCENT",
        "higher",
        [],
    )
    assert [listed(api, name) for name in ("methods", "tasks", "datasets")] == [["alder"], ["trivia"], ["quiz"]]
    assert listed(api, "search?q=alder", "id") == ["alder"]
    assert result_of(api, "Alder")["submitted_by"] == "ana"


def test_a_metric_that_only_the_import_needed_binds_no_more(api):
    first = send(api, table(("a", 81.0)), unit="FRACTION")
    send(api, table(("b", 5), header="Model,F1"), "other.csv")
    undo(api, first)
    assert listed(api, "metrics", "name") == ["F1"]
    ok(api.patch("/benchmarks/quiz/metrics/F1", json={"name": "F-score", "max": 100}))
    send(api, table(("a", 81.0)), unit="PERCENT")
    assert result_of(api, "a")["values"] == {"Accuracy": 81}


def test_a_benchmark_leaves_with_the_last_import_that_needed_it(api):
    first, second = send(api, table(("a", 1))), send(api, table(("b", 2)))
    assert [undo(api, report)["unlisted"] for report in (first, second)] == [[], ["quiz"]]


def test_a_benchmark_stays_for_a_run_and_returns_with_a_restored_result(api):
    report, result = send(api, table(("a", 1))), result_of(api, "a")
    undo(api, report)
    ok(api.post(f"/results/{result['id']}/restore", json={"reason": "It was right."}))
    assert (listed(api, "benchmarks"), listed(api, "methods"), listed(api, "metrics", "name")) == (
        ["quiz"],
        ["a"],
        ["Accuracy"],
    )
    report = send(api, table(("b", 1)), benchmark="Other")
    start(api, benchmark="other")
    assert undo(api, report)["unlisted"] == []


def test_a_misspelt_method_leaves_when_its_only_result_is_corrected(api):
    send(api, file := table(("Adler", 1)))
    correct(api, result_of(api, "Adler")["id"], method="Alder")
    send(api, file)
    assert (listed(api, "methods"), listed(api, "search?q=adler", "id")) == (["alder"], [])


def test_undo_does_not_put_back_a_value_that_breaks_bounds_set_since(api):
    api.benchmark()
    api.result(score=150, id="a")
    report = ok(api.upload(lines(body(score=50, id="a")), on_conflict="update"))
    ok(api.patch("/benchmarks/bench/metrics/Score", json={"max": 100}))
    assert "outside the metric's bounds" in undo(api, report)["skipped"][0]["reason"]
    assert figures(api, "Score") == [("A", 50)]


def test_a_correction_made_while_undone_outlasts_importing_again(api):
    report, result = send(api, file := table(("a", 60))), result_of(api, "a")
    undo(api, report)
    correct(api, result["id"], values={"Accuracy": 66})
    again = send(api, file)
    assert (figures(api), codes(again["warnings"])) == ([("a", 66)], ["result_corrected"])
    assert counts(undo(api, again)) == {"retracted": 1}


def test_updates_are_undone_in_any_order(api):
    api.benchmark()
    api.result(score=1, id="a")
    second, third, same = (
        ok(api.upload(lines(body(score=score, id="a")), f"{n}.jsonl", on_conflict="update"))
        for n, score in enumerate((2, 3, 3))
    )
    left = []
    for report in (second, third, same):
        undo(api, report)
        left += figures(api, "Score")
    assert left == [("A", 3), ("A", 3), ("A", 1)]


def test_a_renaming_since_is_no_edit(api):
    api.benchmark()
    api.result("Old", 1, id="old")
    report = ok(api.upload(lines(body("Old", 2, id="old"), body("New", 3)), on_conflict="update"))
    ok(api.patch("/benchmarks/bench/metrics/Score", json={"name": "Points"}))
    ok(api.post("/methods/new/merge", json={"into": "old"}))
    assert counts(undo(api, report)) == {"retracted": 1, "reverted": 1}
    assert [result["values"] for result in active(api)] == [{"Points": 1}]


def test_the_commands_list_imports_and_undo_them_and_merges(api):
    report = send(api, table(("a", 1), ("b", 2)))
    assert run(api, "imports").split()[:1] == [report["id"]]
    merge = ok(api.post("/methods/a/merge", json={"into": "b"}))["merge_id"]
    run(api, "undo", merge)
    assert "2 retracted" in run(api, "undo", report["id"], "--dry-run")
    assert figures(api) == [("a", 1), ("b", 2)]
    run(api, "undo", report["id"])
    assert (figures(api), run(api, "imports").endswith("scores.csv: 2 created (undone)\n")) == ([], True)
