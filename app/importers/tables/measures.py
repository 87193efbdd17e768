"""From one cell of a column of values to a measure: its metric, unit, direction and uncertainty."""

from collections import defaultdict
from typing import NamedTuple

from app.domain.directions import is_score
from app.domain.names import fold
from app.domain.terms import Direction, Unit
from app.importers.cells import Cell, Unreadable, quoted
from app.importers.findings import Measure
from app.importers.tables import headers
from app.importers.tables.columns import DIRECTIONS, FLAGS, SPREADS, UNITS, Column, bare_spread
from app.importers.tables.grid import Row
from app.importers.tables.labels import MetricLabel, metric_label
from app.importers.tables.plan import Plan
from app.importers.tables.subjects import place, text_of
from app.importers.tables.targets import Target, targets_of
from app.importers.tables.values import Values
from app.schemas.imports.reports import Skipped
from app.schemas.imports.table_options import ColumnKind, ColumnsAre

UNNAMED_METRIC = "Value"


class ColumnMetric(NamedTuple):
    name: str
    unit: Unit | None
    direction: Direction | None
    # Whether the table's columns for a unit and a direction speak of it.
    row_describes_it: bool


class Measures:
    def __init__(self, plan: Plan, values: Values) -> None:
        self._plan, self._values = plan, values
        self.targets = targets_of(plan)
        self._has_plain_values = any(not target.metric.name for target in self.targets)
        self._units, self._directions = plan.holding(ColumnKind.UNIT), plan.holding(ColumnKind.DIRECTION)
        self._spreads: defaultdict[int | None, list[Column]] = defaultdict(list)
        for column in plan.holding(*SPREADS):
            self._spreads[column.of].append(column)

    def of(
        self, where: str, row: Row, column: Column, metric: ColumnMetric, cell: Cell, skipped: list[Skipped]
    ) -> Measure | None:
        name, unit, direction, row_describes_it = metric
        if not name:
            reason = f"{quoted(row.cells[column.index].text)} has no metric in its row. Name one with --metric."
            skipped.append(Skipped(where=place(where, column), reason=reason))
            return None
        unit = cell.unit or unit
        if row_describes_it:
            unit = unit or UNITS.get((text_of(row, self._units) or "").casefold())
            direction = self._direction(row) or direction
        uncertainty = cell.uncertainty
        if column.index in self._spreads:
            self._add_spreads(uncertainty, where, row, column, skipped)
        return Measure(name, cell.value, unit, direction, uncertainty, None, place(where, column), cell.decimals)

    def report_strays(self, where: str, row: Row, column: Column, skipped: list[Skipped]) -> None:
        """Lists the uncertainties that a row gives for a value that it lacks."""
        for spread in self._spreads.get(column.index, ()):
            if isinstance(self._spread(row, spread), Cell):
                reason = f"'{column.title}' has no value for it to belong to."
                skipped.append(Skipped(where=place(where, spread), reason=reason))

    def metric(self, target: Target, listed: MetricLabel, implied: MetricLabel) -> ColumnMetric:
        """A column's metric in a row whose metric cell says `listed`, and whose benchmark's name says `implied`."""
        own, plan = target.metric, self._plan
        # Beside the column of values, another column of numbers is a metric by itself.
        if target.shared or (own.name and self._has_plain_values and plan.columns_are is ColumnsAre.METRICS):
            return ColumnMetric(*own, row_describes_it=False)
        name = " ".join(filter(None, (listed.name, own.name))) or implied.name or plan.options.metric or ""
        if fold(implied.name) not in fold(name):
            name = f"{name} ({implied.name})"
        if not name and plan.columns_are is not ColumnsAre.METRICS:
            name = UNNAMED_METRIC
        elif not name and not plan.holding(ColumnKind.METRIC):
            name = metric_label(target.column.header).name or UNNAMED_METRIC
        unit, direction = (
            listed.unit or own.unit or implied.unit,
            listed.direction or own.direction or implied.direction,
        )
        return ColumnMetric(name, unit, direction, bool(self._units or self._directions) and is_score(own.name))

    def _direction(self, row: Row) -> Direction | None:
        for column in self._directions:
            text = row.cells[column.index].text.casefold()
            if text in FLAGS:
                return Direction.HIGHER if FLAGS[text] != ("lower" in headers.words(column.header)) else Direction.LOWER
            if text in DIRECTIONS:
                return DIRECTIONS[text]
        return None

    def _spread(self, row: Row, column: Column) -> Cell | Unreadable | None:
        content = row.cells[column.index]
        return self._values.number(column.index, bare_spread(content.text), exact=content.exact)

    def _add_spreads(
        self, parts: dict[str, float], where: str, row: Row, column: Column, skipped: list[Skipped]
    ) -> None:
        """Adds what the columns of uncertainty say of a value to the `parts` that its own cell gave."""
        for spread in self._spreads[column.index]:
            cell = self._spread(row, spread)
            if isinstance(cell, Unreadable):
                skipped.append(Skipped(where=place(where, spread), reason=cell.reason))
            elif cell and parts.setdefault(spread.holds.value, cell.value) != cell.value:
                reason = f"'{column.title}' has an uncertainty of its own."
                skipped.append(Skipped(where=place(where, spread), reason=reason))
