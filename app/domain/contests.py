"""Who beats whom, counted only inside groups."""

import statistics
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from app.domain.figures import exact
from app.domain.groups import Member


class Tally(NamedTuple):
    wins: int
    losses: int
    ties: int


def median(repeats: Sequence[Member], metric: str) -> float:
    return float(statistics.median(exact(member.entry.values[metric]) for member in repeats))


def mean(values: Sequence[float]) -> float | None:
    return float(sum(map(exact, values)) / len(values)) if values else None


def tally(deltas: Sequence[float], sign: int) -> Tally:
    """Without a direction nobody wins, and nobody ties either."""
    signed = [sign * delta for delta in deltas] if sign else []
    return Tally(sum(delta > 0 for delta in signed), sum(delta < 0 for delta in signed), signed.count(0))


def round_robin(values: Sequence[float], sign: int) -> list[Tally]:
    """How each value does against all the others."""
    if not sign:
        return [Tally(0, 0, 0)] * len(values)
    ordered = sorted(sign * value for value in values)
    spans = ((bisect_left(ordered, sign * value), bisect_right(ordered, sign * value)) for value in values)
    return [Tally(start, len(ordered) - end, end - start - 1) for start, end in spans]


def sign_test(wins: int, losses: int) -> float | None:
    """The exact two-sided chance of a split this uneven between equals. Ties are left out."""
    if not (count := wins + losses):
        return None
    ways, tail = 1, 0
    for fewer in range(min(wins, losses) + 1):
        tail += ways
        ways = ways * (count - fewer) // (fewer + 1)
    return min(1.0, 2 * tail / (1 << count))
