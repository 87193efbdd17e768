import re

import pytest
import sqlalchemy as sa

from tests.client import SCORE, body, codes, ok, refused
from tests.samples import SAMPLES, needs_samples
from tests.suites.quizzes import averages, board, by, figures, said, table, two_quizzes


def test_a_number_from_other_settings_never_fills_a_gap(api):
    two_quizzes(api)
    found = table(api, "Quiz", "exam:score", average=True)
    assert figures(found) == [("birch", 60, 55.25), ("alder", 70.5, 40), ("cedar", 80, None)]
    assert averages(found) == {"birch": 57.625, "alder": 55.25, "cedar": None}
    assert [[cell and cell["rank"] for cell in row["cells"]] for row in found["rows"]] == [[3, 1], [2, 2], [1, None]]
    assert "cedar on Exam" in said(found, "in_another_group")
    exam = found["columns"][1]
    assert (exam["conditions"], exam["group_id"]) == ({"shots": 0}, api.board("exam")["groups"][0]["id"])
    assert [other["conditions"] for other in exam["other_groups"]] == [{"shots": 5}]


def test_a_column_takes_the_group_with_most_of_the_rows_unless_one_is_chosen(api):
    two_quizzes(api)
    none, five = (group["id"] for group in api.board("exam")["groups"])
    assert figures(table(api, "exam", method="cedar")) == [("cedar", 99)]
    assert figures(table(api, "exam", method=["cedar", "alder"])) == [("cedar", None), ("alder", 40)]
    assert figures(table(api, "exam", method=["cedar", "alder"], group=five)) == [("cedar", 99), ("alder", None)]
    assert "cedar" in said(table(api, "exam"), "only_in_other_groups")
    both = table(api, "exam", group=[none, five], sort=f"exam:Score@{five}")
    assert figures(both) == [("cedar", None, 99), ("birch", 55.25, None), ("alder", 40, None)]
    refused(api.get("/table", params={"column": "quiz", "group": five}), 422, five)


def test_without_columns_it_takes_the_boards_that_all_the_methods_share(api):
    two_quizzes(api)
    board(api, "Drill", ("alder", 1), ("dogwood", 2))
    assert [column["benchmark"] for column in table(api, method=["birch", "ALDER"])["columns"]] == ["exam", "quiz"]
    assert [column["benchmark"] for column in table(api, method="cedar", where="shots:5")["columns"]] == ["exam"]
    assert "no_shared_board" in codes(table(api, method=["birch", "dogwood"])["caveats"])
    refused(api.get("/table"), 422, "at least one column")


def test_each_checkpoint_is_a_row_and_a_size_that_is_left_out_is_not(api):
    early, late = {"checkpoint": "step9"}, {"checkpoint": "step10"}
    board(api, "Quiz", ("alder", 1, early), ("alder", 2, late), ("birch", 3, {"parameters": "7B"}))
    board(api, "Exam", ("alder", 4, late), ("birch", 5))
    found = table(api, "quiz", "exam", method=["alder", "birch"])
    assert figures(found) == [("alder (step9)", 1, None), ("alder (step10)", 2, 4), ("birch", 3, 5)]
    assert [row["settings"] for row in found["rows"]] == [early, late, {"parameters": "7B"}]
    mistyped = table(api, "quiz", where="checkpoint:step11")
    assert (mistyped["rows"], mistyped["columns"][0]["group_id"]) == ([], None)
    assert "'step9', 'step10'" in said(mistyped, "unknown_setting")


def test_a_column_takes_its_figures_from_the_source_that_covers_most_rows(api):
    ours = [(name, score, {}, by("Lab A")) for name, score in (("alder", 60), ("birch", 70), ("cedar", 10))]
    theirs = [("alder", 75, {}, by("Lab B")), ("dogwood", 20, {}, by("Lab B"))]
    board(api, "Quiz", *ours, *theirs)
    found = table(api, "quiz")
    assert figures(found) == [("birch", 70), ("alder", 60), ("dogwood", 20), ("cedar", 10)]
    [passed] = found["rows"][1]["cells"][0]["passed_over"]
    assert (passed["value"], passed["source"], passed["changes_winner"]) == (75, "Lab B", True)
    assert "75 for alder on Quiz (Score), from Lab B (it would change" in said(found, "passed_over")
    assert figures(table(api, "quiz", method=["alder", "dogwood"])) == [("alder", 75), ("dogwood", 20)]


def test_a_tie_between_sources_goes_to_the_one_with_more_results_in_the_group(api):
    board(api, "Quiz", ("alder", 1, {}, by("Lab A")), ("alder", 2, {}, by("Lab B")), ("birch", 3, {}, by("Lab B")))
    assert figures(table(api, "quiz", method="alder")) == [("alder", 2)]


def test_repeats_of_one_source_are_their_median(api):
    ids = board(api, "Quiz", *(("alder", score, {"seed": score}) for score in (10, 20, 90)))
    [cell] = table(api, "quiz")["rows"][0]["cells"]
    assert (cell["value"], cell["result_id"], sorted(cell["result_ids"])) == (20, ids[1], sorted(ids))
    assert not said(table(api, "quiz"), "unsourced_repeats")


def test_a_median_of_results_without_a_source_or_seed_gives_its_figures(api):
    board(api, "Quiz", ("alder", 88.3, {"comment": "Math"}), ("alder", 90.4))
    assert "alder on Quiz (Score), from 88.3, 90.4." in said(table(api, "quiz"), "unsourced_repeats")


def test_an_assumed_direction_is_said_once_for_all_its_metrics(api):
    for name in ("accuracy", "F1", "perplexity"):
        board(api, f"Quiz {name}", ("alder", 1), metric={"name": name})
    found = said(table(api, "quiz*"), "assumed_direction")
    assert re.findall(r"For (.*?) is better", found) == ["'accuracy', 'F1', higher", "'perplexity', lower"]


@pytest.mark.parametrize(
    ("first", "second", "average", "words"),
    [
        ({"unit": "FRACTION"}, {"unit": "PERCENT"}, 25.1, ""),
        ({}, {}, 0.35, "assumes one scale"),
        ({}, {"name": "Other"}, None, "no unit is recorded"),
        ({}, {"unit": "PERCENT"}, None, "no unit is recorded"),
        ({"unit": "TIME"}, {"unit": "PERCENT"}, None, "different units"),
        ({"unit": "PERCENT"}, {"unit": "PERCENT", "direction": "lower"}, None, "which way is better"),
        ({"direction": "unknown"}, {"direction": "unknown"}, None, "nobody has said"),
    ],
)
def test_an_average_needs_one_direction_and_one_scale(api, first, second, average, words):
    plain = {"name": "Score", "direction": "higher"}
    board(api, "Quiz", ("alder", 0.5), metric=plain | first)
    board(api, "Exam", ("alder", 0.2), metric=plain | second)
    found = table(api, "quiz", "exam", average=True)
    assert averages(found) == {"alder": average}
    assert words in said(found, "no_average") + said(found, "average_without_unit")


def test_rows_are_sorted_best_first_with_gaps_last_and_ranked_across_pages(api):
    two_quizzes(api)
    board(api, "Errors", ("alder", 2), ("birch", 1), ("cedar", 1), metric=SCORE | {"direction": "lower"})

    def order(**parameters):
        return "".join(row["method"][0] for row in table(api, "quiz", "exam", "errors", **parameters)["rows"])

    assert (order(), order(sort="Exam"), order(sort="exam", reverse=True)) == ("cab", "bac", "abc")
    assert (order(sort="errors"), order(sort="method", reverse=True)) == ("bca", "cba")
    [last] = table(api, "errors", page=2, page_size=2)["rows"]
    assert (last["method"], last["cells"][0]["rank"]) == ("alder", 3)
    refused(api.get("/table", params={"column": "quiz", "sort": "exam"}), 422, "'quiz:Score'")


def test_a_baseline_gives_differences_tests_and_a_record(api):
    def error(size):
        return {"uncertainty": {"Score": {"stderr": size}}}

    board(api, "Quiz", ("alder", 70.5, {}, error(3)), ("birch", 60, {}, error(4)), ("cedar", 69, {}, error(3)))
    board(api, "Errors", ("alder", 3), ("birch", 2), ("cedar", 2), metric=SCORE | {"direction": "lower"})
    found = table(api, "quiz", "errors", method=["alder", "cedar"], baseline="birch")
    alder, cedar, birch = found["rows"]
    # The error of a difference is 5, so z is 2.1 and 1.8.
    assert [(cell["delta"], cell["separated"]) for cell in alder["cells"]] == [(10.5, True), (1, None)]
    assert (alder["cells"][0]["test"], alder["cells"][0]["p_value"]) == ("unpaired_z", pytest.approx(0.03573, abs=1e-5))
    assert cedar["cells"][0]["separated"] is False
    assert [(row["wins"], row["losses"], row["ties"]) for row in (alder, cedar)] == [(1, 1, 0), (1, 0, 1)]
    assert (birch["is_baseline"], birch["wins"], birch["cells"][0]["delta"]) == (True, None, None)
    assert "2 of the differences" in said(found, "untested")


def test_a_difference_takes_both_figures_from_a_source_that_reports_both(api):
    wide = [(name, score, {}, by("Lab A")) for name, score in (("alder", 60), ("cedar", 1), ("dogwood", 2))]
    board(api, "Quiz", *wide, ("alder", 50, {}, by("Lab B")), ("birch", 55, {}, by("Lab B")))
    found = table(api, "quiz", baseline="birch")
    alder = found["rows"][0]
    assert (alder["cells"][0]["value"], alder["cells"][0]["delta"], alder["losses"]) == (60, -5, 1)
    assert alder["cells"][0]["shared_source"] == {"source": "Lab B", "value": 50, "baseline": 55}
    assert "alder on Quiz" in said(found, "shared_source")


def test_a_baseline_with_several_checkpoints_must_be_narrowed_to_one(api):
    board(api, "Quiz", ("alder", 1, {"checkpoint": "early"}), ("alder", 4, {"checkpoint": "late"}))
    refused(api.get("/table", params={"column": "quiz", "baseline": "alder"}), 422, "2 rows", "'checkpoint:early'")
    found = table(api, "quiz", baseline="alder", baseline_where="checkpoint:Early")
    assert (found["baseline_label"], found["rows"][0]["cells"][0]["delta"]) == ("alder (early)", 3)


def test_a_prefix_adds_every_benchmark_that_starts_with_it(api):
    for name in ("quiz_10", "quiz_2", "Quizzical", "Pop quiz"):
        board(api, name, ("alder", 1))
    board(api, "quiz_other", ("alder", 1), metric={"name": "Time"})
    board(api, "Quiz art", ("alder", 1), task="Recall")
    api.benchmark("quiz_empty")
    found = table(api, "Quiz_*:score")
    assert [column["benchmark"] for column in found["columns"]] == ["quiz-2", "quiz-10", "recall-on-quiz-art"]
    assert "quiz_other" in said(found, "lacks_metric")
    assert len(table(api, "quiz*")["columns"]) == 5
    refused(api.get("/table", params={"column": "%*"}), 404, "starts with '%'")


def test_names_may_hold_colons_and_unknown_ones_get_the_nearest(api):
    board(api, "Quiz: hard", ("alder", 1), metric={"name": "score:mean@1"})
    for column in ("Quiz: hard", "quiz: hard:score:mean@1", "quiz-hard:SCORE:MEAN@1"):
        assert figures(table(api, column, sort=column)) == [("alder", 1)]
    refused(api.get("/table", params={"column": "quiz-hrd"}), 404, "Quiz: hard")
    refused(api.get("/table", params={"column": "quiz-hard:nope"}), 404, "'score:mean@1'")
    refused(api.get("/table", params={"method": "aldr"}), 404, "'alder'")
    refused(api.get("/table", params={"column": [f"q{n}" for n in range(201)]}), 422, "limit of 200")


def test_a_table_follows_every_write(api):
    ids = two_quizzes(api)
    assert figures(table(api, "quiz"))[0] == ("cedar", 80)
    ok(api.patch(f"/results/{ids[2]}", json={"values": {"Score": 81}, "reason": "A typo."}))
    ok(api.patch("/methods/cedar", json={"name": "Cedar 2"}))
    assert figures(table(api, "quiz"))[0] == ("Cedar 2", 81)


def test_the_number_of_queries_does_not_grow_with_the_table(api):
    names = [f"Quiz {n}" for n in range(20)]
    spread = {"Score": {"stderr": 1}}
    results = [
        body(f"model {m}", m, benchmark=slug, uncertainty=spread)
        for slug in map(api.benchmark, names)
        for m in range(50)
    ]
    ok(api.post("/results/batch", json={"results": results}))

    def queries(columns, methods):
        statements = []

        def count(*event):
            statements.append(event[2])

        sa.event.listen(sa.Engine, "before_cursor_execute", count)
        try:
            rows = [f"Model {m}" for m in range(methods)]
            found = table(api, *names[:columns], method=rows, baseline="model 0", average=True)
        finally:
            sa.event.remove(sa.Engine, "before_cursor_execute", count)
        assert [len(row["cells"]) for row in found["rows"]] == [columns] * methods
        return len(statements)

    assert queries(20, 50) == queries(2, 2) <= 16


@needs_samples
def test_pythia_averages_at_its_last_checkpoint(api):
    for size in ("70m", "160m", "410m"):
        for step in (1000, 143000):
            ok(api.upload((SAMPLES / "pythia" / f"{size}_step{step}.json").read_bytes(), f"{size}_step{step}.json"))
    last = {"where": "model revision:step143000", "average": True}
    found = table(api, "piqa:acc", "arc_easy:acc", "sciq:acc", "winogrande:acc", **last)
    assert [(row["method"].rpartition("-")[2], round(row["average"], 4)) for row in found["rows"]] == [
        ("410m", 0.6341),
        ("160m", 0.5837),
        ("70m", 0.5244),
    ]
    assert len(table(api, "hendrycksTest-*:acc", **last)["columns"]) == 57


@needs_samples
def test_two_reports_figures_for_one_model_are_never_averaged(api):
    for name, evaluator in (("deepseek-v3.md", "DeepSeek"), ("kimi-k2.md", "Moonshot")):
        ok(api.upload((SAMPLES / "reports" / name).read_bytes(), name, evaluator=evaluator))
    beside_kimi = table(api, "gsm8k:EM", method=["Qwen2.5 72B", "Kimi K2 Base"])
    beside_deepseek = table(api, "gsm8k:EM", method=["Qwen2.5 72B", "DeepSeek-V2"])
    assert [value for _, value in figures(beside_kimi) + figures(beside_deepseek)] == [90.4, 92.1, 88.3, 81.6]
    assert "from Moonshot" in said(beside_deepseek, "passed_over")
