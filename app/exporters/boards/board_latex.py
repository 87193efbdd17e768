"""A board as booktabs tables, to `\\input` into a paper."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from app.domain.boards.row_labels import label_rows
from app.domain.figures import aligned
from app.domain.terms import Status, Unit
from app.exporters.boards.export import Export, Writer
from app.exporters.latex import breakable, citation_key, text
from app.exporters.wording import COMPARABILITY, DIRECTIONS, group_title, rank_scope, readable_spread, spread_words
from app.schemas.boards.board import BoardGroup, BoardRow

# A tabular cannot break across pages, and what overflows is lost. These estimate what fits on an article's page.
_LINES_ON_A_PAGE = 38
_CHARACTERS_IN_A_LINE = 68
# Said once below the table, where each row would have no room for it.
_UNKNOWN_KIND = " (kind unknown)"


@dataclass(frozen=True, slots=True)
class _Block:
    latex: str
    lines: int


@dataclass(frozen=True, slots=True)
class _Columns:
    """Shares of the line's width."""

    method: float
    spread: float

    @property
    def count(self) -> int:
        return 4 if self.spread else 3


def _lines(shown: str, share: float = 1) -> int:
    return math.ceil(len(shown) / (share * _CHARACTERS_IN_A_LINE))


def _paragraph(share: float, latex: str) -> str:
    return rf"\parbox[t]{{{share}\linewidth}}{{\raggedright {latex}\strut}}"


def _write(export: Export) -> str:
    board, benchmark, metric = export.board, export.benchmark, export.board.metric
    spreads = [spread_words(row.uncertainty.get(metric.name)) for group in board.groups for row in group.results]
    columns = _Columns(0.34, 0.28) if any(spreads) else _Columns(0.64, 0)
    origin = f"Source: {export.url()} (revision {benchmark.revision}, {benchmark.updated_at[:10]})."
    notes = [*(caveat.message for caveat in board.caveats), origin]
    if any(_UNKNOWN_KIND in spread for spread in spreads):
        notes.insert(0, "A ± is of unknown kind: its source did not say what it measures.")
    if board.page.loaded < board.page.total:
        notes.insert(0, f"{board.page.loaded} of {board.page.total} results are shown.")
    pages = _pages(export, columns, closing_lines=sum(map(_lines, notes)))
    unit = {Unit.PERCENT: " (%)", Unit.FRACTION: " (fraction)"}.get(metric.unit or Unit.SCALAR, "")
    name = text(metric.name + unit)
    caption = f"{text(benchmark.title)}: {name}. {DIRECTIONS[metric.direction]}."
    if metric.direction.sign:
        caption += " Results are ranked only inside a group; the best of each is in bold."
    header = ["Rank", "Method", name if len(metric.name + unit) <= 14 else "Value", "Uncertainty"][: columns.count]
    lines = [f"% {' '.join(origin.split())}", rf"% Needs \usepackage{{booktabs}}. Its papers: {export.url('.bib')}"]
    for number, page in enumerate(pages):
        last = number == len(pages) - 1
        lines += [r"\begin{table}[htbp]", r"\centering\small"]
        lines += (
            [rf"{text(benchmark.title)}, continued.\par\smallskip"] if number else [rf"\caption{{{caption}}}\smallskip"]
        )
        lines += [] if number else [rf"\label{{tab:{benchmark.slug}}}"]
        lines += [rf"\begin{{tabular}}{{{'rlrl'[: columns.count]}}}", r"\toprule", " & ".join(header) + r" \\"]
        lines += [*(block.latex for block in page), r"\bottomrule", r"\end{tabular}"]
        if last:
            lines += [r"\par\smallskip\footnotesize\raggedright", *(rf"{{}}{breakable(note)}\par" for note in notes)]
        # LaTeX holds back only so many tables.
        lines += [r"\end{table}"] if last else [r"\end{table}", r"\clearpage"]
    return "\n".join(lines) + "\n"


def _pages(export: Export, columns: _Columns, closing_lines: int) -> list[list[_Block]]:
    pages: list[list[_Block]] = [[]]
    room = _LINES_ON_A_PAGE
    groups = export.board.groups
    for group in groups:
        heading = _heading(group, columns)
        for index, row in enumerate(_rows(export, group, columns)):
            last = group is groups[-1] and index == len(group.results) - 1
            if pages[-1] and room < row.lines + (0 if index else heading.lines) + (closing_lines if last else 0):
                pages.append([])
                room = _LINES_ON_A_PAGE
            # A group that runs on repeats its heading, so that no row appears without its conditions.
            blocks = [row] if index and pages[-1] else [heading, row]
            pages[-1] += blocks
            room -= sum(block.lines for block in blocks)
    return pages


def _heading(group: BoardGroup, columns: _Columns) -> _Block:
    words = f"{group_title(group)}. {COMPARABILITY[group.comparability]} {rank_scope(group)}".strip()
    cell = _paragraph(0.95, rf"\textit{{{breakable(words)}}}")
    return _Block(f"\\midrule\n\\multicolumn{{{columns.count}}}{{l}}{{{cell}}} \\\\", _lines(words) + 1)


def _rows(export: Export, group: BoardGroup, columns: _Columns) -> Iterator[_Block]:
    metric = export.board.metric.name
    figures = aligned([row.value for row in group.results])
    for row, value, name in zip(group.results, figures, _names(export, group), strict=True):
        remarks = ["derived"] * (metric in row.derived) + [row.status.value] * (row.status is not Status.ACTIVE)
        method, shown = breakable(name), f"$-${value[1:]}" if value.startswith("-") else value
        if row.rank_in_group == 1:
            method, shown = rf"\textbf{{{method}}}", rf"\textbf{{{shown}}}"
        method += (f" ({', '.join(remarks)})" if remarks else "") + _cite(row)
        spread = readable_spread(row.uncertainty.get(metric)).removesuffix(_UNKNOWN_KIND)
        cells = [
            str(row.rank_in_group or "--"),
            _paragraph(columns.method, method) if _lines(name, columns.method * 0.8) > 1 else method,
            shown,
            _paragraph(columns.spread, text(spread)) if _lines(spread, columns.spread or 1) > 1 else text(spread),
        ]
        height = max(_lines(name, columns.method * 0.8), _lines(spread, columns.spread or 1))
        yield _Block(" & ".join(cells[: columns.count]) + r" \\", height)


def _names(export: Export, group: BoardGroup) -> list[str]:
    """Each row's method, with what tells it from the other rows."""
    labels = label_rows(export.benchmark.rules, group.results)
    return [
        f"{row.method} ({label})" if str(label) else row.method
        for row, label in zip(group.results, labels, strict=True)
    ]


def _cite(row: BoardRow) -> str:
    keys = [citation_key(id) for id in dict.fromkeys((row.origin_paper_id, row.paper_id)) if id]
    return rf"~\cite{{{','.join(keys)}}}" if keys else ""


WRITER = Writer(
    ".tex", "latex", "application/x-tex", "A board as LaTeX tables, with the best of each group in bold.", _write
)
