"""From the scores of responses to the figures of a run. Nothing here is clipped; `clipped` does that to a mean."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import fsum, sqrt
from typing import NamedTuple


class Scored(NamedTuple):
    example: str
    repeat: int
    value: float


@dataclass(frozen=True, slots=True)
class Estimate:
    value: float
    # Over examples. One example gives none.
    stderr: float | None
    examples: int


def mean(values: Sequence[float]) -> float:
    return fsum(values) / len(values)


def deviation(values: Sequence[float]) -> float | None:
    """The sample deviation."""
    if len(values) < 2:
        return None
    if min(values) == max(values):
        return 0.0
    centre = mean(values)
    return sqrt(fsum([(value - centre) ** 2 for value in values]) / (len(values) - 1))


def estimate(scores: Sequence[Scored]) -> Estimate:
    """The mean over examples. Each example's repeats are averaged first, so it weighs the same however many it has."""
    return estimate_from_means([mean(values) for values in _by_example(scores).values()])


def estimate_from_means(means: Sequence[float]) -> Estimate:
    return Estimate(mean(means), _standard_error(means), len(means))


def repeat_means(scores: Iterable[Scored], examples: int) -> dict[int, float]:
    """The score of each repeat that covers all the examples."""
    repeats: dict[int, list[float]] = {}
    for score in scores:
        repeats.setdefault(score.repeat, []).append(score.value)
    return {repeat: mean(values) for repeat, values in sorted(repeats.items()) if len(values) == examples}


def worst_at_k(scores: Iterable[Scored], repeats: int) -> dict[int, float]:
    """For each k, the expected lowest of k repeats of an example, over the examples that have all their repeats."""
    ordered = [sorted(values) for values in _by_example(scores).values() if len(values) == repeats]
    # The mean of the examples' lowest scores, of their second lowest, and so on.
    places = [mean(place) for place in zip(*ordered, strict=True)]
    return {k: _expected_lowest(places, k) for k in range(1, len(places) + 1)}


def _by_example(scores: Iterable[Scored]) -> dict[str, list[float]]:
    examples: dict[str, list[float]] = {}
    for score in scores:
        examples.setdefault(score.example, []).append(score.value)
    return examples


def clipped(value: float) -> float:
    """A rubric's scores may lie outside 0 to 1, and their mean may not."""
    return min(max(0.0, value), 1.0)


def _standard_error(values: Sequence[float]) -> float | None:
    return None if (sd := deviation(values)) is None else sd / sqrt(len(values))


def _expected_lowest(ascending: Sequence[float], k: int) -> float:
    """Of n values, the one at place i is the lowest in C(n - 1 - i, k - 1) of the C(n, k) subsets."""
    n = len(ascending)
    shares = [k / n]
    for place in range(n - k):
        shares.append(shares[-1] * (n - place - k) / (n - place - 1))
    return fsum(share * value for share, value in zip(shares, ascending, strict=False))
