"""Posting and reading results."""

from collections import Counter

from app.domain.errors import Fault, NotFound
from app.domain.terms import Outcome
from app.schemas.boards.board import Selection
from app.schemas.catalog.search import Kind
from app.schemas.results.result import (
    BatchIn,
    BatchItem,
    BatchReceipt,
    OnConflict,
    Placement,
    Result,
    ResultIn,
    ResultList,
    ResultQuery,
    ResultReceipt,
)
from app.services import benchmarks, names
from app.services.boards import grouping
from app.services.registry import Read, Write
from app.services.results.drafts import Submission
from app.services.results.recording import record
from app.storage import results as store
from app.storage.results import StoredResult


def stored(read: Read, id: str) -> StoredResult:
    if found := store.get_many(read.connection, [id]).get(id):
        return found
    raise NotFound(f"No result has the id '{id}'. GET /results lists them.", code="unknown_result")


def get_result(read: Read, id: str) -> Result:
    return stored(read, id).result


def list_results(read: Read, query: ResultQuery) -> ResultList:
    benchmark, method = (
        benchmarks.filter_slug(read, query.benchmark),
        names.filter_slug(read, Kind.METHOD, query.method),
    )
    return ResultList.of(*store.page(read.connection, query, benchmark, method), query)


def create_result(write: Write, body: ResultIn, on_conflict: OnConflict) -> ResultReceipt:
    """The receipt is placed only in a dry run. Otherwise the caller places it after the commit, outside the lock."""
    (recorded,) = record(write, [Submission(body, ("body",))], on_conflict)
    receipt = ResultReceipt(
        outcome=recorded.outcome, result=recorded.result, placement=None, warnings=recorded.warnings
    )
    return placed(write, receipt) if write.dry_run else receipt


def create_batch(write: Write, batch: BatchIn, on_conflict: OnConflict) -> BatchReceipt:
    items = [(("body", "results", index), item) for index, item in enumerate(batch.results)]
    submissions = [Submission(item, loc) for loc, item in items if isinstance(item, ResultIn)]
    faults = [Fault((*loc, *f.loc), f.message) for loc, item in items if isinstance(item, list) for f in item]
    recorded = record(write, submissions, on_conflict, faults)
    counts = Counter(one.outcome for one in recorded)
    return BatchReceipt(
        created=counts[Outcome.CREATED],
        updated=counts[Outcome.UPDATED],
        unchanged=counts[Outcome.UNCHANGED],
        items=[BatchItem(id=one.result.id, outcome=one.outcome) for one in recorded],
        warnings=[warning for one in recorded for warning in one.warnings],
    )


def placed(read: Read, receipt: ResultReceipt) -> ResultReceipt:
    return receipt.replace(placement=placement_of(read, receipt.result))


def placement_of(read: Read, result: Result) -> Placement | None:
    """Where a result stands on its default board: that of the primary metric, or else of one that it has."""
    board = grouping.load(read, benchmarks.named_in(read, result.benchmark))
    entry = next((member.entry for member in board.members if member.entry.id == result.id), None)
    if entry is None:
        return None
    metric = board.benchmark.leading(entry.values)
    grouped = grouping.group_results(read, board, Selection.model_construct(metric=metric.name))
    group = next(group for group in grouped.groups if any(member.entry is entry for member in group.members))
    place = next(place for place, other in grouped.ranked(group) if other is entry)
    return Placement(metric=metric.name, group_id=group.id, rank=place, size=len(group.members))
