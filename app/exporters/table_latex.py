"""A table in booktabs, to `\\input` into a paper.

A tabular breaks neither across the line nor across pages, and what overflows is lost. So sizes are estimated, and
a large table is cut into panels of whole rows and columns, each under its own headings.
"""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from app.domain.names import digest
from app.exporters.latex import as_printed, breakable, citation_key, text
from app.exporters.table_export import TableExport, TableWriter
from app.exporters.table_notes import caveats, legend, sources_note
from app.exporters.table_text import RECORD, SEPARATED, Figure, Heading, Line, Source, TableText, text_of
from app.exporters.text_width import width, wrapped
from app.exporters.wording import DIRECTIONS

# In ems of the small type of a plain article, whose page is narrower than any venue's.
_LINE, _WIDEST_LABEL, _HEADING, _GUTTER, _CITATION = 36.5, 14.5, 5.6, 0.9, 2.2
# Scripts are this much smaller, and so is the next size of type.
_SCRIPT, _SMALLER = 0.85, 0.92
_LINES_ON_A_PAGE = 45
# These tell the table's author something, and its readers nothing.
_FOR_THE_AUTHOR = ("assumed_direction", "percent_needs_unit", "possible_duplicates")


@dataclass(frozen=True, slots=True)
class _Column:
    spec: str
    # The lines of its title, and then those under it.
    title: list[str]
    details: list[str]
    cells: list[str]
    width: float
    # How many columns of the tabular it takes.
    span: int = 1
    # Each row's difference from the baseline, which stands under its figure.
    deltas: Sequence[str] = ()


@dataclass(frozen=True, slots=True)
class _Panel:
    latex: list[str]
    lines: int


def _write(export: TableExport) -> str:
    shown = text_of(export)
    readings = {heading.reading for heading in shown.headings if heading.column}
    columns = [
        _figures(heading, [line.figures[index] for line in shown.lines], with_metric=len(readings) > 1)
        for index, heading in enumerate(shown.headings)
    ]
    if shown.has_records:
        columns.append(_Column("r", [RECORD], [], [line.record for line in shown.lines], width("baseline") + _GUTTER))
    labels, heights = _labels(shown.lines)
    # Slightly smaller type is better than a second panel.
    smaller = _LINE < labels.width + sum(column.width for column in columns) <= _LINE / _SMALLER
    blocks = [columns] if smaller else _blocks(columns, _LINE - labels.width)
    panels = [panel for block in blocks for panel in _panels([labels, *block], heights)]
    caption, notes = _caption(export, shown, in_headings=len(readings) > 1), _notes(export, shown)
    pages = _pages(panels, first=math.ceil(len(caption) / 60))
    notes_fit = sum(panel.lines for panel in pages[-1]) + (len(notes) + len(caption)) / 85 < _LINES_ON_A_PAGE

    comments = [f"From {export.url()}", rf"Needs \usepackage{{booktabs}}. Its papers: {export.url('.bib')}"]
    comments += [caveat.message for caveat in caveats(export) if caveat.code in _FOR_THE_AUTHOR]
    lines = [f"% {' '.join(comment.split())}" for comment in comments]
    for number, page in enumerate(pages):
        lines += [r"\begin{table}[htbp]", r"\centering"]
        if number:
            lines.append(rf"Table~\ref{{{_label(export)}}}, continued.\par")
        else:
            lines += [rf"\caption{{{caption}}}", rf"\label{{{_label(export)}}}"]
        lines.append(rf"\smallskip{_size(smaller=smaller)}\setlength{{\tabcolsep}}{{4pt}}")
        for index, panel in enumerate(page):
            lines += [r"\par\medskip"] * bool(index) + panel.latex
        if page is pages[-1] and notes_fit:
            lines += [r"\par\smallskip", rf"\parbox{{\linewidth}}{{{notes}}}"]
        lines.append(r"\end{table}")
        # LaTeX holds back only so many tables, and notes that stand outside one must not come before it.
        lines += [r"\clearpage"] * (page is not pages[-1] or not notes_fit)
    lines += [] if notes_fit else [rf"{{\noindent Notes to Table~\ref{{{_label(export)}}}. {notes}\par}}"]
    return "\n".join(lines) + "\n"


def _size(*, smaller: bool) -> str:
    return r"\footnotesize" if smaller else r"\small"


def _label(export: TableExport) -> str:
    """It stays the same when the figures change, so a paper's `\\ref` survives a new download."""
    name = export.path.rpartition("/")[2]
    return f"tab:{digest(' '.join(c.key for c in export.table.columns), 6) if name == 'table' else name}"


def _caption(export: TableExport, shown: TableText, *, in_headings: bool) -> str:
    parts = [shown.title.rstrip(".") + "."]
    columns = [(heading.metric, heading.column.direction) for heading in shown.headings if heading.column]
    if columns and not in_headings:
        parts.append(f"Metric: {columns[0][0]}; {DIRECTIONS[columns[0][1]].lower()}.")
    if any(direction.sign for _, direction in columns):
        parts.append("Arrows point the better way. " * in_headings + "The best of each column is in bold.")
    return breakable(" ".join(parts))


def _notes(export: TableExport, shown: TableText) -> str:
    def name(source: Source) -> str:
        return breakable(source.name) + (rf"~\cite{{{citation_key(source.paper_id)}}}" if source.paper_id else "")

    printed = [caveat.message for caveat in caveats(export) if caveat.code not in _FOR_THE_AUTHOR]
    notes = [*map(breakable, legend(export, shown)), sources_note(shown.sources, name), *map(breakable, printed)]
    return "\n".join([r"\footnotesize\raggedright{}%", *filter(None, notes)])


def _labels(lines: Sequence[Line]) -> tuple[_Column, list[int]]:
    """The first column, and how many lines each row takes."""
    cells, heights, widest = [], [], width("Method")
    for line in lines:
        paper = line.row.origin_paper_id
        parts = wrapped(as_printed(line.row.label), _WIDEST_LABEL - _CITATION * bool(paper))
        cite = rf"~\cite{{{citation_key(paper)}}}" if paper else ""
        # After the end of a row, LaTeX would take a bracket or a star for an argument.
        cells.append(re.sub(r"^(?=[\[*(])", "{}", _stacked([*map(text, parts)], "t", "l") + cite))
        heights.append(len(parts) + any(figure and figure.delta for figure in line.figures))
        widest = max(widest, max(map(width, parts)) + _CITATION * bool(paper))
    return _Column("l", ["Method"], [], cells, widest), heights


def _stacked(lines: Sequence[str], anchor: str, side: str) -> str:
    if len(lines) == 1:
        return lines[0]
    return rf"\begin{{tabular}}[{anchor}]{{@{{}}{side}@{{}}}}" + r"\\{}".join(lines) + r"\end{tabular}"


def _number(figure: str) -> str:
    return figure.replace("-", "$-$", 1) if figure.startswith("-") else figure


def _raised(marks: str) -> str:
    return rf"\textsuperscript{{{text(marks)}}}" if marks else ""


def _figures(heading: Heading, figures: Sequence[Figure | None], *, with_metric: bool) -> _Column:
    held = [figure for figure in figures if figure]
    # Marks have a column of their own, which keeps the decimal points in line.
    aside = max((width(figure.marks) * _SCRIPT for figure in held), default=0)
    digits = (max(width(f.text) * 1.15, width(f"({f.delta})") * _SCRIPT if f.delta else 0) for f in held)
    numbers = max(digits, default=1) + aside
    room = max(numbers, _HEADING)
    title = wrapped(as_printed(heading.title), room, longest_word=_WIDEST_LABEL)
    stated = [heading.reading if with_metric else "", heading.shots]
    details = [
        part for one in stated if one for part in wrapped(as_printed(one), room / _SCRIPT, longest_word=_WIDEST_LABEL)
    ]

    def cell(figure: Figure | None) -> str:
        if figure is None:
            return "--" + " &" * bool(aside)
        value = rf"\textbf{{{_number(figure.text)}}}" if figure.best else _number(figure.text)
        return f"{value} & {_raised(figure.marks)}".rstrip() if aside else value

    def delta(figure: Figure | None) -> str:
        if figure is None or not figure.delta:
            return ""
        return rf"{{\scriptsize({_number(figure.delta)})}}" + rf"\rlap{{{_raised(SEPARATED)}}}" * figure.separated

    widths = [numbers, *(width(part + heading.mark) for part in title), *(width(part) * _SCRIPT for part in details)]
    return _Column(
        "r@{}l" if aside else "r",
        [*map(text, title[:-1]), text(title[-1]) + _raised(heading.mark)],
        [rf"{{\scriptsize {text(part)}}}" for part in details],
        list(map(cell, figures)),
        max(widths) + _GUTTER,
        2 if aside else 1,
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
    return next(blocks for step in range(10, 21) if len(blocks := packed(room * step / 20)) == fewest)


def _panels(columns: Sequence[_Column], heights: Sequence[int]) -> Iterator[_Panel]:
    def row(cells: Sequence[str]) -> str:
        return " & ".join(cells) + r" \\"

    def spanning(column: _Column, lines: Sequence[str], anchor: str) -> str:
        stacked = _stacked(lines or [""], anchor, "c" if column.span > 1 else "r")
        return rf"\multicolumn{{2}}{{c}}{{{stacked}}}" if column.span > 1 else stacked

    head = [row([spanning(column, column.title, "b") for column in columns])]
    if any(column.details for column in columns):
        head.append(row([spanning(column, column.details, "t") for column in columns]))
    opening = [rf"\begin{{tabular}}{{{''.join(column.spec for column in columns)}}}", r"\toprule", *head, r"\midrule"]
    fixed = max(len(column.title) for column in columns) + max(len(column.details) for column in columns) + 2
    runs: list[list[int]] = [[]]
    for index, height in enumerate(heights):
        # Room is left for the caption.
        if runs[-1] and fixed + sum(heights[i] for i in runs[-1]) + height > _LINES_ON_A_PAGE - 4:
            runs.append([])
        runs[-1].append(index)
    for run in runs:
        body = []
        for index in run:
            body.append(row([column.cells[index] for column in columns]))
            if any(column.deltas and column.deltas[index] for column in columns):
                under = [
                    (column.deltas[index] if column.deltas else "") + " &" * (column.span - 1) for column in columns
                ]
                body[-1] += "[-2pt]"
                body.append(row(under) + "[1pt]")
        yield _Panel([*opening, *body, r"\bottomrule", r"\end{tabular}"], fixed + sum(heights[i] for i in run))


def _pages(panels: Sequence[_Panel], first: int) -> list[list[_Panel]]:
    """`first` is how many lines the caption takes."""
    pages: list[list[_Panel]] = [[]]
    room = _LINES_ON_A_PAGE - first
    for panel in panels:
        if pages[-1] and panel.lines > room:
            pages.append([])
            room = _LINES_ON_A_PAGE
        pages[-1].append(panel)
        room -= panel.lines
    return pages


WRITER = TableWriter(".tex", "latex", "application/x-tex", "in LaTeX, ready for a paper that loads booktabs.", _write)
