"""Correcting, retracting and restoring a result. Each makes a new version, and the old one stays in the log."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TypeVar

from app.domain.errors import Conflict, Fault, Invalid, Stale, summarise
from app.domain.names import fold
from app.domain.terms import Status
from app.schemas.catalog.benchmarks import Benchmark
from app.schemas.catalog.search import Kind
from app.schemas.results.corrections import ResultPatch, Why
from app.schemas.results.result import Result
from app.services import benchmarks, names
from app.services.registry import Read, Write
from app.services.results import result_reading
from app.services.results.drafts import DETAILS, method_fields, name_faults, result_faults
from app.services.results.recording import link_faults
from app.services.results.revisions import Revision, normalize_metrics, store_all
from app.storage import results as store
from app.storage.results import StoredResult

Value = TypeVar("Value")


def correct(write: Write, id: str, patch: ResultPatch, if_match: str | None = None) -> Result:
    before = _held(write, id, if_match)
    after = corrected(write, before.result, patch)
    if patch.method and patch.method != after.method:
        after = after.replace(**method_fields(patch.method, names.ensure_one(write, Kind.METHOD, patch.method)))
    if after == before.result:
        return after
    return _stored(write, Revision.of(before, after, "corrected", patch.reason))


def corrected(read: Read, held: Result, patch: ResultPatch) -> Result:
    """The result with all of a patch applied but its method, or the reasons that the patch cannot be."""
    benchmark, sent = benchmarks.get(read, held.benchmark), patch.model_fields_set
    _refuse(
        *(Fault((name,), "cannot be cleared") for name in ("method", "provenance") if _clears(patch, name)),
        *name_faults(benchmark, "values", patch.values),
        *name_faults(benchmark, "uncertainty", patch.uncertainty),
    )
    rules = benchmark.rules
    values = _merged(benchmark, held.reported_values, patch.values)
    spreads = {name: spread for name, spread in held.uncertainty.items() if name in values}
    changed = {rules.key(key) for key in patch.config}
    config = {key: value for key, value in held.config.items() if rules.key(key) not in changed}
    after = held.replace(
        **{name: getattr(patch, name) for name in sent & {*DETAILS, "provenance"}},
        values=values,
        derived=[],
        uncertainty={n: s for n, s in _merged(benchmark, spreads, patch.uncertainty).items() if s.model_dump()},
        config=config | {key: value for key, value in patch.config.items() if value is not None},
    )
    originals = store.get_many(read.connection, [after.reproduces] if after.reproduces else [])
    _refuse(*result_faults(benchmark, after), *link_faults(after, originals))
    return normalize_metrics(benchmark, after).replace(reported_metrics=_kept(held.reported_metrics, values))


def _clears(patch: ResultPatch, name: str) -> bool:
    return name in patch.model_fields_set and getattr(patch, name) is None


def _kept(spellings: Mapping[str, str], values: Mapping[str, float]) -> dict[str, str]:
    return {name: spelling for name, spelling in spellings.items() if name in values}


def _merged(benchmark: Benchmark, held: Mapping[str, Value], changes: Mapping[str, Value | None]) -> dict[str, Value]:
    merged = {**held, **{benchmark.metrics_by_name[fold(name)].name: value for name, value in changes.items()}}
    return {name: value for name, value in merged.items() if value is not None}


def _refuse(*faults: Fault) -> None:
    if faults:
        raise Invalid.of([Fault(("body", *fault.loc), fault.message) for fault in faults])


def retract(write: Write, id: str, why: Why, if_match: str | None = None) -> Result:
    before = _held(write, id, if_match)
    if before.result.status is Status.RETRACTED and not before.undone:
        return before.result
    return _stored(write, _to_status(before, before.result.replace(status=Status.RETRACTED), "retracted", why))


def restore(write: Write, id: str, why: Why, if_match: str | None = None) -> Result:
    """Undoes a retraction. A superseded result comes back to the board only once its successor is retracted."""
    before = _held(write, id, if_match)
    held = before.result
    if held.status is Status.ACTIVE:
        return held
    if faults := list(result_faults(benchmarks.get(write, held.benchmark), held)):
        raise Conflict(f"Its benchmark no longer admits it. {summarise(faults)} Correct it first.", faults=faults)
    successor = result_reading.stored(write, held.superseded_by) if held.superseded_by else None
    if successor and successor.result.status is not Status.RETRACTED:
        if held.status is Status.SUPERSEDED:
            raise Conflict(f"Result '{id}' is superseded by '{held.superseded_by}'. Retract that one first.")
        return _stored(write, _to_status(before, held.replace(status=Status.SUPERSEDED), "restored", why))
    if successor:
        unlinked = successor.result.replace(supersedes=[other for other in successor.result.supersedes if other != id])
        _stored(write, Revision.of(successor, unlinked, "updated", why.reason))
    return _stored(write, _to_status(before, held.replace(status=Status.ACTIVE, superseded_by=None), "restored", why))


def _to_status(before: StoredResult, after: Result, action: str, why: Why) -> Revision:
    # A decision about the result itself outlasts the import that brought it.
    return Revision.of(replace(before, undone=False), after, action, why.reason)


def _held(write: Write, id: str, if_match: str | None) -> StoredResult:
    held = result_reading.stored(write, id)
    write.actor.require_owner(held.result.submitted_by, f"the result '{id}'")
    # A proxy that compresses an answer weakens its tag, and the version in it still holds.
    tags = {tag.strip().removeprefix("W/") for tag in ("*" if if_match is None else if_match).split(",")}
    if tags.isdisjoint(("*", held.result.etag)):
        raise Stale(f"Result '{id}' has changed: its ETag is now {held.result.etag}. Read it again, then retry.")
    return held


def _stored(write: Write, revision: Revision) -> Result:
    store_all(write, [revision])
    return revision.after.result
