from itertools import combinations
from statistics import fmean
from typing import NamedTuple

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.domain.runs.agreement import macro_f1
from app.domain.runs.rubrics import rubric_score, tag_scores
from app.domain.runs.scores import Scored, clipped, estimate, repeat_means, worst_at_k


class Criterion(NamedTuple):
    points: float
    met: bool
    tags: tuple[str, ...] = ()


def table(*examples):
    """Each example is the list of its repeats' scores."""
    return [Scored(f"p{n}", r, value) for n, row in enumerate(examples) for r, value in enumerate(row, start=1)]


@pytest.mark.parametrize(
    ("criteria", "score"),
    [
        ([(6, True), (4, False), (-3, False)], 0.6),
        ([(6, True), (4, False), (-3, True)], 0.3),
        ([(2, False), (-9, True)], -4.5),
        ([(0, True), (-3, True)], None),
        ([], None),
    ],
)
def test_a_score_is_points_met_over_positive_points(criteria, score):
    assert rubric_score([Criterion(*criterion) for criterion in criteria]) == score


def test_a_theme_takes_the_whole_score_and_an_axis_its_own_criteria():
    criteria = [Criterion(6, True, ("a",)), Criterion(2, False, ("a", "b")), Criterion(-2, True, ("c",))]
    assert tag_scores(0.5, ["theme", "b"], criteria) == {"theme": 0.5, "a": 0.75, "b": 0}


def test_only_the_mean_is_clipped():
    assert estimate(table([1], [-0.5])).value == 0.25
    assert clipped(estimate(table([1], [-2])).value) == 0
    assert clipped(estimate(table([1.5], [1])).value) == 1


def test_an_example_weighs_the_same_however_many_repeats_it_has():
    assert estimate(table([1, 1, 1, 1], [0], [0])).value == 1 / 3


def test_repeats_are_averaged_before_the_standard_error():
    found = estimate(table([1, 0.5], [0.5, 0]))
    assert (found.stderr, found.examples) == (pytest.approx(0.25), 2)
    assert estimate(table([1, 0])).stderr is None


def test_a_repeat_has_a_score_once_it_covers_every_example():
    assert repeat_means(table([1, 0.5, 1], [0.5, 0]), examples=2) == {1: 0.75, 2: 0.25}


@given(st.lists(st.lists(st.floats(-1, 1), min_size=5, max_size=5), min_size=1, max_size=4))
def test_worst_at_k_is_the_mean_minimum_over_all_subsets(rows):
    by_hand = {k: fmean(fmean(map(min, combinations(row, k))) for row in rows) for k in range(1, 6)}
    assert worst_at_k(table(*rows), 5) == pytest.approx(by_hand, abs=1e-12)


def test_macro_f1_counts_each_person_and_not_a_majority():
    # 2 agree on met, 1 on not met, and 1 disagrees: the mean of 4/5 and 2/3.
    assert macro_f1([(True, [True, True, False]), (False, [False])]) == pytest.approx(11 / 15)
    assert macro_f1([(True, [False])]) == 0
    assert macro_f1([(True, [True, True])]) is None
