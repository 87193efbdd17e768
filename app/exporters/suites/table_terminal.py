"""A table for a terminal. One that is too wide is cut into panels of whole columns, so that no figure is lost."""

import shutil
import textwrap
from collections.abc import Iterator, Sequence

from rich.cells import cell_len

from app.exporters.suites.table_export import TableExport
from app.exporters.suites.table_notes import all_notes
from app.exporters.suites.table_text import GAP, RECORD, Figure, Heading, text_of

_GUTTER, _HEADING = 2, 14

# Its heading's lines and its cells, all of one width.
_Column = tuple[list[str], list[str]]


def terminal_table(export: TableExport) -> str:
    # A pipe or a file has no width, and gets one line for each row.
    room = shutil.get_terminal_size((10_000, 0)).columns
    shown = text_of(export)
    labels = _padded(["Method"], [line.row.label for line in shown.lines], left=True)
    columns = [_figures(h, [line.figures[index] for line in shown.lines]) for index, h in enumerate(shown.headings)]
    if shown.has_baseline:
        columns.append(_padded([RECORD], [line.record for line in shown.lines]))
    panels = [_panel([labels, *some]) for some in _fitting(columns, room - _width(labels))]
    notes = (textwrap.fill(n, room, subsequent_indent="  ", break_on_hyphens=False) for n in all_notes(export, shown))
    return "\n\n".join([shown.title, *panels, "\n".join(notes)]) + "\n"


def _padded(heading: Sequence[str], cells: Sequence[str], *, left: bool = False) -> _Column:
    width = max(map(cell_len, [*heading, *cells]))

    def pad(text: str) -> str:
        return text + " " * (width - cell_len(text)) if left else " " * (width - cell_len(text)) + text

    return list(map(pad, heading)), list(map(pad, cells))


def _width(column: _Column) -> int:
    return cell_len(column[0][0])


def _figures(heading: Heading, figures: Sequence[Figure | None]) -> _Column:
    aside = max((len(figure.aside) for figure in figures if figure), default=0)
    cells = [figure.text + figure.aside.ljust(aside) if figure else GAP + " " * aside for figure in figures]
    title = heading.marked_title
    parts = [title, heading.metric_and_arrow, heading.shots] if heading.column else [f"{title} {heading.arrow}".strip()]
    room = max([_HEADING, *map(len, cells)])
    return _padded([line for part in parts for line in textwrap.wrap(part, room, break_long_words=False)], cells)


def _fitting(columns: Sequence[_Column], room: int) -> Iterator[list[_Column]]:
    some: list[_Column] = []
    for column in columns:
        if some and sum(_width(one) + _GUTTER for one in (*some, column)) > room:
            yield some
            some = []
        some.append(column)
    yield some


def _panel(columns: Sequence[_Column]) -> str:
    depth = max(len(heading) for heading, _ in columns)
    stacks = [[" " * _width(c)] * (depth - len(c[0])) + c[0] + ["─" * _width(c)] + c[1] for c in columns]
    return "\n".join((" " * _GUTTER).join(line).rstrip() for line in zip(*stacks, strict=True))
