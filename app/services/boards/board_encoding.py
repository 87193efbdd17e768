"""A page of a board as the JSON of a `Board`, or as the model.

A result is stored as JSON, whose fields pass into the answer unparsed, so no model is built for a row. Views that want
a typed `Board` parse those same rows.
"""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import msgspec
from msgspec.json import encode
from pydantic.fields import FieldInfo

from app.domain.entries import Entry
from app.domain.groups import Group
from app.domain.names import natural
from app.domain.settings import as_note, unmarked
from app.schemas.base import Page
from app.schemas.boards.board import Board, BoardGroup, BoardHeading, BoardMetric, BoardQuery, BoardRow, BoardSetting
from app.services.boards import notices
from app.services.boards.grouping import BoardResults, GroupedBoard
from app.services.boards.paired_ranks import PairedRanks
from app.services.boards.rows import BoardPage, Part, count_rows, ranks_by_value


def _default(field: FieldInfo) -> msgspec.Raw | None:
    """None is quicker to encode than the text `null`."""
    return None if field.is_required() or field.default is None else msgspec.Raw(encode(field.default))


# A `BoardRow` whose fields hold JSON text. A field that a stored result leaves out has its default.
_RawRow = msgspec.defstruct(
    "_RawRow", [(name, msgspec.Raw, _default(field)) for name, field in BoardRow.model_fields.items()], gc=False
)
_decode_row: Callable[[str], Any] = msgspec.json.Decoder(_RawRow).decode


class BoardAnswer(NamedTuple):
    heading: BoardHeading
    # The fields of each `BoardGroup`, whose rows are `_RawRow`s.
    groups: list[dict[str, Any]]
    page: Page

    def json(self) -> bytes:
        return encode(self.heading.model_dump() | {"groups": self.groups, "page": vars(self.page)})

    def model(self) -> Board:
        """Parsed a row at a time, since no other thread can run during one parse."""
        groups = [
            BoardGroup(**group | {"results": [BoardRow.model_validate_json(encode(row)) for row in group["results"]]})
            for group in self.groups
        ]
        return Board(**vars(self.heading), groups=groups, page=self.page)


def answer_for(
    grouped: GroupedBoard, query: BoardQuery, page: BoardPage, documents: Mapping[str, str], paired: PairedRanks
) -> BoardAnswer:
    """`documents` holds the stored JSON of the page's results, by id."""
    unfiltered = {group.id: group for group in grouped.board.groups(grouped.metric.name, grouped.split)}
    groups = [_group(grouped, query, part, unfiltered[part.group.id], documents, paired) for part in page.parts]
    return BoardAnswer(_heading(grouped, query), groups, page.page)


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


def _group(
    grouped: GroupedBoard,
    query: BoardQuery,
    part: Part,
    unfiltered: Group,
    documents: Mapping[str, str],
    paired: PairedRanks,
) -> dict[str, Any]:
    """The fields of a `BoardGroup`. `unfiltered` is the same group with the results that the filters leave out."""
    metric, distinct, rows = grouped.metric.name, query.distinct, part.rows
    among_all = None if unfiltered is part.group else ranks_by_value(grouped, unfiltered, distinct=distinct)
    results = []
    for place, entry in part.shown:
        row = _decode_row(documents[entry.id])
        row.value = entry.values[metric]
        row.rank = place
        row.rank_in_group = among_all[row.value] if place and among_all else place
        if span := rows.ranges.get(entry.id):
            row.rank_range = {"best": span[0], "worst": span[1]}
        if tested := paired.get(entry.id):
            row.paired_rank_range = {"best": tested.best, "worst": tested.worst}
            row.with_the_leader = tested.with_the_leader
        if distinct:
            row.sources = [quote_of(one, metric) for one in rows.quotes.get(entry.id, [entry])]
        results.append(row)
    return vars(grouped.summary(part.group)) | {
        "size": len(rows.ranked),
        "uncertainty_kind": rows.uncertainty_kind,
        "full_size": count_rows(grouped, unfiltered, distinct=distinct),
        "results": results,
    }


def quote_of(entry: Entry, metric: str) -> dict[str, Any]:
    """The fields of a `Quote`."""
    return {"result_id": entry.id, "value": entry.values[metric], "source": entry.source, "locator": entry.locator}
