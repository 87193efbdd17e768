"""Reading a board.

Each result is stored as JSON that is ready to send, so a board is spliced from text and builds no model for a row.
Views that want a typed `Board` parse that same text.
"""

import sys
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, repeat, starmap

from app.domain.groups import Group
from app.domain.names import natural
from app.domain.terms import Status
from app.domain.uncertainty import rank_ranges, shared_intervals
from app.schemas.base import Paging
from app.schemas.boards.board import Board, BoardHeading, BoardMetric, BoardQuery, BoardSetting
from app.schemas.catalog.benchmarks import Benchmark
from app.services import benchmarks
from app.services.boards import grouping, notices
from app.services.boards.grouping import GroupedBoard
from app.services.registry import Read

# A rank, a value, a range of ranks, and the result's stored JSON.
_Row = tuple[int | None, float, tuple[int, int] | None, str]
# What a row weighs besides its JSON.
_ROW_BYTES = 192


@dataclass(frozen=True, slots=True)
class _Ordered:
    """A whole board in order, from which any page is cut. Objects are JSON that lacks its closing brace."""

    heading: str
    groups: Sequence[str]
    # Where each group's rows start, and last where they all end.
    starts: Sequence[int]
    rows: Sequence[_Row]

    @property
    def size(self) -> int:
        return sum(map(sys.getsizeof, self.groups)) + sum([sys.getsizeof(row[3]) + _ROW_BYTES for row in self.rows])


def board_json(read: Read, slug: str, query: BoardQuery) -> str:
    return _cut(_ordered(read, benchmarks.get(read, slug), query), query)


def get_board(read: Read, slug: str, query: BoardQuery) -> Board:
    return Board.model_validate_json(board_json(read, slug, query))


def whole_board(read: Read, slug: str, query: BoardQuery) -> Board:
    """Every row on one page."""
    ordered = _ordered(read, benchmarks.get(read, slug), query)
    return Board.model_validate_json(_cut(ordered, Paging.model_construct(page=1, page_size=len(ordered.rows) or 1)))


def _ordered(read: Read, benchmark: Benchmark, query: BoardQuery) -> _Ordered:
    key = (
        "order",
        benchmark.slug,
        benchmark.revision,
        benchmark.updated_at,
        query.model_dump_json(exclude={"page", "page_size"}),
    )
    cached: _Ordered | None = read.cache.get(key)
    if cached:
        return cached
    grouped = grouping.group_results(read, grouping.load(read, benchmark, history=query.include is not None), query)
    groups = [_ranked(grouped, group, query.top) for group in grouped.groups]
    ordered = _Ordered(
        heading=_heading(grouped, query).model_dump_json()[:-1],
        groups=[summary for summary, _ in groups],
        starts=[0, *accumulate(len(rows) for _, rows in groups)],
        rows=[row for _, rows in groups for row in rows],
    )
    if len(ordered.rows) > query.page_size and read.cache.capacity:
        read.cache.put(key, ordered, ordered.size + len(key[-1]) + len(ordered.heading))
    return ordered


def _ranked(grouped: GroupedBoard, group: Group, top: int | None) -> tuple[str, list[_Row]]:
    name = grouped.metric.name
    ranked, summary = grouped.ranked(group), grouped.summary(group)
    ranges: Iterable[tuple[int, int]] = ()
    if ranked[0][1].uncertainty and (
        shared := shared_intervals([(e.values[name], e.uncertainty.get(name)) for place, e in ranked if place])
    ):
        summary = summary.replace(uncertainty_kind=shared[0])
        ranges = rank_ranges(shared[1], grouped.metric.direction)
    rows = [
        (place, entry.values[name], span, entry.document)
        for (place, entry), span in zip(ranked[:top], chain(ranges, repeat(None)), strict=False)
    ]
    return summary.model_dump_json()[:-1], rows


def _row_json(place: int | None, value: float, span: tuple[int, int] | None, document: str) -> str:
    rank_range = f'{{"best":{span[0]},"worst":{span[1]}}}' if span else "null"
    return f'{{"rank":{place or "null"},"value":{value!r},"rank_range":{rank_range},{document[1:]}'


def _heading(grouped: GroupedBoard, query: BoardQuery) -> BoardHeading:
    board, benchmark = grouped.board, grouped.board.benchmark
    active = Status.ACTIVE
    counts = Counter(chain.from_iterable([entry.values for entry, _ in board.members if entry.status is active]))
    roles = {key: benchmark.rules.role(key) for key in sorted(board.labels, key=natural)}
    return BoardHeading(
        **notices.about(grouped, query),
        metrics=[BoardMetric(**vars(metric), results=counts[metric.name]) for metric in benchmark.metrics],
        settings=[BoardSetting(key=board.label(key), role=role, decided_by=by) for key, (role, by) in roles.items()],
        grouped_by=[board.label(key) for key in grouped.split.keys],
        without_metric=grouped.without_metric,
        hints=notices.hints_of(grouped),
    )


def _cut(ordered: _Ordered, paging: Paging) -> str:
    total = len(ordered.rows)
    start, end = min(paging.offset, total), min(paging.offset + paging.page_size, total)

    def groups() -> Iterator[str]:
        for index in range(bisect_right(ordered.starts, start) - 1, len(ordered.groups)):
            if ordered.starts[index] >= end:
                return
            rows = ordered.rows[max(start, ordered.starts[index]) : min(end, ordered.starts[index + 1])]
            yield f'{ordered.groups[index]},"results":[{",".join(starmap(_row_json, rows))}]}}'

    return (
        f'{ordered.heading},"groups":[{",".join(groups())}],"page":{paging.of(end - start, total).model_dump_json()}}}'
    )
