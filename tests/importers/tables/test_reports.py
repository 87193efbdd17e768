"""Model reports: benchmarks down the side, models across the top, and several tables in a file."""

from functools import cache

import pytest

from tests.client import codes, ok, standings
from tests.importers.reading import read
from tests.importers.tables.tables import configs, refusal
from tests.samples import SAMPLES, needs_samples


def page(*sections):
    """A Markdown page from headings and tables, each table as rows with commas between the cells."""
    text = ""
    for heading, (header, *rows) in sections:
        lines = [header, ",".join("-" * len(header.split(","))), *rows]
        text += f"## {heading}\n\n" + "".join(f"| {line.replace(',', ' | ')} |\n" for line in lines) + "\n"
    return text


def rows(found):
    return [(result.benchmark, result.method, result.values, result.config) for result in found.results]


BASE_AND_CHAT = page(
    ("Base models", ["Benchmark,Metric,Alder,Birch", "Quiz,Acc,61.0,58.0"]),
    ("Chat models", ["Benchmark,Metric,Alder,Cedar", "Quiz,Acc,70.0,66.0"]),
)


@pytest.mark.parametrize("corner", ["Benchmark", "Dataset", "Task"])
def test_methods_are_the_columns_beside_benchmarks(corner):
    found = read(page(("Results", [f"{corner},Alder", "MMLU (CoT),61.5", "GSM8K (8-shot CoT),40.5"])), metric="Acc")
    assert rows(found) == [
        ("mmlu", "Alder", {"Acc": 61.5}, {"prompting": "CoT"}),
        ("gsm8k", "Alder", {"Acc": 40.5}, {"shots": 8, "prompting": "CoT"}),
    ]


def test_metrics_beside_benchmarks_are_not_taken_for_methods():
    found = read("Dataset,Accuracy,F1\nQuiz,61.5,58.5\n")
    assert (found.results, "--method NAME" in found.skipped[0].reason) == ([], True)


def test_well_known_benchmarks_are_the_columns_under_their_categories():
    latex = r"""\begin{tabular}{lccc} & \multicolumn{2}{c}{Knowledge} & Translated \\
        Model & MMLU & Trivia & GSM8K \\ & 5-shot & 0-shot & 8-shot \\ Alder & 61.5 & 50.5 & 40.5 \\ \end{tabular}"""
    assert [(slug, config) for slug, _, _, config in rows(read(latex))] == [
        ("mmlu", {"shots": 5}),
        ("trivia", {"shots": 0}),
        ("translated-gsm8k", {"shots": 8}),
    ]


def test_a_table_that_cannot_be_read_is_skipped_with_the_option_that_reads_it():
    text = page(
        ("Downloads", ["Model,Parameters,Context length", "Alder,7B,8K"]),
        ("Scores", ["Benchmark,Alder", "Quiz,61.5"]),
        ("Chats", ["Model,Banter,Wit", "Alder,8.5,7.5"]),
    )
    found = read(text)
    reasons = {skipped.where: skipped.reason for skipped in found.skipped}
    assert rows(found) == [("quiz", "Alder", {"Value": 61.5}, {})]
    assert "no scores" in reasons["table 1, Downloads (line 3)"]
    assert all(option in reasons["table 3, Chats (line 15)"] for option in ("--columns-are benchmarks", "--table 3"))
    assert [slug for slug, *_ in rows(read(text, table=["3"], columns_are="benchmarks"))] == ["banter", "wit"]


def test_only_a_board_with_two_figures_for_one_method_keeps_its_tables_apart():
    text = page(
        ("Short", ["Benchmark,Alder,Birch", "Quiz,61.0,58.0", "Sums,5.5,4.5"]),
        ("Long", ["Benchmark,Alder,Cedar", "Quiz,55.0,59.0", "Sums,5.5,6.5"]),
    )
    found = {(slug, method, config.get("heading")) for slug, method, _, config in rows(read(text))}
    assert {(method, heading) for slug, method, heading in found if slug == "quiz"} == {
        ("Alder", "Short"), ("Birch", "Short"), ("Alder", "Long"), ("Cedar", "Long"),
    }  # fmt: skip
    assert {heading for slug, _, heading in found if slug == "sums"} == {None}


def test_a_name_that_covers_a_base_and_a_chat_model_is_two_contestants_of_one_group(api):
    report = ok(api.upload(BASE_AND_CHAT))
    [warning] = [one for one in report["warnings"] if one["code"] == "name_covers_two_models"]
    assert "--table 1 --rename Alder=Alder-Base" in warning["message"]
    board = api.board("quiz")
    assert standings(board) == [[(1, "Alder", 70), (2, "Cedar", 66), (3, "Alder", 61), (4, "Birch", 58)]]
    assert [row["config"].get("model variant") for row in board["groups"][0]["results"]] == ["chat", None, "base", None]


def test_the_offered_renaming_leaves_two_plain_names(api):
    reports = [
        ok(api.upload(BASE_AND_CHAT, table=1, rename="Alder=Alder-Base")),
        ok(api.upload(BASE_AND_CHAT, table=2, rename="Aldre=Alder-Chat")),
    ]
    assert standings(api.board("quiz")) == [
        [(1, "Alder", 70), (2, "Cedar", 66), (3, "Alder-Base", 61), (4, "Birch", 58)]
    ]
    assert ["rename_unused" in codes(report["warnings"]) for report in reports] == [False, True]
    assert configs(read(BASE_AND_CHAT, table=["1"], rename=["Alder=Alder-Base"])) == [{}, {}]


def test_a_name_may_hold_an_equals_sign():
    found = read("Model,Acc\nkNN (k=5),1.5\n", benchmark="Quiz", rename=["kNN (k=5)=5-NN (k=5)"])
    assert [result.method for result in found.results] == ["5-NN (k=5)"]
    with pytest.raises(ValueError, match="OLD=NEW"):
        read("", rename=["Alder"])


def test_inserting_a_row_moves_the_locators_below_it_and_doubles_nothing(api):
    def locators():
        return {result["benchmark"]: result["locator"] for result in ok(api.get("/results"))["items"]}

    ok(api.upload(page(("Scores", ["Benchmark,Alder", "Quiz,61.5"])), "report.md"))
    assert locators() == {"quiz": "Scores, line 5"}
    ok(api.upload(page(("Scores", ["Benchmark,Alder", "Sums,7.5", "Quiz,61.5"])), "report.md"))
    assert (locators(), ok(api.get("/results"))["page"]["total"]) == (
        {"sums": "Scores, line 5", "quiz": "Scores, line 6"},
        2,
    )


def test_a_value_keeps_its_cell_and_how_precisely_it_was_written():
    [record] = read(page(("Scores", ["Benchmark,Alder", "Quiz,85.0"]))).records
    assert [(measure.where, measure.decimals) for measure in record.measures.values()] == [
        ("line 5, column 'Alder'", 1)
    ]


@pytest.mark.parametrize("text", ["Model,Acc\n", "| Benchmark | Alder |\n|-|-|\n"])
def test_a_header_without_rows_is_told_so(text):
    assert "a header but no rows" in refusal(text).detail


@cache
def report(name):
    return rows(read(SAMPLES / "reports" / f"{name}.md"))


@needs_samples
@pytest.mark.parametrize(
    ("name", "benchmark", "method", "values", "settings"),
    [
        ("deepseek-v3", "mmlu", "Qwen2.5 72B", {"Acc.": 85.0}, {"# Shots": 5}),
        ("deepseek-v3", "drop", "DeepSeek V3", {"F1": 91.6}, {"shots": 3, "model variant": "chat"}),
        ("deepseek-v3", "arena-hard", "DeepSeek-V3", {"Value": 85.5}, {"model variant": "chat"}),
        ("kimi-k2", "mmlu", "Qwen2.5-72B", {"EM": 86.1}, {"Shot": 5}),
        ("llama-3.1", "mmlu", "Llama 3.1 8B Instruct", {"macro_avg/acc": 73.0}, {"# Shots": 0, "prompting": "CoT"}),
    ],
)
def test_real_reports_are_read_with_no_option(name, benchmark, method, values, settings):
    found = [
        (read_values, {key: value for key, value in config.items() if key not in ("section", "Category")})
        for slug, read_method, read_values, config in report(name)
        if (slug, read_method) == (benchmark, method)
    ]
    assert (values, settings) in found


def test_well_known_benchmarks_down_the_side_need_no_header():
    found = read(page(("Scores", [",Setting,Alder", "MMLU,5-shot,61.5", "GSM8K,8-shot CoT,41.5"])), metric="Acc")
    assert rows(found) == [
        ("mmlu", "Alder", {"Acc": 61.5}, {"shots": 5}),
        ("gsm8k", "Alder", {"Acc": 41.5}, {"shots": 8, "prompting": "CoT"}),
    ]


def test_the_sizes_of_a_datasets_splits_are_no_scores():
    found = read(page(("Data", ["Dataset,Train,Test", "Quiz,900,100"]), ("Scores", ["Task,Alder", "Quiz,61.5"])))
    assert (len(found.results), "no scores" in found.skipped[0].reason) == (1, True)
