"""The rows of each group in the order shown, with their ranks, and the pages that are cut from them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from app.domain.boards.repeats import equal_figures
from app.domain.entries import Entry
from app.domain.groups import Group
from app.domain.ranks import rank
from app.domain.uncertainty import SpreadKind, rank_ranges, shared_intervals
from app.schemas.base import Page, Paging
from app.schemas.boards.board import BoardQuery
from app.services.boards.grouping import GroupedBoard

# The best and the worst rank that a result could have, by its id.
RankRanges = Mapping[str, tuple[int, int]]


class GroupRows(NamedTuple):
    ranked: Sequence[tuple[int | None, Entry]]
    # The results that each row stands for, by its id, where equal figures are listed once and it stands for several.
    quotes: Mapping[str, Sequence[Entry]]
    uncertainty_kind: SpreadKind | None
    ranges: RankRanges


class Part(NamedTuple):
    """A group, and those of its rows that are on one page."""

    group: Group
    rows: GroupRows
    shown: Sequence[tuple[int | None, Entry]]


class BoardPage(NamedTuple):
    parts: Sequence[Part]
    page: Page


def cut_page(grouped: GroupedBoard, query: BoardQuery, paging: Paging | None) -> BoardPage:
    """Only the groups on the page are ranked. Without `paging`, the page holds every row."""
    counts = [count_rows(grouped, group, distinct=query.distinct) for group in grouped.groups]
    counts = [min(count, query.top) for count in counts] if query.top else counts
    paging = paging or Paging.model_construct(page=1, page_size=sum(counts) or 1)
    parts, to_skip, room = [], paging.offset, paging.page_size
    for group, count in zip(grouped.groups, counts, strict=True):
        if room and to_skip < count:
            rows = rows_of(grouped, group, distinct=query.distinct)
            parts.append(Part(group, rows, rows.ranked[to_skip : min(count, to_skip + room)]))
            room -= len(parts[-1].shown)
        to_skip = max(to_skip - count, 0)
    return BoardPage(parts, paging.of(paging.page_size - room, sum(counts)))


def has_quotes(grouped: GroupedBoard) -> bool:
    """Whether `distinct` lists fewer rows."""
    return any(_quotes(grouped, group) for group in grouped.groups)


def count_rows(grouped: GroupedBoard, group: Group, *, distinct: bool) -> int:
    folded = sum([len(same) - 1 for same in _quotes(grouped, group).values()]) if distinct else 0
    return len(group.members) - folded


def rows_of(grouped: GroupedBoard, group: Group, *, distinct: bool) -> GroupRows:
    """With `distinct`, a contestant's equal figures are one row: that of the earliest."""
    metric = grouped.metric
    quotes = _quotes(grouped, group) if distinct else {}

    def find() -> GroupRows:
        ranked = grouped.ranked(group)
        if later := {entry.id for same in quotes.values() for entry in same[1:]}:
            ranked = rank([entry for _, entry in ranked if entry.id not in later], metric.name, metric.direction)
        placed = [entry for place, entry in ranked if place] if ranked[0][1].uncertainty else []
        shared = shared_intervals([(entry.values[metric.name], entry.uncertainty.get(metric.name)) for entry in placed])
        if shared is None:
            return GroupRows(ranked, quotes, None, {})
        ranges = zip([entry.id for entry in placed], rank_ranges(shared[1], metric.direction), strict=True)
        return GroupRows(ranked, quotes, shared[0], dict(ranges))

    return group.memo(("rows", metric.name, bool(quotes)), find)


def ranks_by_value(grouped: GroupedBoard, group: Group, *, distinct: bool) -> Mapping[float, int]:
    """The rank that each of a group's figures has. Equal figures tie, so that is all that a rank depends on."""
    name, ranked = grouped.metric.name, rows_of(grouped, group, distinct=distinct).ranked
    return group.memo(("ranks", name, distinct), lambda: {e.values[name]: place for place, e in ranked if place})


def _quotes(grouped: GroupedBoard, group: Group) -> Mapping[str, Sequence[Entry]]:
    name = grouped.metric.name
    return group.memo(
        ("quotes", name),
        lambda: {same[0].id: same for repeats in grouped.repeats(group) for same in equal_figures(repeats, name)},
    )
