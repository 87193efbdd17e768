"""Which column of values each column of uncertainty belongs to."""

import re
from collections.abc import Sequence
from dataclasses import replace

from app.domain.directions import is_score
from app.importers.tables import headers
from app.importers.tables.columns import CHOSEN, SPREADS, Cells, Column
from app.importers.tables.labels import metric_label
from app.schemas.imports.table_options import ColumnKind

_DEVIATION = re.compile(r"\b(?:std|stdev|stddev|sd|deviation)\b")


def with_spreads_attached(columns: Sequence[Column], cells: Sequence[Cells]) -> list[Column]:
    """Each goes to the column that its header names, else to the score just before it, else to the first score."""
    values = [column for column in columns if column.holds is ColumnKind.VALUE]
    by_name = {headers.words(metric_label(column.header).name): column for column in values}
    scores = [column for column in values if is_score(column.header)] or values
    # Only a count of runs beside it says what a deviation is over.
    counted = any(headers.words(column.header) in headers.RUN_COUNTS for column in columns)
    taken: set[tuple[int, ColumnKind]] = set()
    attached: list[Column] = []
    before: Column | None = None
    for column in columns:
        if (
            column.index
            and not column.tiers
            and column.priority != CHOSEN
            and cells[column.index - 1].within(["±", "+/-"])
        ):
            column = replace(column, holds=ColumnKind.PLUS_MINUS)
        if column.holds in SPREADS and values:
            rest = (headers.spread_in(column.header) or (None, ""))[1]
            owner = by_name.get(rest) or by_name.get(f"{rest} mean") or by_name.get(f"mean {rest}")
            beside = before and before.holds is ColumnKind.VALUE and (is_score(before.header) or not column.tiers)
            owner = owner or (before if beside else None) or scores[0]
            if counted and column.holds is ColumnKind.PLUS_MINUS and _DEVIATION.search(headers.words(column.header)):
                column = replace(column, holds=ColumnKind.RUN_SD)
            slot = (owner.index, column.holds)
            column = column.as_guessed_note() if slot in taken else replace(column, of=owner.index)
            taken.add(slot)
        elif column.holds is not ColumnKind.IGNORE:
            before = column
        attached.append(column)
    return attached
