"""Posting one result, or a batch."""

from collections import Counter

from app.domain.errors import Fault
from app.domain.terms import Outcome
from app.schemas.results.result import (
    BatchIn,
    BatchItem,
    BatchReceipt,
    OnConflict,
    ResultIn,
    ResultReceipt,
)
from app.services.registry import Write
from app.services.results.drafts import Submission
from app.services.results.recording import record


def create_result(write: Write, body: ResultIn, on_conflict: OnConflict) -> ResultReceipt:
    """The receipt has no placement yet: `boards/placement.py` adds it, outside the write lock."""
    (recorded,) = record(write, [Submission(body, ("body",))], on_conflict)
    return ResultReceipt(outcome=recorded.outcome, result=recorded.result, placement=None, warnings=recorded.warnings)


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
