"""Reading a board: its heading, and one page of its rows.

A result is stored as JSON, whose fields pass into the answer unparsed, so no model is built for a row. Views that want
a typed `Board` parse that same answer.
"""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

import msgspec

from app.domain.entries import Entry
from app.domain.groups import Group
from app.domain.names import natural
from app.domain.settings import as_note, unmarked
from app.schemas.base import Paging
from app.schemas.boards.board import Board, BoardHeading, BoardMetric, BoardQuery, BoardRow, BoardSetting
from app.services import benchmarks
from app.services.boards import grouping, notices
from app.services.boards.grouping import BoardResults, GroupedBoard
from app.services.boards.rows import count_rows, ranks_by_value, rows_of
from app.services.registry import Read
from app.storage import boards as store

# A `BoardRow` whose fields hold JSON text. A field that a stored result leaves out has its default.
_RawRow = msgspec.defstruct(
    "_RawRow",
    [
        (name, msgspec.Raw, msgspec.Raw(msgspec.json.encode(None if field.is_required() else field.default)))
        for name, field in BoardRow.model_fields.items()
    ],
    gc=False,
)
_decode_row: Callable[[str], Any] = msgspec.json.Decoder(_RawRow).decode


class _Part(NamedTuple):
    """The rows of one group that are on a page."""

    group: Group
    rows: slice


def board_json(read: Read, slug: str, query: BoardQuery) -> bytes:
    return page_json(read, group_board(read, slug, query), query, query)


def get_board(read: Read, slug: str, query: BoardQuery) -> Board:
    return Board.model_validate_json(board_json(read, slug, query))


def whole_board(read: Read, slug: str, query: BoardQuery) -> Board:
    """Every row on one page."""
    grouped = group_board(read, slug, query)
    paging = Paging.model_construct(page=1, page_size=sum(_row_counts(grouped, query)) or 1)
    return Board.model_validate_json(page_json(read, grouped, query, paging))


def group_board(read: Read, slug: str, query: BoardQuery) -> GroupedBoard:
    board = grouping.load(read, benchmarks.get(read, slug), history=query.include is not None)
    return grouping.group_results(read, board, query)


def page_json(read: Read, grouped: GroupedBoard, query: BoardQuery, paging: Paging) -> bytes:
    """One page of a board, as the JSON of a `Board`."""
    counts = _row_counts(grouped, query)
    parts = list(_parts_on_page(grouped, counts, paging))
    ids = [e.id for group, rows in parts for _, e in rows_of(grouped, group, distinct=query.distinct).ranked[rows]]
    documents = grouped.board.documents or store.documents(read.connection, ids)
    unfiltered = {group.id: group for group in grouped.board.groups(grouped.metric.name, grouped.split)}
    groups = [_group(grouped, query, part, unfiltered[part.group.id], documents) for part in parts]
    page = paging.of(len(ids), sum(counts))
    return msgspec.json.encode(_heading(grouped, query).model_dump() | {"groups": groups, "page": page.model_dump()})


def has_quotes(grouped: GroupedBoard) -> bool:
    """Whether `distinct` would list fewer rows."""
    return any(count_rows(grouped, group, distinct=True) < len(group.members) for group in grouped.groups)


def _row_counts(grouped: GroupedBoard, query: BoardQuery) -> list[int]:
    """How many rows each group lists."""
    counts = [count_rows(grouped, group, distinct=query.distinct) for group in grouped.groups]
    return [min(count, query.top) for count in counts] if query.top else counts


def _parts_on_page(grouped: GroupedBoard, counts: list[int], paging: Paging) -> Iterator[_Part]:
    to_skip, room = paging.offset, paging.page_size
    for group, count in zip(grouped.groups, counts, strict=True):
        if to_skip >= count:
            to_skip -= count
            continue
        taken = min(count - to_skip, room)
        yield _Part(group, slice(to_skip, to_skip + taken))
        to_skip, room = 0, room - taken
        if not room:
            return


def _group(
    grouped: GroupedBoard, query: BoardQuery, part: _Part, unfiltered: Group, documents: Mapping[str, str]
) -> dict[str, Any]:
    """The fields of a `BoardGroup`. `unfiltered` is the same group with the results that the filters leave out."""
    metric, distinct = grouped.metric.name, query.distinct
    rows = rows_of(grouped, part.group, distinct=distinct)
    among_all = None if unfiltered is part.group else ranks_by_value(grouped, unfiltered, distinct=distinct)
    results = []
    for place, entry in rows.ranked[part.rows]:
        row = _decode_row(documents[entry.id])
        row.value = entry.values[metric]
        row.rank = place
        row.rank_in_group = among_all[row.value] if place and among_all else place
        if span := rows.ranges.get(entry.id):
            row.rank_range = {"best": span[0], "worst": span[1]}
        if distinct:
            row.sources = [quote_of(one, metric) for one in rows.quotes.get(entry.id, [entry])]
        results.append(row)
    return grouped.summary(part.group).model_dump() | {
        "size": len(rows.ranked),
        "uncertainty_kind": rows.uncertainty_kind,
        "full_size": count_rows(grouped, unfiltered, distinct=distinct),
        "results": results,
    }


def quote_of(entry: Entry, metric: str) -> dict[str, Any]:
    """The fields of a `Quote`."""
    return {"result_id": entry.id, "value": entry.values[metric], "source": entry.source, "locator": entry.locator}


def _heading(grouped: GroupedBoard, query: BoardQuery) -> BoardHeading:
    board = grouped.board
    counts = board.metric_counts()
    return BoardHeading(
        **notices.about(grouped, query),
        metrics=[BoardMetric(**vars(metric), results=counts[metric.name]) for metric in board.benchmark.metrics],
        settings=_settings(board),
        grouped_by=list(map(board.label, grouped.split.keys)),
        without_metric=grouped.without_metric,
        hints=notices.hints_of(grouped),
        group_count=len(grouped.groups),
    )


def _settings(board: BoardResults) -> list[BoardSetting]:
    """Each setting once. One that is a note on only some results is listed with the role that it has on the rest."""
    keys = board.labels.keys() - set(map(as_note, board.labels))
    settings = []
    for key in sorted(keys, key=lambda key: natural(unmarked(key))):
        role, decided_by = board.benchmark.rules.role(key)
        settings.append(BoardSetting(key=board.label(key), role=role, decided_by=decided_by))
    return settings
