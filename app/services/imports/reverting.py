"""Putting back what an undone import changed in results, benchmarks and papers that were there before it."""

from collections.abc import Container, Sequence
from typing import TypeVar

from msgspec.structs import replace

from app.domain.errors import Conflict, Invalid, summarise
from app.domain.names import fold
from app.schemas.base import Output
from app.schemas.catalog.benchmarks import Benchmark
from app.schemas.catalog.papers import Paper
from app.schemas.catalog.search import Kind
from app.schemas.results.result import Result
from app.services import benchmarks, names
from app.services.catalog import papers
from app.services.catalog.benchmark_edits import may_edit, save
from app.services.imports.relocation import RELOCATED
from app.services.imports.unused import REVERTED, bring_back_metrics
from app.services.imports.withdrawal import histories_of
from app.services.registry import Write
from app.services.results.checks import result_faults
from app.services.results.drafts import method_fields
from app.services.results.revisions import Revision, normalize_metrics
from app.storage import changes, claims, imports, results
from app.storage.changes import LogEntry
from app.storage.claims import Claim
from app.storage.results import StoredResult

EDITED = "It was edited after the import."
# What a result's owner does not state, and so cannot have changed by sending it again.
_BOOKKEEPING = ("status", "supersedes", "superseded_by", "version")
Model = TypeVar("Model", bound=Output)


def revert_results(write: Write, batch: Sequence[StoredResult], reason: str) -> tuple[list[Revision], dict[str, str]]:
    """The revisions that take back what undone imports changed, and by id why a result has to stay as it is."""
    histories = histories_of(write, batch)
    changed_by = {e.import_id for history in histories.values() for e in history if e.import_id and e.before}
    undone = {id for id, stored in imports.get_many(write.connection, changed_by).items() if stored.record.undone_at}
    made = claims.on_results(write.connection, [stored.seq for stored in batch] if undone else [])
    revisions, obstacles = [], {}
    for stored in batch if undone else ():
        held, history = stored.result, histories.get(stored.result.id, [])
        try:
            old, steps = _before_updates(write, held, history, _withdrawn(undone, made[stored.seq]), reason)
        except Conflict as obstacle:
            obstacles[held.id], old, steps = obstacle.detail, held, 0
        if (old := _before_relocations(old, history, undone)) != held:
            # The import's own bodies are forgotten, so that importing it again is no mere retry.
            forgetful = replace(stored, sent=stored.sent[: -steps or None])
            revisions.append(Revision.of(forgetful, old, REVERTED if steps else RELOCATED, reason))
    return revisions, obstacles


def _withdrawn(undone: set[str], made: Sequence[Claim]) -> set[str]:
    """Of the undone imports, those whose body for a result nobody else has sent too."""
    upheld = {claim.digest for claim in made if claim.stands and claim.digest}
    return undone - {claim.import_id for claim in made if claim.digest in upheld}


def _before_updates(
    write: Write, held: Result, history: Sequence[LogEntry], withdrawn: Container[str | None], reason: str
) -> tuple[Result, int]:
    """A result without its latest updates by withdrawn imports, and how many those are."""
    edits: list[LogEntry] = []
    for entry in history:
        if entry.action == REVERTED:
            # It cancels the updates back to the one whose `before` it restored.
            restored = _up_to_date(write, entry.after, held)
            while edits and _up_to_date(write, edits.pop().before, held) != restored:
                pass
        elif entry.action in ("updated", "corrected"):
            edits.append(entry)
        elif entry.action == "created":
            edits.clear()
    steps = next((n for n, entry in enumerate(reversed(edits)) if entry.import_id not in withdrawn), len(edits))
    if not steps:
        if any(entry.import_id in withdrawn for entry in edits):
            raise Conflict(EDITED)
        return held, 0
    old = _up_to_date(write, edits[-steps].before, held)
    if _up_to_date(write, edits[-1].after, held).values != held.values:
        raise Conflict("Its values were converted after the import.")
    benchmark = bring_back_metrics(write, benchmarks.named_in(write, old.benchmark), old.reported_values, reason)
    if faults := list(result_faults(benchmark, old)):
        raise Conflict(f"Its benchmark no longer admits what it held before. {summarise(faults)}")
    return old, steps


def _up_to_date(write: Write, document: str | None, held: Result) -> Result:
    """An earlier version of a result, under the names that its method, benchmark and metrics now have."""
    old = Result.model_validate_json(document or "")
    spelling, benchmark = old.reported_method or old.method, benchmarks.named_in(write, old.benchmark)
    return normalize_metrics(benchmark, old).replace(
        **method_fields(spelling, names.ensure_one(write, Kind.METHOD, spelling)),
        **{name: getattr(held, name) for name in _BOOKKEEPING},
        benchmark=benchmark.slug,
        reported_benchmark=held.reported_benchmark if benchmark.slug == held.benchmark else old.reported_benchmark,
    )


def _before_relocations(result: Result, history: Sequence[LogEntry], undone: Container[str | None]) -> Result:
    for entry in reversed(history):
        if entry.action == RELOCATED and entry.import_id in undone and entry.before and entry.after:
            before, after = Result.model_validate_json(entry.before), Result.model_validate_json(entry.after)
            result = _put_back(result, before, after, "locator", "note_settings")
    return result


def _put_back(held: Model, before: Model, after: Model, *fields: str) -> Model:
    """Gives these fields their earlier values, where they still have the ones that the import left."""
    return held.replace(**{f: getattr(before, f) for f in fields if getattr(held, f) == getattr(after, f)})


def revert_benchmark(write: Write, entries: Sequence[LogEntry], reason: str) -> str | None:
    """Puts back roles, units, directions and the size. Gives the reason if any has to stay."""
    slug = entries[0].subject
    held = benchmarks.named_in(write, slug)
    before, after = (Benchmark.model_validate_json(text or "") for text in (entries[0].before, entries[-1].after))
    if _reverted(after, before, after) == after:
        return None
    if held.slug != slug or (reverted := _reverted(held, before, after)) == held:
        return EDITED
    if results.any_active(write.connection, changes.results_created(write.connection, slug, entries[-1].seq)):
        return "Results recorded since rely on its roles and units as they are."
    if not may_edit(write, held):
        return "Only a curator may change it now."
    try:
        save(write, held, reverted, reason, logged_as=REVERTED)
    except Invalid:
        # A metric derived since needs the unit.
        return EDITED
    return None


def _reverted(held: Benchmark, before: Benchmark, after: Benchmark) -> Benchmark:
    roles = dict(held.roles)
    for key in {*before.roles, *after.roles}:
        if held.roles.get(key) == after.roles.get(key):
            roles.pop(key, None)
            roles |= {key: before.roles[key]} if key in before.roles else {}
    metrics = []
    for metric in held.metrics:
        old, left = (benchmark.metrics_by_name.get(fold(metric.name)) for benchmark in (before, after))
        # A metric that the import added is dropped later, unless something needs it.
        metrics.append(
            _put_back(metric, old, left, "unit", "direction", "direction_assumed") if old and left else metric
        )
    reverted = _put_back(held, before, after, "examples", "reader_roles")
    ordered = {key: roles[key] for key in (*before.roles, *held.roles) if key in roles}
    return reverted.replace(
        roles=ordered, metrics=metrics, reader_roles=[k for k in reverted.reader_roles if k in roles]
    )


def revert_paper(write: Write, entries: Sequence[LogEntry], reason: str) -> str | None:
    held = papers.get(write, entries[0].subject)
    if held != Paper.model_validate_json(entries[-1].after or ""):
        return EDITED
    papers.save(write, held, Paper.model_validate_json(entries[0].before or ""), reason)
    return None
