"""Laying out cells that span several columns or rows, so that each place they cover holds them."""

from collections.abc import Sequence
from dataclasses import dataclass

from app.importers.tables.grid import EMPTY, Content, Memory, Row, check_size

# Each place is an entry in a dictionary, and then one in a list.
_PLACE_BYTES = 120


@dataclass(frozen=True, slots=True)
class Span:
    content: Content
    columns: int = 1
    # Below zero, it reaches upwards.
    rows: int = 1


@dataclass(frozen=True, slots=True)
class SpannedRow:
    number: int
    spans: Sequence[Span]
    emphasised: bool = False


def lay_out(rows: Sequence[SpannedRow], memory: Memory, *, placeholders: bool) -> list[Row]:
    """With `placeholders`, a row has empty cells where one from above covers it, as in LaTeX. In HTML it has none."""
    laid: list[dict[int, Content]] = [{} for _ in rows]
    for index, row in enumerate(rows):
        column = 0
        for span in row.spans:
            while not placeholders and column in laid[index]:
                column += 1
            reach = laid[index : index + span.rows] if span.rows > 0 else laid[max(index + span.rows + 1, 0) : index]
            check_size(len(rows), column + span.columns)
            memory.take(len(reach) * span.columns * _PLACE_BYTES)
            for place in range(column, column + span.columns):
                if span.content.text or place not in laid[index]:
                    laid[index][place] = span.content
                for other in reach:
                    if not other.get(place, EMPTY).text:
                        other[place] = span.content
            column += span.columns
    memory.take_rows(len(rows), sum(max(cells, default=0) for cells in laid))
    return [
        Row(row.number, [cells.get(place, EMPTY) for place in range(max(cells, default=-1) + 1)], row.emphasised)
        for row, cells in zip(rows, laid, strict=True)
    ]
