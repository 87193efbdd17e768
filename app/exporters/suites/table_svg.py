"""A table as a picture, shaded by rank. It travels without its page, so it carries its own notes and address."""

from collections.abc import Iterator, Sequence
from html import escape
from itertools import accumulate

from app.exporters.suites.table_export import TableExport, TableWriter
from app.exporters.suites.table_notes import all_notes
from app.exporters.suites.table_text import GAP, RECORD, Figure, Heading, TableText, text_of
from app.exporters.text_width import width, wrapped

_TYPE, _SMALL, _MARGIN, _PADDING, _ROW, _LEADING = 13, 11, 24, 10, 26, 15
_NARROWEST, _WIDEST_LABEL, _HEADING = 620, 30, 8
# Where Helvetica is missing, DejaVu Sans stands in, and its prose is this much wider than the estimate.
_WIDEST_FONT = 1.18
_INK, _QUIET, _RULE = "#1b2127", "#5a6470", "#c9cdd1"
_FILLS = ("#ffffff", "#f1f6fa", "#e3eef6", "#d3e5f2", "#c2dbed", "#a5cae6")


def _text(x: float, y: float, content: str, size: int = _TYPE, *, right: bool = False, bold: bool = False) -> str:
    style = ' text-anchor="end"' * right + ' font-weight="bold"' * bold + f' fill="{_QUIET}"' * (size == _SMALL)
    return f'<text x="{x:.0f}" y="{y:.0f}" font-size="{size}"{style}>{escape(content)}</text>'


def _rule(y: float, right: float) -> str:
    return f'<line x1="{_MARGIN}" x2="{right:.0f}" y1="{y:.0f}" y2="{y:.0f}" stroke="{_RULE}"/>'


def _heading_lines(heading: Heading) -> list[tuple[str, int]]:
    title = wrapped(heading.marked_title, _HEADING, _WIDEST_LABEL)
    details = [
        part for one in (heading.metric_and_arrow, heading.shots) if one for part in wrapped(one, _HEADING * 1.5)
    ]
    return [(part, _TYPE) for part in title] + [(part, _SMALL) for part in details]


def _aside_width(figures: Sequence[Figure | None]) -> float:
    return max((width(figure.aside) * _SMALL * 1.1 for figure in figures if figure), default=0)


def _grid(shown: TableText, top: float) -> tuple[list[str], float, float]:
    """The table's elements, and where it ends on the right and below."""
    heads = [*map(_heading_lines, shown.headings), *[[(RECORD, _TYPE)]] * shown.has_baseline]
    rows = [[*line.figures, *[Figure(line.record, False, 0)] * shown.has_baseline] for line in shown.lines]
    labels = [wrapped(line.row.label, _WIDEST_LABEL) for line in shown.lines]
    columns = [[row[index] for row in rows] for index in range(len(heads))]
    asides = list(map(_aside_width, columns))
    widths = [
        max(
            *(width(part) * size * 1.1 for part, size in head),
            aside + max((width(figure.text) * _TYPE * 1.1 for figure in column if figure), default=0),
        )
        + 2 * _PADDING
        for head, column, aside in zip(heads, columns, asides, strict=True)
    ]
    first = max([width("Method"), *(width(part) for label in labels for part in label)]) * _TYPE * 1.05 + _PADDING
    edges = list(accumulate(widths, initial=_MARGIN + first))
    y = top + _LEADING * max(map(len, heads), default=1)
    parts = [_text(_MARGIN, y, "Method", bold=True)]
    for head, edge in zip(heads, edges[1:], strict=True):
        for up, (part, size) in enumerate(reversed(head)):
            parts.append(_text(edge - _PADDING, y - up * _LEADING, part, size, right=True, bold=size == _TYPE))
    y += 8
    parts.append(_rule(y, edges[-1]))
    for label, row in zip(labels, rows, strict=True):
        height = _ROW + _LEADING * (len(label) - 1)
        parts += [_text(_MARGIN, y + 18 + index * _LEADING, part) for index, part in enumerate(label)]
        for index, figure in enumerate(row):
            parts += _cell(figure, edges[index], edges[index + 1], asides[index], y, height)
        y += height
    return [*parts, _rule(y + 1, edges[-1])], edges[-1], y


def _cell(figure: Figure | None, left: float, right: float, aside: float, y: float, height: int) -> Iterator[str]:
    if figure and figure.shade:
        size = f'width="{right - left - 1:.0f}" height="{height - 1}"'
        yield f'<rect x="{left:.0f}" y="{y + 1:.0f}" {size} fill="{_FILLS[figure.shade]}"/>'
    end = right - _PADDING - aside
    yield _text(end, y + 18, figure.text if figure else GAP, right=True, bold=bool(figure and figure.best))
    if figure and figure.aside:
        yield _text(end + 3, y + 18, figure.aside.strip(), _SMALL)


def _write(export: TableExport) -> str:
    shown = text_of(export)
    title = wrapped(shown.title, (_NARROWEST - 2 * _MARGIN) / 17 / 1.1)
    grid, right, bottom = _grid(shown, 22 + 22 * len(title))
    wide = round(max(right + _MARGIN, _NARROWEST))
    room = min(wide - 2 * _MARGIN, 1000) / _SMALL / _WIDEST_FONT
    notes = [line for note in (*all_notes(export, shown), export.url()) for line in wrapped(note, room)]
    high = round(bottom + 28 + _LEADING * len(notes))
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{wide}" height="{high}" viewBox="0 0 {wide} {high}" '
        f'role="img" font-family="Helvetica, Arial, sans-serif" fill="{_INK}">',
        f"<title>{escape(shown.title)}</title>",
        f'<rect width="{wide}" height="{high}" fill="#fff"/>',
        *(_text(_MARGIN, 34 + 22 * index, part, 17, bold=True) for index, part in enumerate(title)),
        *grid,
        *(_text(_MARGIN, bottom + 24 + _LEADING * index, line, _SMALL) for index, line in enumerate(notes)),
        "</svg>",
    ]
    return "\n".join(lines) + "\n"


WRITER = TableWriter(".svg", "svg", "image/svg+xml", "as a picture, shaded by rank.", _write)
