"""Two results compared example by example (Miller, arXiv 2411.00640).

NumPy and SciPy are slow to import, so modules that every command loads import this one only when they have scores.
"""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import betainc

from app.domain.analysis.student import critical_95, two_sided_p
from app.domain.runs.example_scores import ExampleScores

Floats = NDArray[np.float64]
Places = NDArray[np.intp]

# Scores closer than this differ only by floating-point rounding.
ROUNDING = 1e-12
# A test on the shared examples speaks for two figures only if those are nearly all of each one's examples.
LEAST_SHARE = 0.9


@dataclass(frozen=True, slots=True)
class PairedT:
    """The mean of a - b, with its 95% interval."""

    delta: float
    stderr: float
    low: float
    high: float
    p: float


@dataclass(frozen=True, slots=True)
class Pairing:
    """The examples that two results share, with each one's mean score on them."""

    # The examples' places in the first result's ids.
    places: Places
    a: Floats
    b: Floats
    # How many examples the larger of the two results has.
    most: int

    @property
    def examples(self) -> int:
        return len(self.places)

    @property
    def shares_enough_examples(self) -> bool:
        return self.examples >= max(2, LEAST_SHARE * self.most)

    @property
    def higher(self) -> int:
        """On how many examples the first scores higher."""
        return int(np.count_nonzero(self.a - self.b > ROUNDING))

    @property
    def lower(self) -> int:
        return int(np.count_nonzero(self.b - self.a > ROUNDING))

    def differing(self) -> list[tuple[int, float, float]]:
        """The place and the two scores of each example on which they differ."""
        differs = np.abs(self.a - self.b) > ROUNDING
        return list(zip(*(column[differs].tolist() for column in (self.places, self.a, self.b)), strict=True))

    def exact_p(self) -> float | None:
        """The sign test on the examples where the two differ. None unless every shared score is 0 or 1."""
        if not self.examples or not (is_binary(self.a).all() and is_binary(self.b).all()):
            return None
        return float(sign_test_p(self.higher, self.lower))

    def t_test(self) -> PairedT | None:
        """Student's paired test. It needs two examples."""
        if self.examples < 2:
            return None
        differences, freedom = self.a - self.b, self.examples - 1
        delta, stderr = float(differences.mean()), float(differences.std(ddof=1)) / sqrt(self.examples)
        if stderr <= ROUNDING:
            # Equal differences leave t undefined, so this is the sign test.
            return PairedT(delta, 0.0, delta, delta, 0.5**freedom if abs(delta) > ROUNDING else 1.0)
        reach = critical_95(freedom) * stderr
        return PairedT(delta, stderr, delta - reach, delta + reach, two_sided_p(delta / stderr, freedom))


def pair_up(a: ExampleScores, b: ExampleScores) -> Pairing:
    """Pairs two results whose repeats are averaged. An example's id must agree, and its hash where both have one."""
    first, second = np.asarray(a.scores, np.float64), np.asarray(b.scores, np.float64)
    ours, theirs = _shared_places(a, b)
    scored = ~np.isnan(first[ours]) & ~np.isnan(second[theirs])
    most = max(int(np.count_nonzero(~np.isnan(scores))) for scores in (first, second))
    return Pairing(ours[scored], first[ours[scored]], second[theirs[scored]], most)


def _shared_places(a: ExampleScores, b: ExampleScores) -> tuple[Places, Places]:
    hashed = bool(a.question_hashes and b.question_hashes)
    if _equal(a.ids, b.ids) and (not hashed or _equal(a.question_hashes, b.question_hashes)):
        return (every := np.arange(len(a.ids))), every
    in_b = {id: place for place, id in enumerate(b.ids)}
    shared = [(place, in_b[id]) for place, id in enumerate(a.ids) if id in in_b]
    if hashed:
        ours, theirs = a.question_hashes, b.question_hashes
        shared = [(i, j) for i, j in shared if ours[i] == theirs[j] or not ours[i] or not theirs[j]]
    places = np.array(shared, np.intp).reshape(-1, 2)
    return places[:, 0], places[:, 1]


def _equal(a: Sequence[str], b: Sequence[str]) -> bool:
    return a is b or a == b


def is_binary(scores: Floats) -> NDArray[np.bool_]:
    return np.asarray((scores == 0) | (scores == 1))


def sign_test_p(wins: Any, losses: Any) -> Any:
    """The exact two-sided chance of a split this uneven between equals, for two counts or two arrays of them."""
    fewer, more = np.minimum(wins, losses), np.maximum(wins, losses)
    tail = betainc(np.maximum(more, 1), fewer + 1, 0.5)
    return np.where(more - fewer <= 1, 1.0, np.maximum(2 * tail, sys.float_info.min))
