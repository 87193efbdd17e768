"""When the columns of a table may be averaged, and their mean."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from app.domain.errors import listing
from app.domain.figures import conversion, exact
from app.domain.names import fold
from app.domain.terms import Direction, Unit


class Scale(NamedTuple):
    """How one column's figures are read."""

    metric: str
    unit: Unit | None
    direction: Direction
    weight: float = 1


@dataclass(frozen=True, slots=True)
class Mean:
    unit: Unit | None
    direction: Direction
    # For each column, its weight times the factor that brings it to the mean's unit.
    factors: Sequence[Decimal]
    total_weight: Decimal

    def of(self, values: Sequence[float | None]) -> float | None:
        """None for a row with a gap. A column that weighs nothing is no part of the mean, and so makes no gap."""
        total = Decimal(0)
        for value, factor in zip(values, self.factors, strict=True):
            if factor:
                if value is None:
                    return None
                total += exact(value) * factor
        return float(total / self.total_weight)


def why_not_averaged(columns: Sequence[Scale]) -> str | None:
    counted = [column for column in columns if column.weight]
    units = {Unit.PERCENT if column.unit is Unit.FRACTION else column.unit for column in counted}
    if not counted:
        return "no column counts towards one"
    if unknown := [column.metric for column in counted if column.direction is Direction.UNKNOWN]:
        return f"nobody has said which way {listing(dict.fromkeys(unknown))} is better"
    if len({column.direction for column in counted}) > 1:
        stated = dict.fromkeys(f"{column.metric}: {column.direction}" for column in counted)
        return f"the columns differ in which way is better ({listing(stated)})"
    if None in units and (len(units) > 1 or len({fold(column.metric) for column in counted}) > 1):
        unstated = dict.fromkeys(column.metric for column in counted if column.unit is None)
        return f"the columns may be on different scales, as no unit is recorded for {listing(unstated)}"
    if len(units) > 1:
        return f"the columns have different units ({listing(sorted({str(c.unit).lower() for c in counted}))})"
    return None


def mean_over(columns: Sequence[Scale]) -> Mean:
    """For columns that may be averaged. Percentages and fractions together give a percentage."""
    counted = [column for column in columns if column.weight]
    unit = Unit.PERCENT if any(column.unit is Unit.PERCENT for column in counted) else counted[0].unit
    factors = [exact(column.weight) * (conversion(column.unit, unit) or 1) for column in columns]
    return Mean(unit, counted[0].direction, factors, sum((exact(column.weight) for column in columns), Decimal(0)))
