"""Invented tables with the faults of real ones, each imported as a user would and looked at on its board."""

from pathlib import Path

import pytest

from tests.client import codes, ok, standings
from tests.importers.reading import read
from tests.importers.tables.tables import configs, places, table, values

CASES = Path(__file__).parent / "cases"
BY_BENCHMARK = {"columns_are": "benchmarks", "metric": "Score"}


def send(api, name, **options):
    return ok(api.upload((CASES / name).read_bytes(), name, **options))


@pytest.mark.parametrize("imports", [[{}], [{"table": 1}, {"table": 2}]], ids=["together", "one by one"])
def test_two_suites_with_one_column_name_are_apart(api, imports):
    for options in imports:
        send(api, "two_suites.md", **BY_BENCHMARK, **options)
    assert standings(api.board("retrieval")) == [
        [(1, "Alder", 61), (2, "Birch", 58)],
        [(1, "Cedar", 59.5), (2, "Alder", 55)],
    ]


def test_a_score_on_fewer_examples_gets_a_caveat(api):
    send(api, "partial_total.md", benchmark="Quiz")
    assert "unequal_examples" in codes(api.board("quiz")["caveats"])


@pytest.mark.parametrize(
    ("name", "ranking", "skipped"),
    [
        ("delta_row.md", [(1, "Birch", 10.9), (2, "Alder", 12.4)], ["line 5", "line 6"]),
        ("failed_run.csv", [(1, "alder", 0.3)], ["line 3"]),
        ("start_time.csv", [(1, "birch", 0.84), (2, "alder", 0.81)], []),
    ],
)
def test_the_right_method_wins(api, name, ranking, skipped):
    report = send(api, name, benchmark="Quiz")
    assert (standings(api.board("quiz")), [one["where"] for one in report["skipped"]]) == ([ranking], skipped)


@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [
        ("sup_header.md", {"columns_are": "methods"}, [("quiz", "Alder 7B", {"Acc": 61.2}, {})]),
        ("shots_in_metric.md", {"columns_are": "methods"}, [("quiz", "Alder", {"F1": 61.2}, {"shots": 3})]),
        (
            "rating_brackets.md",
            {"columns_are": "methods"},
            [("duel", "Alder", {"Rating": 1210, "Percentile": 41}, {}), ("patches", "Alder", {"Resolved": 20}, {})],
        ),
        (
            "rouge_sub.tex",
            {"columns_are": "benchmarks"},
            [
                ("digest", "Alder", {"R1": 41, "T_infer s": 0.4}, {}),
                ("quiz", "Alder", {"F1": 70.1, "T_infer s": 0.4}, {}),
            ],
        ),
        ("layers.csv", BY_BENCHMARK, [("quiz", "Alder", {"Score": 61, "Layers": 12, "Embedding Dimension": 512}, {})]),
    ],
)
def test_names_are_read_without_what_stands_around_them(name, options, expected):
    results = read(CASES / name, **options).results
    assert [(r.benchmark, r.method, r.values, r.config) for r in results if "Birch" not in r.method] == expected


def test_an_mlflow_export_names_its_runs_metrics_and_settings():
    found = table(CASES / "mlflow_search_runs.csv")
    assert values(found) == [("alder", {"val_auc": 0.71}), ("birch", {"val_auc": 0.93})]
    assert [config["max_depth"] for config in configs(found)] == [2, 4]


def test_a_start_time_is_the_date():
    assert [result.date for result in table(CASES / "start_time.csv").results] == ["2026-03-14", "2026-03-15"]


def test_icons_and_their_links_are_no_part_of_a_name():
    page = "| Model | Acc |\n|-|-|\n| Alder [🤗](https://a.example) | 1.5 |\n| ![logo](b.png) Birch ⭐ | 2.5 |\n"
    assert values(table(page)) == [("Alder", {"Acc": 1.5}), ("Birch", {"Acc": 2.5})]


def test_a_blank_name_in_an_export_is_not_the_one_above():
    found = table("Model,Format,Acc,id\nAlder,diff,1.5,r1\n,whole,2.5,r2\n")
    assert (values(found), places(found)) == ([("Alder", {"Acc": 1.5})], ["line 3"])
    found = table("Model version,Agent,Acc\nalder-7b,Scout,1.5\n,Ranger,2.5\n")
    assert configs(found) == [{"Model version": "alder-7b"}, {}]


def test_a_column_of_links_is_a_note_only_on_its_own_results(api):
    ok(api.upload("Model,Retriever,Acc\nA,https://a.example/r,3\n", "links.csv", benchmark="Quiz"))
    ok(api.upload("Model,Retriever,Acc\nB,BM25,2\nC,oracle passages,1\n", "names.csv", benchmark="Quiz"))
    assert sorted(standings(api.board("quiz"))) == [[(1, "A", 3)], [(1, "B", 2)], [(1, "C", 1)]]
    assert ok(api.get("/benchmarks/quiz"))["roles"] == {}


def test_a_budget_is_a_setting_whatever_its_cells_hold(api):
    first = "Model,Budget,Acc\nA,10,61\nB,20,62\n"
    ok(api.upload(first, benchmark="Quiz"))
    report = ok(api.upload(first + "C,low,63\nD,high,64\nE,max,65\n", benchmark="Quiz"))
    assert (report["created"], report["unchanged"], len(api.board("quiz")["groups"])) == (3, 2, 5)


def test_a_difference_is_no_method_however_it_is_marked():
    differences, methods = ["Absolute Δ", "↑ Improvement", "Gain over Alder", "Rel. change (%)"], ["GAIN", "Delta-LoRA"]
    found = table("Model,BLEU\n" + "".join(f"{name},1.5\n" for name in differences + methods))
    assert [result.method for result in found.results] == methods


def test_a_row_of_units_does_not_repeat_a_headers_unit():
    assert values(table("Model,Latency (ms),Memory\n,ms,GB\nA,1.5,2.5\n")) == [
        ("A", {"Latency (ms)": 1.5, "Memory GB": 2.5})
    ]
