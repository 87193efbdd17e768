"""Axes with round ticks."""

import datetime
import math
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from statistics import median
from typing import NamedTuple

from app.domain.figures import exact

_STEPS = 5
_WIDE_RANGE = 100
_PREFIXES = ((12, "T"), (9, "B"), (6, "M"), (3, "k"))


class Tick(NamedTuple):
    value: float
    label: str


@dataclass(frozen=True, slots=True)
class Axis:
    """It runs from its first tick to its last."""

    ticks: list[Tick]
    logarithmic: bool = False

    def share(self, value: float) -> float:
        scale = math.log10 if self.logarithmic else float
        low, high = scale(self.ticks[0].value), scale(self.ticks[-1].value)
        return (scale(value) - low) / (high - low) if high > low else 0.5

    def at(self, value: float) -> str:
        return f"{100 * self.share(value):.2f}%"


def linear(values: Sequence[float]) -> Axis:
    low, high = exact(min(values, default=0)), exact(max(values, default=0))
    if low == high:
        low, high = min(low, Decimal(0)), max(high, Decimal(0)) if high else Decimal(1)
    rough = (high - low) / _STEPS
    step = next(size for digit in (1, 2, 5, 10) if (size := Decimal(digit).scaleb(rough.adjusted())) >= rough)
    marks = [step * index for index in range(math.floor(low / step), math.ceil(high / step) + 1)]
    return Axis([Tick(float(mark), _label(mark, step, max(-low, high))) for mark in marks])


def fitting(values: Sequence[float]) -> Axis:
    """Logarithmic where the values span so many powers of ten that most would otherwise sit on one spot."""
    low, high = min(values), max(values)
    if low < 1e-100 or high < low * _WIDE_RANGE or median(values) > high / 10:
        return linear(values)
    return logarithmic(values)


def logarithmic(values: Sequence[float]) -> Axis:
    """For values above zero."""
    first, last = math.floor(math.log10(min(values))), math.ceil(math.log10(max(values)))
    stride = math.ceil((last - first) / _STEPS) or 1
    marks = [Decimal(1).scaleb(power) for power in range(first, last + stride, stride)]
    if stride == 1 and len(marks) > 2:
        # 143k ends its axis at 200k, and leaves no empty power of ten.
        ends = (digit * marks[-2] for digit in (2, 5))
        marks[-1] = next((end for end in ends if end >= exact(max(values))), marks[-1])
    return Axis([Tick(float(mark), _label(mark, mark, mark)) for mark in marks], logarithmic=True)


def calendar(days: Sequence[int]) -> Axis:
    """For day numbers, with ticks at the starts of months or of years."""
    first, last = (12 * day.year + day.month - 1 for day in map(datetime.date.fromordinal, (min(days), max(days))))
    lengths = (1, 2, 3, 6, *(12 * years * 10**power for power in range(4) for years in (1, 2, 5)))
    stride = next(months for months in lengths if last // months - first // months < _STEPS)
    ticks = []
    for month in range(first // stride * stride, last + stride + 1, stride):
        year = max(month // 12, datetime.MINYEAR)
        start = datetime.date(year, month % 12 + 1, 1) if year <= datetime.MAXYEAR else datetime.date.max
        ticks.append(Tick(start.toordinal(), start.isoformat()[: 7 if stride < 12 else 4]))
    return Axis(ticks)


def _label(mark: Decimal, step: Decimal, largest: Decimal) -> str:
    if not mark:
        return "0"
    if not -6 <= step.adjusted() < 15:
        return f"{mark.normalize():e}"
    usable = ((p, prefix) for p, prefix in _PREFIXES if step.adjusted() >= max(p - 1, 3) and largest.adjusted() >= p)
    power, prefix = next(usable, (0, ""))
    return f"{mark.scaleb(-power).normalize():,f}{prefix}"
