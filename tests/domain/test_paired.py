"""Every test of a difference, against SciPy's."""

from itertools import combinations
from math import isnan, nan
from random import Random

import pytest
from scipy import stats

from app.domain.analysis import all_pairs as matrices
from app.domain.analysis.all_pairs import all_pairs
from app.domain.analysis.contests import sign_test
from app.domain.analysis.holm import holm
from app.domain.analysis.paired import pair_up, sign_test_p
from app.domain.analysis.separation import separate
from app.domain.runs.example_scores import ExampleScores, adds_up, aligned
from app.domain.uncertainty import Spread


def scores(*values, hashes=()):
    return ExampleScores([f"p{n}" for n in range(len(values))], values, hashes)


@pytest.mark.parametrize(("wins", "losses"), [(15, 13), (0, 6), (1, 0), (3, 3), (4, 3), (2550, 2450), (900, 10)])
def test_the_sign_test_is_the_binomial_test(wins, losses):
    expected = pytest.approx(stats.binomtest(wins, wins + losses).pvalue, rel=1e-9, abs=0)
    assert (float(sign_test_p(wins, losses)), sign_test(wins, losses)) == (expected, expected)


def test_the_paired_t_takes_only_shared_examples():
    a, b = [0.9, 0.4, 0.7, 0.65], [0.5, 0.45, 0.1, 0.6]
    found, expected = pair_up(scores(*a, nan, 1), scores(*b, 0.3)).t_test(), stats.ttest_rel(a, b)
    assert (found.p, found.low, found.high) == pytest.approx((expected.pvalue, *expected.confidence_interval()))
    assert pair_up(scores(1), scores(0, 1)).t_test() is None


def test_differences_that_never_vary_get_the_sign_test():
    assert pair_up(scores(0.1, 0.7), scores(0.1, 0.7)).t_test().p == 1
    # Two fair coins fall alike half the time, and three a quarter of it.
    assert pair_up(scores(1, 1), scores(0.5, 0.5)).t_test().p == 0.5
    assert pair_up(scores(0.3, 0.8, 0.2), scores(0.2, 0.7, 0.1)).t_test().p == 0.25


def test_an_example_pairs_only_if_its_hash_agrees_where_both_have_one():
    hashed = scores(1, 1, 1, hashes=["x", "y", "z"])
    assert pair_up(hashed, scores(0, 0, 0, hashes=["x", "other", ""])).places.tolist() == [0, 2]
    assert pair_up(hashed, scores(0, 0, 0)).examples == 3


def test_welchs_degrees_of_freedom_are_not_rounded():
    found = separate((13, Spread(run_sd=0.6, runs=2)), (10, Spread(run_sd=0.5, runs=2)))
    assert found.p_value == pytest.approx(stats.ttest_ind_from_stats(13, 0.6, 2, 10, 0.5, 2, equal_var=False).pvalue)
    assert found.separated


def test_holms_correction_steps_down_and_never_falls():
    assert holm([0.04, 0.01, 0.03, 0.005, 0.9]) == pytest.approx([0.09, 0.04, 0.09, 0.025, 0.9])
    assert holm([0.6, 0.7]) == [1, 1]


@pytest.mark.parametrize("seed", range(3))
def test_all_pairs_at_once_agree_with_scipy_pair_by_pair(seed, monkeypatch):
    monkeypatch.setattr(matrices, "_CELLS_AT_ONCE", 200)
    random, size = Random(seed), 60
    rows = [[float(random.random() < skill) for _ in range(size)] for skill in (0.2, 0.5, 0.55, 0.9)]
    rows += [[offset + random.random() for _ in range(size)] for offset in (0, 0.1, 1e7, 1e7)]
    hashes = [["q"] * size for _ in rows]
    rows[1][3] = rows[5][7] = nan
    rows[3][:20] = [nan] * 20
    hashes[0][5], hashes[2], hashes[4][6] = "changed", (), "changed"
    found = all_pairs([scores(*row, hashes=own) for row, own in zip(rows, hashes, strict=True)])
    for i, j in combinations(range(len(rows)), 2):
        alike = [n for n in range(size) if not (hashes[i] and hashes[j]) or hashes[i][n] == hashes[j][n]]
        a, b = zip(*((rows[i][n], rows[j][n]) for n in alike if not isnan(rows[i][n] + rows[j][n])), strict=True)
        if 3 in (i, j):
            expected = nan
        elif j < 4:
            wins, losses = (sum(x > y for x, y in zip(*sides, strict=True)) for sides in ((a, b), (b, a)))
            expected = stats.binomtest(wins, wins + losses).pvalue
        else:
            expected = max(1e-12, stats.ttest_rel(a, b).pvalue)
        assert [found.p[i, j], found.p[j, i]] == pytest.approx([expected] * 2, rel=1e-6, abs=0, nan_ok=True)
        assert found.examples[i, j] == len(a) or isnan(expected)
    assert (found.count, found.test) == (21, "mixed")


def test_all_pairs_stop_at_the_bound_on_memory(monkeypatch):
    monkeypatch.setattr(matrices, "MOST_CELLS", 9)
    assert all_pairs([scores(1, 0, 1)] * 5).count == 3


@pytest.mark.parametrize(
    ("mean", "figure", "fits"),
    [(2 / 3, 0.667, True), (2 / 3, 0.666, False), (2 / 3, 1, False), (0.54, 0.5, False), (77.44, 77, True)],
)
def test_a_mean_adds_up_at_the_figures_precision(mean, figure, fits):
    assert adds_up(mean, figure) is fits


def test_metrics_are_put_on_one_ordered_list_of_responses():
    first, second = aligned(
        [ExampleScores(["b", "a"], [1, 0], ["hb", "ha"]), ExampleScores(["b", "b"], [2, 3], (), [2, 1])]
    )
    assert list(second.responses())[1:] == [("b", 1, "hb", 3), ("b", 2, "hb", 2)]
    assert (first.means(), second.means()) == ([0, 1], [2.5])
