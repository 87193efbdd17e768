"""A table as CSV: one number to a cell, so what other formats print as marks has columns of its own."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from app.domain.names import Scalar
from app.exporters.spreadsheet import csv_text
from app.exporters.suites.table_export import TableExport, TableWriter
from app.exporters.suites.table_notes import caveats, scope, sources_note
from app.exporters.suites.table_text import Figure, Heading, TableText, text_of

# A header, and the cells under it.
_Column = tuple[str, Sequence[Scalar | Decimal]]


def _figure_columns(heading: Heading, figures: Sequence[Figure | None], shown: TableText) -> Iterator[_Column]:
    name = heading.column.key if heading.column else "average"
    cells = [figure.cell if figure else None for figure in figures]
    yield name + " (%)" * (heading.number.factor > 1), [Decimal(figure.text) if figure else None for figure in figures]
    if shown.has_baseline:
        yield f"{name} delta", [Decimal(figure.delta) if figure and figure.delta else None for figure in figures]
    if shown.has_baseline and heading.column:
        yield f"{name} separated", [cell.separated if cell else None for cell in cells]
    if len(shown.sources) > 1 and heading.column:
        yield f"{name} source", [cell.source if cell else None for cell in cells]
    if any(cell and len(cell.result_ids) > 1 for cell in cells):
        yield f"{name} repeats", [len(cell.result_ids) if cell else None for cell in cells]
    if any(cell and cell.derived for cell in cells):
        yield f"{name} derived", [cell.derived if cell else None for cell in cells]


def _write(export: TableExport) -> str:
    shown, rows = text_of(export), export.table.rows
    columns: list[_Column] = []
    for index, heading in enumerate(shown.headings):
        columns += _figure_columns(heading, [line.figures[index] for line in shown.lines], shown)
    for name in ("wins", "losses", "ties") if shown.has_baseline else ():
        columns.append((name, [getattr(row, name) for row in rows]))
    notes = [f"{h.column.key} is {h.shots}." for h in shown.headings if h.column and h.shots]
    notes += scope(export)
    if len(shown.sources) == 1:
        notes.append(sources_note(shown.sources))
    if shown.has_baseline:
        notes.append(f"Differences are from {export.table.baseline_label}.")
    notes += [caveat.message for caveat in caveats(export)]
    columns.append(("notes", [None if index else " ".join(notes) for index in range(len(rows))]))
    taken = {"method", *(name for name, _ in columns)}
    settings = [
        (f"{key} (setting)" if key.lower() in taken else key, [row.settings.get(key) for row in rows])
        for key in dict.fromkeys(key for row in rows for key in row.settings)
    ]
    columns = [("method", [row.method for row in rows]), *settings, *columns]
    return csv_text(zip(*([name, *cells] for name, cells in columns), strict=True))


WRITER = TableWriter(".csv", "csv", "text/csv", "as CSV, rounded like the other formats.", _write)
