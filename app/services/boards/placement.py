"""Where a result that was just posted stands on its board."""

from app.schemas.boards.board import Selection
from app.schemas.results.result import (
    OnConflict,
    Placement,
    Result,
    ResultIn,
    ResultReceipt,
)
from app.services import benchmarks
from app.services.boards import grouping
from app.services.registry import Read, Write
from app.services.results.posting import create_result


def preview_result(write: Write, body: ResultIn, on_conflict: OnConflict) -> ResultReceipt:
    """For a dry run, whose result can be placed only before it is rolled back."""
    return placed(write, create_result(write, body, on_conflict))


def placed(read: Read, receipt: ResultReceipt) -> ResultReceipt:
    return receipt.replace(placement=placement_of(read, receipt.result))


def placement_of(read: Read, result: Result) -> Placement | None:
    """Where a result stands on its default board: that of the primary metric, or else of one that it has."""
    board = grouping.load(read, benchmarks.named_in(read, result.benchmark))
    member = next((member for member in reversed(board.members) if member.entry.id == result.id), None)
    if member is None:
        return None
    metric = board.benchmark.leading(member.entry.values)
    grouped = grouping.group_results(read, board, Selection.model_construct(metric=metric.name))
    key = grouped.split.key_of(member)
    group = next(group for group in grouped.groups if group.key == key)
    place = next(place for place, other in grouped.ranked(group) if other is member.entry)
    return Placement(metric=metric.name, group_id=group.id, rank=place, size=len(group.members))
