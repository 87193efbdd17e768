"""Expected values are worked by hand, or read from printed tables of t."""

import pytest

from app.domain.analysis.contests import mean, sign_test
from app.domain.analysis.pareto import undominated
from app.domain.analysis.separation import separate
from app.domain.analysis.student import critical_95, two_sided_p
from app.domain.runs.lengths import LengthAdjustment
from app.domain.terms import Direction
from app.domain.uncertainty import Spread, SpreadKind, interval_95, rank_ranges


@pytest.mark.parametrize(
    ("wins", "losses", "p"), [(4, 0, 2 / 16), (0, 4, 2 / 16), (8, 2, 2 * 56 / 1024), (3, 3, 1), (1, 0, 1), (0, 0, None)]
)
def test_the_sign_test_is_exact_and_two_sided(wins, losses, p):
    assert sign_test(wins, losses) == p


def test_the_sign_test_copes_with_thousands_of_groups():
    assert sign_test(2550, 2450) == pytest.approx(0.1615, abs=1e-3)  # z = 49.5 / sqrt(1250) = 1.40


def test_a_mean_is_taken_on_the_figures_as_written():
    assert mean([2, 2.6, 1.1, 2.6]) == 2.075


@pytest.mark.parametrize(
    ("freedom", "t"), [(1, 12.706), (2, 4.303), (5, 2.571), (15, 2.131), (30, 2.042), (None, 1.96)]
)
def test_critical_values_of_t(freedom, t):
    assert critical_95(freedom) == pytest.approx(t, abs=5e-4)
    assert two_sided_p(t, freedom) == pytest.approx(0.05, abs=1e-4)


@pytest.mark.parametrize("freedom", [None, 30])
def test_no_difference_is_impossible_by_chance(freedom):
    assert two_sided_p(100, freedom) == 1e-12


def test_a_deviation_over_runs_gives_an_interval_for_their_mean():
    assert interval_95(50, Spread(run_sd=4, runs=16), SpreadKind.RUN_SD) == pytest.approx((47.869, 52.131), abs=1e-3)


@pytest.mark.parametrize(
    "spread", [None, Spread(stderr=0), Spread(plus_minus=1), Spread(run_sd=1), Spread(low=1, high=2, level=0.9)]
)
def test_no_interval_is_made_up(spread):
    assert [interval_95(1.5, spread, kind) for kind in SpreadKind] == [None] * 3
    assert separate((1.5, spread), (9, spread)) is None


def test_only_an_interval_wholly_to_one_side_is_surely_ahead():
    intervals = [(8, 10), (6, 8), (5, 7), (1, 2)]
    assert rank_ranges(intervals, Direction.HIGHER) == [(1, 2), (1, 3), (2, 3), (4, 4)]
    assert rank_ranges(intervals, Direction.LOWER) == [(3, 4), (2, 4), (2, 3), (1, 1)]


def test_runs_are_compared_by_welchs_test():
    # Each mean has an error of 1, so t = 3 / sqrt(2) on 6 degrees of freedom, where 2.447 is needed.
    found = separate((13, Spread(run_sd=2, runs=4)), (10, Spread(run_sd=2, runs=4)))
    assert (found.test, found.separated) == ("welch_t", False)
    assert found.high == pytest.approx(3 + 2.447 * 2**0.5, abs=1e-3)


def test_reported_intervals_are_compared_by_overlap_without_a_p_value():
    found = separate((5, Spread(low=4, high=6, level=0.95)), (2, Spread(low=1, high=3, level=0.95)))
    assert (found.test, found.separated, found.p_value) == ("interval_overlap", True, None)


def test_the_length_adjustment_is_signed_and_stays_on_the_scale():
    rule = LengthAdjustment("score", "length", 2000, 1.47, 100)
    assert [rule.apply(*inputs) for inputs in [(70, 3000), (70, 1500), (1, 9000), (100, 0)]] == [67.06, 71.47, 0, 100]


def test_a_point_that_is_only_matched_on_one_count_is_dominated():
    assert undominated([(3, 1), (3, 0), (2, 2), (1, 2), (0, 5)]) == {(3, 1), (2, 2), (0, 5)}
