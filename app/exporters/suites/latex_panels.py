"""Setting a grid of figures as tabulars that fit the page.

A tabular breaks neither across the line nor across pages, and what overflows is lost. So sizes are estimated, and a
grid that is too large is cut into panels of whole rows and columns, each under its own headings.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from app.exporters.latex import as_printed, text
from app.exporters.suites.table_text import SEPARATED, Figure
from app.exporters.text_width import width, wrapped

LINES_ON_A_PAGE = 45
# In ems of the small type of a plain article, whose page is narrower than any venue's.
_LINE, _GUTTER, _LONGEST_WORD = 36.5, 0.9, 14.5
_SCRIPT, _BOLD = 0.85, 1.15


class Head(NamedTuple):
    """The heading of a row or of a column."""

    title: str
    details: Sequence[str] = ()
    # LaTeX that follows the title, such as a citation, and about how many ems it takes.
    suffix: str = ""
    suffix_width: float = 0
    # Whether it sums up those before it.
    summary: bool = False


@dataclass(frozen=True, slots=True)
class Grid:
    corner: str
    rows: Sequence[Head]
    columns: Sequence[Head]
    cells: Sequence[Sequence[Figure | None]]

    def turned(self, corner: str) -> "Grid":
        """A detail that all the columns have, such as their shots, is said once, in the corner."""
        details = [head.details for head in self.columns if not head.summary]
        shared = [one for one in details[0] if one and all(one in own for own in details)]
        rows = [head._replace(details=[one for one in head.details if one not in shared]) for head in self.columns]
        corner += f" ({', '.join(shared)})" * bool(shared)
        return Grid(corner, rows, self.rows, list(zip(*self.cells, strict=True)))


class _Fit(NamedTuple):
    size: str
    # Of that size of type, against the small.
    scale: float
    # The ems within which the headings of rows and of columns are broken.
    row_room: float
    column_room: float


# From the most generous. Narrow headings and smaller type are better than a second panel.
_FITS = (
    _Fit(r"\small", 1, 22, 11),
    _Fit(r"\small", 1, 17, 8),
    _Fit(r"\small", 1, 17, 5.6),
    _Fit(r"\footnotesize", 0.92, 14.5, 5.6),
    _Fit(r"\footnotesize", 0.92, 11, 4),
)


@dataclass(frozen=True, slots=True)
class _Column:
    spec: str
    # The lines of its title, and then those under it.
    title: list[str]
    details: list[str]
    cells: list[str]
    width: float
    # Each row's difference from the baseline, which stands under its figure.
    deltas: Sequence[str] = ()

    @property
    def has_marks(self) -> bool:
        return len(self.spec) > 1


class Panel(NamedTuple):
    latex: list[str]
    lines: int


class Layout(NamedTuple):
    size: str
    # How many panels it takes to hold one row.
    across: int
    panels: list[Panel]


def lay_out(grid: Grid) -> Layout:
    return min((_with_fit(grid, fit) for fit in _FITS), key=lambda layout: layout.across)


def raised(marks: str) -> str:
    return rf"\textsuperscript{{{text(marks)}}}" if marks else ""


def _with_fit(grid: Grid, fit: _Fit) -> Layout:
    labels, heights = _labels(grid, fit.row_room)
    columns = [_figures(head, [row[i] for row in grid.cells], fit.column_room) for i, head in enumerate(grid.columns)]
    blocks = _blocks(columns, _LINE / fit.scale - labels.width)
    rule = next((index for index, head in enumerate(grid.rows) if head.summary), None)
    return Layout(
        fit.size, len(blocks), [panel for some in blocks for panel in _panels([labels, *some], heights, rule)]
    )


def _labels(grid: Grid, room: float) -> tuple[_Column, list[int]]:
    """The first column, and how many lines each row takes."""
    cells, heights, widest = [], [], width(grid.corner)
    for head, figures in zip(grid.rows, grid.cells, strict=True):
        details = ", ".join(filter(None, head.details))
        parts = wrapped(as_printed(f"{head.title} ({details})" if details else head.title), room - head.suffix_width)
        # After the end of a row, LaTeX would take a bracket or a star for an argument.
        cells.append(re.sub(r"^(?=[\[*(])", "{}", _stacked([*map(text, parts)], "t", "l") + head.suffix))
        heights.append(len(parts) + any(figure and figure.delta for figure in figures))
        widest = max(widest, max(map(width, parts)) + head.suffix_width)
    return _Column("l", [grid.corner], [], cells, widest), heights


def _stacked(lines: Sequence[str], anchor: str, side: str) -> str:
    if len(lines) < 2:
        return "".join(lines)
    return rf"\begin{{tabular}}[{anchor}]{{@{{}}{side}@{{}}}}" + r"\\{}".join(lines) + r"\end{tabular}"


def _number(figure: str) -> str:
    return figure.replace("-", "$-$", 1) if figure.startswith("-") else figure


def _figures(head: Head, figures: Sequence[Figure | None], room: float) -> _Column:
    held = [figure for figure in figures if figure]
    # Marks have a column of their own, which keeps the decimal points in line.
    marks = max((width(figure.marks) * _SCRIPT for figure in held), default=0)
    digits = (max(width(f.text) * _BOLD, width(f"({f.delta})") * _SCRIPT if f.delta else 0) for f in held)
    numbers = max(digits, default=1) + marks
    room = max(numbers, room)
    title = wrapped(as_printed(head.title), room, _LONGEST_WORD)
    details = [part for one in head.details if one for part in wrapped(as_printed(one), room / _SCRIPT, _LONGEST_WORD)]

    def cell(figure: Figure | None) -> str:
        if figure is None:
            return "--" + " &" * bool(marks)
        value = rf"\textbf{{{_number(figure.text)}}}" if figure.best else _number(figure.text)
        return f"{value} & {raised(figure.marks)}".rstrip() if marks else value

    def delta(figure: Figure | None) -> str:
        if figure is None or not figure.delta:
            return ""
        return rf"{{\scriptsize({_number(figure.delta)})" + rf"\rlap{{{SEPARATED}}}" * figure.separated + "}"

    widths = [*map(width, title), width(title[-1]) + head.suffix_width, *(width(part) * _SCRIPT for part in details)]
    return _Column(
        "r@{}l" if marks else "r",
        [*map(text, title[:-1]), text(title[-1]) + head.suffix],
        [rf"{{\scriptsize {text(part)}}}" for part in details],
        list(map(cell, figures)),
        max(numbers, *widths) + _GUTTER,
        list(map(delta, figures)),
    )


def _blocks(columns: Sequence[_Column], room: float) -> list[list[_Column]]:
    """The columns in the fewest runs that fit the line, as even as they can be."""

    def packed(limit: float) -> list[list[_Column]]:
        blocks: list[list[_Column]] = [[]]
        for column in columns:
            if blocks[-1] and sum(one.width for one in blocks[-1]) + column.width > limit:
                blocks.append([])
            blocks[-1].append(column)
        return blocks

    fewest = len(packed(room))
    return next(blocks for step in range(10, 21) if len(blocks := packed(room * (step / 20))) == fewest)


def _row(cells: Sequence[str]) -> str:
    return " & ".join(cells) + r" \\"


def _heading(column: _Column, lines: Sequence[str], anchor: str) -> str:
    stacked = _stacked(lines, anchor, "r")
    return rf"\multicolumn{{2}}{{r}}{{{stacked}}}" if column.has_marks else stacked


def _panels(columns: Sequence[_Column], heights: Sequence[int], rule: int | None) -> Iterator[Panel]:
    """`rule` is the row that a line is drawn above."""
    head = [_row([_heading(column, column.title, "b") for column in columns])]
    if any(column.details for column in columns):
        head.append(_row([_heading(column, column.details, "t") for column in columns]))
    opening = [rf"\begin{{tabular}}{{{''.join(column.spec for column in columns)}}}", r"\toprule", *head, r"\midrule"]
    closing = [r"\bottomrule", r"\end{tabular}"]
    fixed = max(len(column.title) for column in columns) + max(len(column.details) for column in columns) + 2
    body: list[str] = []
    lines = fixed
    for index, height in enumerate(heights):
        # Room is left for the caption.
        if body and lines + height > LINES_ON_A_PAGE - 4:
            yield Panel([*opening, *body, *closing], lines)
            body, lines = [], fixed
        body += [r"\midrule"] * (index == rule and bool(body))
        body.append(_row([column.cells[index] for column in columns]))
        if any(column.deltas and column.deltas[index] for column in columns):
            under = [(column.deltas[index] if column.deltas else "") + " &" * column.has_marks for column in columns]
            body[-1:] = [body[-1] + "[-2pt]", _row(under) + "[1pt]"]
        lines += height
    yield Panel([*opening, *body, *closing], lines)
