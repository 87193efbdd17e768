"""A board as lines of text for a terminal."""

import shlex
from collections.abc import Iterator
from unicodedata import east_asian_width

from app.domain.boards.row_labels import RowLabel, source_of
from app.domain.figures import aligned
from app.domain.terms import Status
from app.exporters.boards.board_labels import describe_rows
from app.exporters.wording import (
    COMPARABILITY,
    DIRECTIONS,
    group_title,
    rank_scope,
    readable_spread,
    sources_words,
)
from app.schemas.boards.board import Board, BoardGroup, BoardRow
from app.schemas.catalog.benchmarks import Benchmark

# A setting may be a whole prompt.
_LONGEST_VALUE = 60


def board_lines(benchmark: Benchmark, board: Board) -> Iterator[str]:
    metric, page = board.metric, board.page
    yield board.benchmark.title
    yield f"{metric.name} ({metric.unit.lower() if metric.unit else 'unit unknown'}). {DIRECTIONS[metric.direction]}."
    if others := [other.name for other in board.metrics if other.results and other.name != metric.name]:
        yield f"Other metrics (--metric): {', '.join(others)}."
    for group in board.groups:
        yield ""
        yield from _group_lines(benchmark, group, metric.name)
    yield ""
    if not board.groups:
        yield f"There are only {page.pages:,} pages." if page.total else "No results to show."
    if board.without_metric:
        yield f"Results without a value for this metric: {board.without_metric:,}."
    yield from (caveat.message for caveat in board.caveats)
    yield from (h.message.replace(f"ignore={h.key}", f"--ignore {shlex.quote(h.key)}", 1) for h in board.hints)
    if board.groups and page.pages > 1:
        yield f"Page {page.number:,} of {page.pages:,}. --page shows another."


def _group_lines(benchmark: Benchmark, group: BoardGroup, metric: str) -> Iterator[str]:
    shared, labels = describe_rows(benchmark.rules, group)
    conditions = {key: _shortened(v) if isinstance(v, str) else v for key, v in (group.conditions | shared).items()}
    sources = [sources_words(row) or source_of(row) or "source unknown" for row in group.results]
    one_source = len(set(sources)) == 1
    yield group_title(group.replace(conditions=conditions))
    source = f"Source: {sources[0]}." if one_source and source_of(group.results[0]) else ""
    about = (f"{group.comparability}: {COMPARABILITY[group.comparability]}", source, rank_scope(group))
    yield " ".join(filter(None, about))

    columns = [
        _padded([f"{row.rank_in_group:,}" if row.rank_in_group else "-" for row in group.results], right=True),
        _padded([" ".join(row.method.split()) for row in group.results]),
        _padded(aligned([row.value for row in group.results]), right=True),
        _padded([_remark(row, metric) for row in group.results]),
        _padded(list(map(_label, labels))),
        [""] * len(sources) if one_source else list(map(_shortened, sources)),
    ]
    for cells in zip(*columns, strict=True):
        yield f"  {'  '.join(filter(None, cells))}".rstrip()


def _remark(row: BoardRow, metric: str) -> str:
    remark = "derived" if metric in row.derived else readable_spread(row.uncertainty.get(metric))
    remark = f"{remark} (cannot be told from the first)".strip() if row.with_the_leader else remark
    return remark if row.status is Status.ACTIVE else f"{row.status} {remark}".strip()


def _label(label: RowLabel) -> str:
    """Without the source, which has a column of its own."""
    return str(RowLabel({key: _shortened(value) for key, value in label.settings.items()}, date=label.date))


def _shortened(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _LONGEST_VALUE else f"{line[: _LONGEST_VALUE - 1]}…"


def _padded(cells: list[str], *, right: bool = False) -> list[str]:
    widths = [sum(2 if east_asian_width(letter) in "WF" else 1 for letter in cell) for cell in cells]
    widest = max(widths)
    gaps = (" " * (widest - width) for width in widths)
    return [gap + cell if right else cell + gap for cell, gap in zip(cells, gaps, strict=True)]
