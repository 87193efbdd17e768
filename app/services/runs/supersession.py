"""Which results a run may replace, and taking them off the board."""

from app.domain.errors import Conflict, Fault, Invalid
from app.domain.terms import Status
from app.schemas.base import Notice
from app.schemas.catalog.benchmarks import Benchmark
from app.schemas.results.result import Result
from app.schemas.runs.run import Run
from app.services.registry import Write
from app.services.results.drafts import SUBSET
from app.services.results.revisions import Revision, store_all
from app.storage import results
from app.storage.results import StoredResult


def check(write: Write, benchmark: Benchmark, run: Run) -> None:
    """For a run that is starting."""
    found = results.get_many(write.connection, run.supersedes)
    if faults := [
        Fault(("body", "supersedes", index), f"'{id}' is not a result of '{benchmark.slug}'")
        for index, id in enumerate(run.supersedes)
        if id not in found or found[id].result.benchmark != benchmark.slug
    ]:
        raise Invalid.of(faults)
    for old in (stored.result for stored in found.values()):
        _require_right(write, benchmark, run, old)
        if old.status is not Status.ACTIVE:
            raise Conflict(f"Result '{old.id}' is already {old.status}. Leave it out of supersedes.")


def supersede(write: Write, benchmark: Benchmark, run: Run, new: StoredResult) -> list[Notice]:
    """Links a run's new result and the old ones both ways. One that left the board meanwhile stays as it is."""
    found = results.get_many(write.connection, run.supersedes)
    revisions, warnings = [], []
    for old in (found[id] for id in run.supersedes):
        if old.result.status is Status.ACTIVE:
            _require_right(write, benchmark, run, old.result)
            gone = old.result.replace(status=Status.SUPERSEDED, superseded_by=new.result.id)
            revisions.append(Revision.of(old, gone, "superseded", f"Superseded by the run '{run.id}'."))
        else:
            message = f"Result '{old.result.id}' was {old.result.status} while the run went on, and stays so."
            warnings.append(Notice(code=f"result_{old.result.status}", message=message))
    # The result is its run's owner's, even where a curator completed the run.
    linked = new.result.replace(supersedes=[r.after.result.id for r in revisions], submitted_by=run.submitted_by)
    if linked != new.result:
        store_all(write, [*revisions, Revision.of(new, linked, "updated", f"Completed the run '{run.id}'.")])
    return warnings


def _require_right(write: Write, benchmark: Benchmark, run: Run, old: Result) -> None:
    write.actor.require_owner(old.submitted_by, f"the result '{old.id}'")
    rules, size = benchmark.rules, benchmark.examples
    if size and run.expected_examples < size and rules.key(SUBSET) not in rules.read(old.config):
        raise Conflict(
            f"A run over {run.expected_examples:,} of the benchmark's {size:,} examples is a subset, and cannot "
            f"supersede the full result '{old.id}'.",
            code="partial_run",
        )
