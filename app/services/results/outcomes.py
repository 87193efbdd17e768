"""What sending a result does, given the result that is stored under its id: create, update or leave unchanged."""

from msgspec import Struct
from msgspec.structs import replace

from app.domain.errors import Conflict, Fault, Invalid
from app.domain.terms import Outcome, Status
from app.schemas.base import Notice
from app.schemas.catalog.benchmarks import Benchmark
from app.schemas.results.result import OnConflict, Result
from app.services.registry import Write
from app.services.results.checks import result_faults
from app.services.results.drafts import Submission
from app.services.results.outdated_figures import drop_outdated
from app.services.results.resending import merge
from app.services.results.revisions import Revision, normalize_metrics
from app.storage import changes
from app.storage.results import StoredResult


class Sent(Struct, gc=False):
    """A submission with its names resolved."""

    submission: Submission
    digest: str
    benchmark: Benchmark
    draft: Result


class Recorded(Struct, gc=False):
    outcome: Outcome
    result: Result
    warnings: list[Notice] = []
    # The earlier result that a `possible_duplicate` warning names.
    twin: str | None = None
    # None where nothing changes.
    revision: Revision | None = None


def create(sent: Sent, seq: int) -> Recorded:
    # A draft already has the metrics' present names.
    result = normalize_metrics(sent.benchmark, sent.draft) if sent.benchmark.adjustments else sent.draft
    stored = StoredResult(seq, result, (sent.digest,), id_derived=sent.submission.body.id is None)
    return Recorded(Outcome.CREATED, result, revision=Revision(None, stored, "created"))


def bring_back(write: Write, sent: Sent, before: StoredResult) -> Recorded:
    """Puts a result that left with its import back on the board. It keeps its owner, and any correction."""
    held, is_retry = before.result, sent.digest in before.sent or sent.submission.body.id is None
    if not is_retry:
        write.actor.require_owner(held.submitted_by, f"the result '{held.id}'")
    keeps_content = is_retry and (sent.submission.same_as or _was_corrected(write, held))
    if not keeps_content:
        before = replace(before, sent=(sent.digest,))
    recorded = _changed(back_on_board(sent.benchmark, before, held if keeps_content else sent.draft, "created"))
    recorded.warnings += _why_kept(recorded.result, sent)
    return recorded


def back_on_board(
    benchmark: Benchmark, before: StoredResult, content: Result, action: str, reason: str | None = None
) -> Revision:
    back = normalize_metrics(benchmark, content).replace(
        status=Status.ACTIVE, superseded_by=None, supersedes=[], submitted_by=before.result.submitted_by
    )
    return Revision.of(replace(before, undone=False, retracted_by_curator=None), back, action, reason)


def _was_corrected(write: Write, result: Result) -> bool:
    # Being made and being undone take two versions.
    return result.version > 2 and any(
        entry.action == "corrected"
        for entry in changes.histories(write.connection, changes.RESULT, [result.id])[result.id]
    )


def keep(sent: Sent, before: StoredResult) -> Recorded:
    return Recorded(Outcome.UNCHANGED, before.result, _why_kept(before.result, sent))


def _why_kept(held: Result, sent: Sent) -> list[Notice]:
    """A warning where the board does not show what was sent."""
    if held.status is not Status.ACTIVE:
        return [Notice(code=f"result_{held.status}", message=f"Result '{held.id}' stays {held.status}.")]
    if sent.submission.same_as or all(held.values.get(name) == value for name, value in sent.draft.values.items()):
        return []
    message = (
        f"Result '{held.id}' was sent before, and holds other values: it was corrected, or first sent in "
        f"other units. They are kept; PATCH /results/{held.id} changes them."
    )
    return [Notice(code="result_corrected", message=message)]


def update(write: Write, sent: Sent, before: StoredResult, on_conflict: OnConflict, *, whole: bool) -> Recorded:
    """Lays another body over the result with its id. With `whole`, what the new body leaves out is dropped."""
    held, benchmark, warnings = before.result, sent.benchmark, list[Notice]()
    if held.benchmark != benchmark.slug and not whole:
        raise _conflict([Fault(("id",), f"'{held.id}' is a result of '{held.benchmark}'")])
    if whole:
        kept = ("status", "supersedes", "superseded_by", "submitted_by", "version")
        merged, overwrites = sent.draft.replace(**{name: getattr(held, name) for name in kept}), True
    else:
        stated = sent.submission.body.provenance is not None
        merged, conflicts = merge(benchmark.rules, held, sent.draft, provenance_stated=stated)
        if overwrites := bool(conflicts):
            if on_conflict is OnConflict.ERROR:
                raise _conflict(conflicts)
            merged, warnings = drop_outdated(benchmark, held, merged, sent.draft.values)
    if faults := list(result_faults(benchmark, merged)):
        raise Invalid.of(faults)
    if (merged := normalize_metrics(benchmark, merged)) == held:
        return keep(sent, before)
    write.actor.require_owner(held.submitted_by, f"the result '{held.id}'")
    # An overwritten body is no longer a retry: sending it again asks for the old values back.
    accepted = (sent.digest,) if overwrites else (*before.sent, sent.digest)
    derived = before.id_derived or held.id in before.sent
    recorded = _changed(Revision.of(replace(before, sent=accepted, id_derived=derived), merged, "updated"))
    recorded.warnings += warnings
    return recorded


def _conflict(faults: list[Fault]) -> Conflict:
    return Conflict("The result differs from what is recorded under its id.", faults=faults)


def _changed(revision: Revision) -> Recorded:
    return Recorded(Outcome(revision.action), revision.after.result, revision=revision)
