"""A column is read by its header first, and only then by its cells."""

import pytest

from app.domain.directions import is_score, known_direction
from tests.importers.reading import groups_of, read
from tests.importers.tables.tables import configs, places, readings, refusal, spreads, table, values


@pytest.mark.parametrize(
    ("header", "cells", "reading"),
    [
        ("Shots", "0 5", "setting (measurement)"),
        ("num_fewshot", "0.0 5.0", "setting (measurement)"),
        ("temperature", "0 0.7", "setting (measurement)"),
        ("seed", "1 2", "setting (note)"),
        ("id", "17 18", "setting (note)"),
        ("Organization", "x y", "setting (note)"),
        ("Started at", "2026-01-02 2026-01-03", "setting (note)"),
        ("transcript", "https://a.org/1 https://a.org/2", "setting (note)"),
        ("mode", "verified community", "setting (note)"),
        ("mode", "thinking plain", "setting (condition)"),
        ("Model version", "a b", "setting (method)"),
        ("checkpoint", "100 200", "setting (method)"),
        ("pretrained", "yes no", "setting 'is pretrained' (condition)"),
        ("Backbone", "x y", "setting (condition)"),
        ("Precision", "fp16 int8", "setting (condition)"),
        ("Quantisation", "4-bit 8-bit", "setting (condition)"),
        ("use_retrieval", "0 1", "setting (condition)"),
        ("Rank", "4 8", "setting (condition)"),
        ("Params", "7B 350M", "metric 'Params'"),
        ("Few-shot", "61.5 70.2", "metric 'Few-shot'"),
        ("5-shot", "61 70", "metric '5-shot'"),
        ("eval_loss", "1 2", "metric 'eval_loss'"),
        ("Code", "61.5 70.2", "metric 'Code'"),
        ("Arithmetic", "OOM 70.2", "metric 'Arithmetic'"),
        ("Recall (%) ↑", "1 2", "metric 'Recall'"),
        ("Notes", "x y", "comment"),
        ("api_key", "x y", "left out"),
    ],
)
def test_a_column_is_read_by_its_header_first(header, cells, reading):
    one, other = cells.split()
    assert readings(table(f"Model,F1,{header}\nA,1,{one}\nB,2,{other}\n"))[header] == reading


@pytest.mark.parametrize(
    "header", ["method,dataset,metric,value", "MODEL,Benchmark,Metric,Score", "model_name,task,metricName,result"]
)
def test_usual_names_need_no_options(header):
    rows = ["A,Quiz,F1,0.5,2026-03,On quizzes", "B,Quiz,F1,0.25,,", "a,quiz,EM,0,2026-03,On quizzes"]
    found = read("\n".join([f"{header},date,paper", *rows]))
    assert values(found) == [("A", {"F1": 0.5, "EM": 0}), ("B", {"F1": 0.25})]
    assert [(r.benchmark, r.date, bool(r.paper_id)) for r in found.results] == [
        ("quiz", "2026-03", True),
        ("quiz", None, False),
    ]


def test_a_task_beside_a_dataset_is_the_task():
    assert read("task,dataset,model,F1\nTagging,News,A,1\n").results[0].benchmark == "tagging-on-news"


def test_a_metric_given_again_is_another_run_and_the_same_row_again_is_not():
    found = table("model,metric,value\nA,F1,1\nA,F1,2\nA,EM,3\nA,EM,4\nA,F1,1\n")
    assert values(found) == [("A", {"F1": 1, "EM": 3}), ("A", {"F1": 2, "EM": 4})]


def test_a_second_column_of_the_same_name_is_reported():
    found = table("model,F1,F1\nA,1,2\n")
    assert values(found) == [("A", {"F1": 1})]
    assert "given again, as 2.0" in found.skipped[0].reason


def test_a_long_table_states_unit_direction_and_interval():
    found = table("model,metric,value,unit,higher_is_better,low,high,n,layers\nA,Slips,5,%,false,4,6,200,12\n")
    metric = found.records[0].benchmark.metrics[0]
    assert (metric.unit, metric.direction) == ("PERCENT", "lower")
    assert spreads(found.results[0]) == {"Slips": {"low": 4, "high": 6, "examples": 200}}
    assert configs(found) == [{"layers": 12}]


@pytest.mark.parametrize(
    ("header", "cells", "expected"),
    [
        ("acc,F1,acc_stderr", "1,2,0.5", {"acc": {"stderr": 0.5}}),
        ("acc,SE,F1,SE", "1,0.5,2,0.25", {"acc": {"stderr": 0.5}, "F1": {"stderr": 0.25}}),
        ("acc,F1,params,stderr", "1,2,7B,0.5", {"acc": {"stderr": 0.5}}),
        ("acc,,Stderr", "1,±,0.5", {"acc": {"stderr": 0.5}}),
        ("acc,,", "1,±,0.5", {"acc": {"plus_minus": 0.5}}),
        ("acc,±", "1,0.5", {"acc": {"plus_minus": 0.5}}),
        ("acc", "1 ± 0.5", {"acc": {"plus_minus": 0.5}}),
        ("acc,std", "1,0.5", {"acc": {"plus_minus": 0.5}}),
        ("acc,std,seeds", "1,0.5,3", {"acc": {"run_sd": 0.5}}),
        ("acc,ci_low,ci_high", "1,0.5,2", {"acc": {"low": 0.5, "high": 2}}),
    ],
)
def test_uncertainty_keeps_its_kind_and_its_metric(header, cells, expected):
    assert spreads(table(f"model,{header}\nA,{cells}\n").results[0]) == expected


def test_source_columns_are_the_source_and_do_not_split_groups():
    found = table(
        "Model version,EM,Name,Shots,Source,Source link\n"
        "a-1,0.8,A,5,Lab one,https://one.org/a\n,0.7,B,5,Lab two,https://two.org/b\nc-1,0.6,,0,,\n"
    )
    assert [(r.method, r.evaluator, r.source_url) for r in found.results[:2]] == [
        ("a-1", "Lab one", "https://one.org/a"),
        ("B", "Lab two", "https://two.org/b"),
    ]
    assert sorted([r.method for r in group] for group in groups_of(found)) == [["a-1", "B"], ["c-1"]]


@pytest.mark.parametrize(
    ("text", "shots"),
    [
        ("model,shots,F1\nA,5-shot,1\n", 5),
        ("model,F1\nA,1 (5-shot)\n", 5),
        ("model,F1\nA (zero-shot),1\n", 0),
        ("model,F1\nOne-Shot Search,1\n", None),
        ("model,dataset,F1\nA,Quiz (5-shot),1\n", 5),
        ("model,F1\n5-shot,\nA,1\n", 5),
        ("5-shot results\nmodel,F1\nA,1\n", 5),
        ("5-shot results\nmodel,shots,F1\nA,0,1\n", 0),
        ("Zero-shot and few-shot results\nmodel,F1\nA,1\n", None),
        ("0/5-shot results\nmodel,F1\nA,1\n", None),
    ],
)
def test_shots_are_found_where_they_are_stated(text, shots):
    assert table(text).results[0].config.get("shots") == shots


def test_another_grader_or_subset_is_another_group():
    found = table("model,judge,split,F1\nA,j,test,1\nB,j,test,2\nC,k,test,3\nD,j,dev,4\n")
    assert sorted([r.method for r in group] for group in groups_of(found)) == [["A", "B"], ["C"], ["D"]]


def test_a_tick_is_the_same_as_true():
    assert sorted(map(len, groups_of(table("model,Extra data,F1\nA,✓,1\nB,TRUE,2\nC,✗,3\n")))) == [1, 2]


def test_a_column_per_benchmark():
    found = read('Model,Params,"Quiz (F1, 3-shot)",Sums,Avg.\nA,7B,1.5,2.5,2\n', columns_are="benchmarks", metric="EM")
    assert [(r.benchmark, r.values, r.config) for r in found.results] == [
        ("quiz", {"F1": 1.5, "Params": 7e9}, {"shots": 3}),
        ("sums", {"EM": 2.5, "Params": 7e9}, {}),
    ]
    assert places(found) == ["line 2, column 'Avg.'"]


def test_methods_as_columns():
    text = "Category,Benchmark,Shots,A,B\n,# Params,,7B,9B\nText,Quiz (EM),5,1,2\n,Sums,0,3,-\n"
    found = read(text, columns_are="methods")
    assert [(r.benchmark, r.method, r.values, r.config["Shots"]) for r in found.results] == [
        ("quiz", "A", {"EM": 1}, 5),
        ("quiz", "B", {"EM": 2}, 5),
        ("sums", "A", {"Value": 3}, 0),
    ]
    assert places(found) == ["line 2"]
    assert values(table(",A,B\nF1,1,2\nEM,3,4\n", columns_are="methods")) == [
        ("A", {"F1": 1, "EM": 3}),
        ("B", {"F1": 2, "EM": 4}),
    ]


def test_options_map_any_column():
    mapping = ["net=method", "#2=method", "on=benchmark", "depth=setting", "who=note", "junk=ignore", "err=stderr"]
    found = read("net,,on,depth,who,junk,hit,err\nA,big,Quiz,12,me,3,0.5,0.1\n", column=mapping)
    (result,) = found.results
    assert (result.benchmark, result.method, result.values) == ("quiz", "A big", {"hit": 0.5})
    assert (result.config, spreads(result)) == ({"depth": 12, "who": "me"}, {"hit": {"stderr": 0.1}})
    assert found.records[0].benchmark.roles == {"who": "note"}
    assert places(found) == ["line 1, column 'junk'"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"column": ["modle=method"]}, "No column is called 'modle'. There are 'model', 'F1'"),
        ({"table": ["2"]}, "No table is called '2'"),
        ({"method": "C"}, "--method would give one name"),
        ({"columns_are": "benchmarks"}, "--benchmark would give one name"),
    ],
)
def test_options_that_do_not_fit_are_refused(options, cause):
    assert cause in refusal("model,F1\nA,1\nB,2\n", **options).detail


def test_datasets_that_go_to_one_benchmark_stay_apart():
    assert len(groups_of(table("model,dataset,F1\nA,X,1\nB,X,2\nA,Y,3\n"))) == 2


def test_options_that_name_no_metric_leave_sizes_and_costs_alone():
    found = table("model,Quality,Cost,Params\nA,1,2,3\n", unit=["percent"], direction=["higher"])
    metrics = found.records[0].benchmark.metrics
    assert [(m.unit, m.direction) for m in metrics] == [("PERCENT", "higher"), (None, None), (None, None)]
    assert table("model,Latency\nA,1\n", unit=["time"]).results[0].units == {"Latency": "TIME"}


@pytest.mark.parametrize(
    ("header", "option", "directions"),
    [
        ("MMLU,WER", "higher", ["higher", None]),
        ("Score,accuracy", "lower", ["lower", None]),
        ("Survival time,Params", "higher", ["higher", None]),
    ],
)
def test_a_direction_that_names_no_metric_reverses_a_well_known_one_only_if_it_is_alone(header, option, directions):
    metrics = table(f"model,{header}\nA,1,2\n", direction=[option]).records[0].benchmark.metrics
    assert [metric.direction for metric in metrics] == directions


@pytest.mark.parametrize(
    ("name", "direction", "score"),
    [
        ("n_wins", "neutral", False),
        ("#Params (B)", "neutral", False),
        ("Training compute (FLOP)", "neutral", False),
        ("Cost", "lower", False),
        ("Word error rate", "lower", True),
        ("Score (%)", "higher", True),
        ("Score (RMSE)", "lower", True),
        ("n-gram overlap", "unknown", True),
    ],
)
def test_sizes_counts_and_expenses_are_not_scores(name, direction, score):
    assert (known_direction(name), is_score(name)) == (direction, score)


@pytest.mark.parametrize(
    ("header", "leading"), [("Params,Cost,Quality", "Quality"), ("Cost,Quality,F1", "F1"), ("Params,Size,Cost", "Cost")]
)
def test_a_new_board_opens_on_a_score_rather_than_a_size_or_a_cost(api, header, leading):
    api.upload(f"model,{header}\nA,1,2,3\n", benchmark="Quiz")
    assert api.board("quiz")["metric"]["name"] == leading
