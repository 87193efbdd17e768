"""Real tables. Each expected value is read from the file by eye."""

from collections import Counter
from functools import cache

import pytest

from app.domain.settings import Rules
from tests.importers.reading import groups_of, read
from tests.importers.tables.tables import spreads
from tests.samples import SAMPLES, needs_samples

pytestmark = needs_samples

ONE = {"benchmark": "Sample"}
EACH = {"columns_are": "benchmarks", "metric": "Accuracy"}
# The options that a file needs, and how many results and skipped things it gives.
FILES = {
    "aider_polyglot_leaderboard.yml": (ONE, 69, 0),
    "alpaca_eval2_claude_3_opus_ranking.csv": (ONE, 6, 0),
    "alpaca_eval2_weighted_gpt4_turbo.csv": (ONE, 223, 0),
    "embedders_main_results.tex": (ONE, 20, 0),
    "epoch_benchmarks_runs.csv": ({}, 541, 0),
    "epoch_gpqa_diamond.csv": (ONE, 152, 0),
    "ito_imagenet_all_results.csv": (ONE, 422, 1),
    "ito_sota_nlp.csv": ({}, 3756, 0),
    "lm_eval_llama-7B_README.md": ({"method": "llama-7B"}, 302, 0),
    "nlp_progress_relationship_extraction.md": ({"column": ["heading=benchmark"]}, 45, 6),
    "openclip_results.csv": (ONE, 121, 0),
    "simple_evals_README.md": (EACH, 214, 0),
    "vectara_hallucination_README.md": (ONE, 96, 1),
}


@cache
def sample(start):
    (name,) = (name for name in FILES if name.startswith(start))
    return read(SAMPLES / "tables" / name, **FILES[name][0])


def result(start, method, benchmark="sample"):
    return next(r for r in sample(start).results if (r.method, r.benchmark) == (method, benchmark))


@pytest.mark.parametrize("name", FILES)
def test_every_table_is_read_into_useful_groups(name):
    found = sample(name)
    assert (len(found.results), len(found.skipped)) == FILES[name][1:]
    groups = groups_of(found)
    assert all(len({Rules().read(r.config).get("shots") for r in group}) == 1 for group in groups)
    # Where a benchmark has one method, nothing could keep it company.
    methods = Counter(benchmark for benchmark, _ in {(r.benchmark, r.method) for r in found.results})
    alone = [group for group in groups if len(group) == 1 and methods[group[0].benchmark] > 1]
    assert len(alone) < len(found.results) / 10


@pytest.mark.parametrize(
    ("start", "method", "benchmark", "metric", "value"),
    [
        ("aider", "Gemini 2.0 Pro exp-02-05", "sample", "pass_rate_2", 35.6),
        ("alpaca_eval2_c", "gpt4_0314", "sample", "win_rate", 15.217391304347828),
        ("embedders", "Gemini 3.1 Pro", "sample", "Overall (37)", 77.6),
        ("embedders", "Jina-v5-S", "sample", "Params", 596e6),
        ("embedders", "Octen-8B", "sample", "Cost", 0.11),
        ("epoch_b", "gpt-5.1_medium", "gpqa-diamond", "Best score (across scorers)", 0.85),
        ("epoch_g", "gemini-3.1-pro-preview", "sample", "mean_score", 0.941),
        ("ito_i", "ResNeSt-200", "sample", "Top 1 Accuracy", 83.9),
        ("ito_s", "RoBERTa-wwm-ext-large", "biomedical-relation-extraction-on-cmeie", "Micro F1", 55.9),
        ("lm_eval", "llama-7B", "bigbench-geometric-shapes", "exact_str_match", 0),
        ("nlp", "LUKE (Yamada et al., 2020)", "tacred", "F1", 72.7),
        ("openclip", "ViT-H-14-378-quickgelu", "sample", "ImageNet 1k", 0.8437),
        ("simple", "o1-mini", "simpleqa", "Accuracy", 7.6),
        ("simple", "o3-high", "drop", "F1", 89.8),
        ("vectara", "antgroup/finix_s1_32b", "sample", "Hallucination Rate", 1.8),
    ],
)
def test_right_values(start, method, benchmark, metric, value):
    assert result(start, method, benchmark).values[metric] == value


def test_standard_errors_go_to_their_metrics():
    assert spreads(result("alpaca_eval2_w", "NullModel")) == {
        "win_rate": {"stderr": 0.9090102449662572, "examples": 805},
        "discrete_win_rate": {"examples": 805},
        "length_controlled_winrate": {"stderr": 0.14180005113427935, "examples": 805},
    }
    assert spreads(result("epoch_g", "gemini-3.1-pro-preview")) == {"mean_score": {"stderr": 0.017}}
    assert spreads(result("lm_eval", "llama-7B", "anli-r1")) == {"acc": {"stderr": 1.51}}


def test_shots_come_from_headings_and_headers():
    assert {r.config["shots"] for r in sample("lm_eval").results if r.benchmark == "math-algebra"} == {0, 5}
    assert result("simple", "o3-high", "drop").config["shots"] == 3
    assert "shots" not in result("simple", "o3-high", "mmlu").config
