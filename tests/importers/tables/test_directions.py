"""Which way a leaderboard's columns rank, which of them its board opens on, and which take a unit."""

import pytest

from app.domain.directions import known_direction
from tests.client import ok, standings
from tests.importers.tables.tables import configs, table, values

NAMES = {
    "higher": "Percent correct|% Resolved|Unguided % Solved|Challenge score|Global average|Mean (Task)|R2|R²|Win %"
    "|Overall pass (%)|Average progress|Time horizon|Toxicity F1|Harmlessness score|16k token score",
    "lower": "TER|Average WER|Average (ms)|Brier score|Cost per task|Average rank",
    "neutral": "Total tasks|Avg steps|#Params (B)|Average standard error|Votes",
    "unknown": "Toxicity|Toxicity score|Risk score|Overall risk|Average toxicity|Attack success rate|Delusion score"
    "|SelfHarm score|% not solved|Accuracy drop|DeepSeek-R1|MNLI",
}


@pytest.mark.parametrize("direction", NAMES)
def test_a_name_gives_its_direction(direction):
    assert [name for name in NAMES[direction].split("|") if known_direction(name) != direction] == []


def declared(text, field, **options):
    return {metric.name: getattr(metric, field) for metric in table(text, **options).records[0].benchmark.metrics}


def test_a_board_opens_on_the_rate_and_not_on_the_counts_before_it(api):
    ok(api.upload("Model,Total tasks,Tasks solved,% Solved\nA,40,10,25\nB,40,20,50\n", benchmark="Quiz"))
    assert standings(api.board("quiz")) == [[(1, "B", 50), (2, "A", 25)]]


@pytest.mark.parametrize(("benchmark", "header"), [("RealToxicityPrompts", "Score"), ("Quiz", "Risk score")])
def test_a_harm_is_not_ranked_until_someone_says_which_way(api, benchmark, header):
    [slug] = ok(api.upload(f"Model,{header}\nA,0.1\nB,0.9\n", benchmark=benchmark))["benchmarks"]
    assert [rank for rank, _, _ in standings(api.board(slug))[0]] == [None, None]


def test_higher_for_every_score_passes_over_errors_and_harms():
    directions = declared("Model,MNLI,WER,Toxicity\nA,1.5,2.5,3.5\n", "direction", direction=["higher"])
    assert directions == {"MNLI": "higher", "WER": None, "Toxicity": None}


def test_percent_for_every_score_passes_over_what_is_no_share():
    units = declared("Model,Acc,bits_per_byte,Elo,Latency\nA,1.5,2.5,3.5,4.5\n", "unit", unit=["PERCENT"])
    assert units == {"Acc": "PERCENT", "bits_per_byte": None, "Elo": None, "Latency": None}


def test_a_cell_may_repeat_its_headers_unit_but_not_give_another():
    found = table("Model,Latency (ms)\nA,1204.5 ms\nB,1.5 s\n")
    assert (values(found), len(found.skipped)) == ([("A", {"Latency (ms)": 1204.5})], 1)


def test_a_setting_from_the_options_is_a_number_only_if_nothing_is_lost():
    [config] = configs(
        table("Model,Acc\nA,1\n", set=["a=0.0", "b=0.7", "c=1.10", "d=007", "temperature=0.70", "top_p=1.00"])
    )
    assert config == {"a": 0, "b": 0.7, "c": "1.10", "d": "007", "temperature": 0.7, "top_p": 1}


def test_who_made_a_model_and_when_it_was_run_do_not_split_a_board(api):
    header = "Model,Agent Org,Date of evaluation,Notes (details),Flagged,MoE,Acc\n"
    ok(api.upload(header + "A,X,2025-01-02,slow,no,no,1.5\nB,Y,2025-02-03,fast,yes,yes,2.5\n", benchmark="Quiz"))
    assert standings(api.board("quiz")) == [[(1, "B", 2.5), (2, "A", 1.5)]]
