"""The one write path for results. The API, imports and finished runs all come through `record`."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from app.domain.errors import Conflict, Fault, Invalid, Location, summarise
from app.domain.names import fold
from app.domain.terms import Outcome, Status
from app.schemas.base import Notice
from app.schemas.catalog.benchmarks import Benchmark
from app.schemas.catalog.search import Kind
from app.schemas.results.result import OnConflict, Result, ResultIn
from app.services import benchmarks, names
from app.services.registry import Write
from app.services.results.drafts import Submission, digest_of, draft, metric_faults, result_faults, unit_warnings
from app.services.results.resending import merge
from app.services.results.revisions import Revision, normalize_metrics, store_all
from app.storage import results as store
from app.storage.results import StoredResult


@dataclass(slots=True)
class Recorded:
    outcome: Outcome
    result: Result
    warnings: list[Notice] = field(default_factory=list)
    # The earlier result that a `possible_duplicate` warning names.
    twin: str | None = None


def record(
    write: Write,
    submissions: Sequence[Submission],
    on_conflict: OnConflict = OnConflict.ERROR,
    faults: Iterable[Fault] = (),
) -> list[Recorded]:
    """Stores all the submissions, or raises with every fault among them. `faults` are those already found."""
    known = benchmarks.resolve(write, {submission.body.benchmark for submission in submissions})
    methods = names.ensure(write, Kind.METHOD, (submission.body.method for submission in submissions))
    digests = [digest_of(submission) for submission in submissions]
    wanted = {submission.body.id or digest for submission, digest in zip(submissions, digests, strict=True)}
    wanted |= {submission.body.reproduces for submission in submissions if submission.body.reproduces}
    batch = _Batch(write, on_conflict, store.get_many(write.connection, wanted), list(faults))

    for submission, digest in zip(submissions, digests, strict=True):
        body = submission.body
        if (benchmark := known.get(body.benchmark)) is None:
            batch.refuse(submission.loc, [Fault(("benchmark",), benchmarks.unknown(body.benchmark))])
        # A retry may name two metrics that have been merged since, so it is not checked again.
        elif batch.is_retry(body, digest) or not batch.refuse(submission.loc, metric_faults(benchmark, body)):
            sent = draft(submission, body.id or digest, benchmark, methods[fold(body.method)], write.actor.name)
            batch.take(submission, benchmark, sent, digest)
    batch.finish({benchmark.slug: benchmark for benchmark in known.values()})
    return batch.recorded


def link_faults(result: Result, others: Mapping[str, StoredResult]) -> Iterator[Fault]:
    if result.reproduces:
        original = others.get(result.reproduces)
        if original is None or result.reproduces == result.id or original.result.benchmark != result.benchmark:
            yield Fault(("reproduces",), f"'{result.reproduces}' is not another result of '{result.benchmark}'")


@dataclass
class _Batch:
    """Takes submissions in order, each seeing the ones before it, and writes once at the end."""

    write: Write
    on_conflict: OnConflict
    held: dict[str, StoredResult]
    faults: list[Fault]
    conflicts: list[Fault] = field(default_factory=list)
    recorded: list[Recorded] = field(default_factory=list)
    pending: list[tuple[Revision, Recorded]] = field(default_factory=list)

    def refuse(self, loc: Location, faults: Iterable[Fault]) -> bool:
        found = [Fault((*loc, *fault.loc), fault.message) for fault in faults]
        self.faults += found
        return bool(found)

    def is_retry(self, body: ResultIn, digest: str) -> bool:
        before = self.held.get(body.id or digest)
        return before is not None and digest in before.sent and not before.undone

    def take(self, submission: Submission, benchmark: Benchmark, sent: Result, digest: str) -> None:
        before = self.held.get(sent.id)
        if before is None:
            self._accept(
                submission,
                benchmark,
                Revision(None, StoredResult(normalize_metrics(benchmark, sent), (digest,)), "created"),
            )
        elif before.undone:
            if digest not in before.sent:
                self.write.actor.require_owner(before.result.submitted_by, f"the result '{sent.id}'")
            back = normalize_metrics(benchmark, sent).replace(version=before.result.version + 1)
            self._accept(submission, benchmark, Revision(before, StoredResult(back, (digest,)), "created"))
        elif digest in before.sent or submission.body.id is None:
            self._keep(before.result, sent)
        else:
            self._merge(submission, benchmark, before, sent, digest)

    def _merge(
        self, submission: Submission, benchmark: Benchmark, before: StoredResult, sent: Result, digest: str
    ) -> None:
        held = before.result
        if held.benchmark != sent.benchmark:
            self.conflicts.append(Fault((*submission.loc, "id"), f"'{held.id}' is a result of '{held.benchmark}'"))
            return
        merged, conflicts = merge(benchmark.rules, held, sent, provenance_stated=submission.body.provenance is not None)
        if conflicts and self.on_conflict is OnConflict.ERROR:
            self.conflicts += [Fault((*submission.loc, *fault.loc), fault.message) for fault in conflicts]
        elif self.refuse(submission.loc, result_faults(benchmark, merged)):
            return
        elif (merged := normalize_metrics(benchmark, merged)) == held:
            self._keep(held, sent)
        else:
            self.write.actor.require_owner(held.submitted_by, f"the result '{held.id}'")
            # An overwritten body is no longer a retry: sending it again asks for the old values back.
            accepted = (digest,) if conflicts else (*before.sent, digest)
            revision = Revision.of(before, merged, "updated")
            self._accept(submission, benchmark, replace(revision, after=replace(revision.after, sent=accepted)))

    def _keep(self, held: Result, sent: Result) -> None:
        kept = Recorded(Outcome.UNCHANGED, held)
        if held.status is not Status.ACTIVE:
            kept.warnings.append(
                Notice(code=f"result_{held.status}", message=f"Result '{held.id}' stays {held.status}.")
            )
        elif any(held.values.get(name) != value for name, value in sent.values.items()):
            message = (
                f"Result '{held.id}' was sent before, and holds other values: it was corrected, or first sent in "
                f"other units. They are kept; PATCH /results/{held.id} changes them."
            )
            kept.warnings.append(Notice(code="result_corrected", message=message))
        self.recorded.append(kept)

    def _accept(self, submission: Submission, benchmark: Benchmark, revision: Revision) -> None:
        result = revision.after.result
        if not self.refuse(submission.loc, [*result_faults(benchmark, result), *link_faults(result, self.held)]):
            self.held[result.id] = revision.after
            warnings = list(unit_warnings(benchmark, submission.body))
            self.recorded.append(Recorded(Outcome(revision.action), result, warnings))
            self.pending.append((revision, self.recorded[-1]))

    def finish(self, known: Mapping[str, Benchmark]) -> None:
        if self.faults:
            raise Invalid.of(sorted(self.faults + self.conflicts, key=_position))
        if self.conflicts:
            detail = f"{summarise(self.conflicts)} To change what is recorded, use on_conflict=update."
            raise Conflict(detail, faults=self.conflicts)
        prints = store_all(self.write, [revision for revision, _ in self.pending], known)
        earliest = store.earliest_by_fingerprint(self.write.connection, set(prints))
        for (_, recorded), fingerprint in zip(self.pending, prints, strict=True):
            twin = earliest.get(fingerprint, recorded.result.id)
            if recorded.outcome is Outcome.CREATED and twin != recorded.result.id:
                message = f"Result '{recorded.result.id}' has the same method, configuration and source as '{twin}'."
                recorded.warnings.append(Notice(code="possible_duplicate", message=message))
                recorded.twin = twin


def _position(fault: Fault) -> list[int]:
    return [part for part in fault.loc if isinstance(part, int)]
