"""Intervals around a score, and the ranks that they leave open. Kinds of uncertainty are never mixed."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from app.domain.analysis.student import critical_95
from app.domain.terms import Direction


class SpreadKind(StrEnum):
    """What an interval is made from, in order of preference. An unlabelled `±` makes none."""

    STDERR = "stderr"
    INTERVAL = "interval"
    RUN_SD = "run_sd"


@dataclass(frozen=True, slots=True)
class Spread:
    stderr: float | None = None
    examples: int | None = None
    run_sd: float | None = None
    runs: int | None = None
    low: float | None = None
    high: float | None = None
    level: float | None = None
    plus_minus: float | None = None


Interval = tuple[float, float]


def interval_95(value: float, spread: Spread | None, kind: SpreadKind) -> Interval | None:
    """The 95% interval of one kind.

    A spread of zero says only that none was measured, and gives no interval. Nor do bounds that leave the value out,
    as they may after a correction: they were made for another figure.
    """
    if spread is None:
        return None
    if kind is SpreadKind.INTERVAL:
        low, high = spread.low, spread.high
        if spread.level != 0.95 or low is None or high is None:
            return None
        return (low, high) if low < high and low <= value <= high else None
    if kind is SpreadKind.STDERR and spread.stderr:
        reach = critical_95() * spread.stderr
    elif kind is SpreadKind.RUN_SD and spread.run_sd and spread.runs and spread.runs > 1:
        reach = critical_95(spread.runs - 1) * spread.run_sd / math.sqrt(spread.runs)
    else:
        return None
    return value - reach, value + reach


def shared_intervals(scores: Sequence[tuple[float, Spread | None]]) -> tuple[SpreadKind, list[Interval]] | None:
    """Intervals of the first kind that every score carries."""
    if not scores or any(spread is None for _, spread in scores):
        return None
    for kind in SpreadKind:
        intervals = [interval for value, spread in scores if (interval := interval_95(value, spread, kind))]
        if len(intervals) == len(scores):
            return kind, intervals
    return None


def rank_ranges(intervals: Sequence[Interval], direction: Direction) -> list[tuple[int, int]]:
    """Each score's best and worst rank. Only an interval that lies wholly to one side is surely ahead or behind."""
    lows, highs = sorted(low for low, _ in intervals), sorted(high for _, high in intervals)
    count = len(intervals)
    ranges = []
    for low, high in intervals:
        above, below = count - bisect_right(lows, high), bisect_left(highs, low)
        better, worse = (above, below) if direction is Direction.HIGHER else (below, above)
        ranges.append((1 + better, count - worse))
    return ranges
