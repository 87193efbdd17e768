"""A table in booktabs, to `\\input` into a paper."""

import math
from collections.abc import Sequence

from app.domain.names import digest
from app.exporters.latex import breakable, citation_key
from app.exporters.suites.latex_panels import LINES_ON_A_PAGE, Grid, Head, Layout, Panel, lay_out, raised
from app.exporters.suites.table_export import TableExport, TableWriter
from app.exporters.suites.table_notes import caveats, legend, sources_note
from app.exporters.suites.table_text import RECORD, Figure, Source, TableText, text_of
from app.exporters.wording import DIRECTIONS

# About how many ems a citation and a mark take.
_CITATION, _MARK = 2.2, 0.5
_LETTERS_IN_A_CAPTION_LINE, _LETTERS_IN_A_NOTE_LINE = 60, 85
# These tell the table's author something, and its readers nothing.
_FOR_THE_AUTHOR = ("assumed_direction", "percent_needs_unit")


def _write(export: TableExport) -> str:
    shown, label = text_of(export), _label(export)
    publisher = _shared_publisher(shown)
    several_metrics = len({heading.metric_and_arrow for heading in shown.headings if heading.column}) > 1
    layout, turned = _best_layout(_grid(shown, publisher, with_metrics=several_metrics))
    caption = _caption(shown, several_metrics=several_metrics, turned=turned)
    notes = _notes(export, shown, publisher)
    caption_lines = math.ceil(len(caption) / _LETTERS_IN_A_CAPTION_LINE)
    pages = _pages(layout.panels, caption_lines)
    used = sum(panel.lines for panel in pages[-1]) + caption_lines
    notes_fit = used + len(notes) / _LETTERS_IN_A_NOTE_LINE < LINES_ON_A_PAGE

    comments = [f"From {export.url()}", rf"Needs \usepackage{{booktabs}}. Its papers: {export.url('.bib')}"]
    comments += [caveat.message for caveat in caveats(export) if caveat.code in _FOR_THE_AUTHOR]
    lines = [f"% {' '.join(comment.split())}" for comment in comments]
    for page in pages:
        lines += [r"\begin{table}[htbp]", r"\centering"]
        first = [rf"\caption{{{caption}}}", rf"\label{{{label}}}"]
        lines += first if page is pages[0] else [rf"Table~\ref{{{label}}}, continued.\par"]
        lines.append(rf"\smallskip{layout.size}\setlength{{\tabcolsep}}{{4pt}}")
        for index, panel in enumerate(page):
            lines += [r"\par\medskip", *panel.latex] if index else panel.latex
        if page is pages[-1] and notes_fit:
            lines += [r"\par\smallskip", rf"\parbox{{\linewidth}}{{\footnotesize\raggedright{{}}{notes}}}"]
        lines.append(r"\end{table}")
        # LaTeX holds back only so many tables, and notes that stand outside one must not come before it.
        if page is not pages[-1] or not notes_fit:
            lines.append(r"\clearpage")
    if not notes_fit:
        lines.append(rf"{{\footnotesize\raggedright Notes to Table~\ref{{{label}}}. {notes}\par}}")
    return "\n".join(lines) + "\n"


def _label(export: TableExport) -> str:
    """It does not depend on the figures, so a paper's `\\ref` survives a new download."""
    name = export.path.rpartition("/")[2]
    asked = {key: value for key, value in export.parameters.items() if key not in ("decimals", "percent")}
    return f"tab:{digest(repr(asked), 6) if export.path == '/table' else name}"


def _shared_publisher(shown: TableText) -> str:
    """The `org/` that every method's name starts with, which is then said once."""
    starts = {"".join(line.row.method.partition("/")[:2]) for line in shown.lines}
    start = starts.pop() if len(starts) == 1 and len(shown.lines) > 1 else ""
    whole = all(line.row.method.removeprefix(start) for line in shown.lines)
    return start if start.endswith("/") and " " not in start and whole else ""


def _cite(paper_id: str | None) -> str:
    return rf"~\cite{{{citation_key(paper_id)}}}" if paper_id else ""


def _grid(shown: TableText, publisher: str, *, with_metrics: bool) -> Grid:
    rows = [
        Head(row.label.removeprefix(publisher), (), _cite(row.origin_paper_id), _CITATION * bool(row.origin_paper_id))
        for row in (line.row for line in shown.lines)
    ]
    columns = [
        Head(
            h.title,
            (h.metric_and_arrow * with_metrics, h.shots),
            raised(h.mark),
            _MARK * len(h.mark),
            summary=not h.column,
        )
        for h in shown.headings
    ]
    columns += [Head(RECORD, summary=True)] * shown.has_baseline
    cells = [[*line.figures, *[Figure(line.record, False, 0)] * shown.has_baseline] for line in shown.lines]
    return Grid("Method", rows, columns, cells)


def _best_layout(grid: Grid) -> tuple[Layout, bool]:
    """The layout, and whether it is turned: a few methods on many benchmarks are set with those down the side."""
    upright = lay_out(grid)
    if upright.across > 1 and 0 < len(grid.rows) < len(grid.columns):
        turned = lay_out(grid.turned("Benchmark"))
        if turned.across < upright.across:
            return turned, True
    return upright, False


def _caption(shown: TableText, *, several_metrics: bool, turned: bool) -> str:
    parts = [shown.title.rstrip(".") + "."]
    columns = [(heading.metric, heading.column.direction) for heading in shown.headings if heading.column]
    if columns and not several_metrics:
        parts.append(f"Metric: {columns[0][0]}; {DIRECTIONS[columns[0][1]].lower()}.")
    if any(direction.sign for _, direction in columns):
        if several_metrics:
            parts.append("Arrows point the better way.")
        parts.append(f"The best of each {'row' if turned else 'column'} is in bold.")
    return breakable(" ".join(parts))


def _notes(export: TableExport, shown: TableText, publisher: str) -> str:
    def name(source: Source) -> str:
        untitled = source.paper_id and not export.papers[source.paper_id].title
        return _cite(source.paper_id)[1:] if untitled else breakable(source.name) + _cite(source.paper_id)

    notes = [f"Every method's name starts with {publisher}."] if publisher else []
    notes += legend(export, shown)
    printed = [caveat.message for caveat in caveats(export) if caveat.code not in _FOR_THE_AUTHOR]
    sources = sources_note(shown.sources, name, raised)
    return "\n".join(filter(None, [*map(breakable, notes), sources, *map(breakable, printed)]))


def _pages(panels: Sequence[Panel], caption_lines: int) -> list[list[Panel]]:
    pages: list[list[Panel]] = [[]]
    room = LINES_ON_A_PAGE - caption_lines
    for panel in panels:
        if pages[-1] and panel.lines > room:
            pages.append([])
            room = LINES_ON_A_PAGE
        pages[-1].append(panel)
        room -= panel.lines
    return pages


WRITER = TableWriter(".tex", "latex", "application/x-tex", "in LaTeX, ready for a paper that loads booktabs.", _write)
