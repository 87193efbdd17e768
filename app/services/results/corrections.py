"""Correcting, retracting and restoring a result. Each makes a new version, and the old one stays in the log."""

from collections.abc import Mapping
from decimal import Decimal

from msgspec.structs import replace

from app.domain.access import TokenRole
from app.domain.errors import Conflict, Fault, Forbidden, Invalid, Stale, summarise
from app.domain.figures import conversion, scaled
from app.domain.terms import Status
from app.schemas.base import Notice, Paging
from app.schemas.catalog.benchmarks import Benchmark
from app.schemas.catalog.search import Kind
from app.schemas.results.corrections import CorrectedResult, ResultPatch, Why
from app.schemas.results.result import Result, Uncertainty
from app.services import benchmarks, names
from app.services.registry import Read, Write
from app.services.results import change_log, result_reading
from app.services.results.checks import link_faults, name_faults, result_faults
from app.services.results.drafts import DETAILS, method_fields
from app.services.results.outdated_figures import drop_outdated
from app.services.results.revisions import Revision, normalize_metrics, store_all
from app.storage import results as store
from app.storage.results import StoredResult


def correct(write: Write, id: str, patch: ResultPatch, if_match: str | None = None) -> CorrectedResult:
    before = _for_editing(write, id, if_match)
    after, warnings = apply_patch(write, before.result, patch)
    if patch.method and patch.method != after.method:
        after = after.replace(**method_fields(patch.method, names.ensure_one(write, Kind.METHOD, patch.method)))
    if after != before.result:
        after = _store(write, Revision.of(before, after, "corrected", patch.reason))
    return CorrectedResult(**dict(after), warnings=warnings)


def add_remark(write: Write, id: str, remark: str) -> None:
    """Puts words in a result's history, and changes none of its figures."""
    before = _for_editing(write, id, None)
    _store(write, Revision.of(before, before.result, "noted", remark))


def apply_patch(read: Read, held: Result, patch: ResultPatch) -> tuple[Result, list[Notice]]:
    """The result with all of a patch applied but its method, and what that dropped. A bad patch raises."""
    benchmark = benchmarks.get(read, held.benchmark)
    _refuse(
        *(Fault((name,), "cannot be cleared") for name in ("method", "provenance") if _clears(patch, name)),
        *name_faults(benchmark, "values", patch.values),
        *name_faults(benchmark, "uncertainty", patch.uncertainty),
    )
    stated = {
        benchmark.metric(name).name: value and scaled(value, _factor(benchmark, name))
        for name, value in patch.values.items()
    }
    _require_effect(read, held, patch.method, stated)
    values = {name: value for name, value in (held.reported_values | stated).items() if value is not None}
    uncertainty = {name: spread for name, spread in held.uncertainty.items() if name in values}
    for spelling, change in patch.uncertainty.items():
        name = benchmark.metric(spelling).name
        uncertainty[name] = _patched_uncertainty(
            uncertainty.get(name), change and change.scaled(_factor(benchmark, spelling))
        )
    changed_keys = {benchmark.rules.key(key) for key in patch.config}
    config = {key: value for key, value in held.config.items() if benchmark.rules.key(key) not in changed_keys}
    patched = held.replace(
        **{name: getattr(patch, name) for name in patch.model_fields_set & {*DETAILS, "provenance"}},
        values=values,
        derived=[],
        uncertainty=uncertainty,
        config=config | {key: value for key, value in patch.config.items() if value is not None},
    )
    was_note = {benchmark.rules.key(key) for key in held.note_settings}
    notes = [key for key in patched.config if benchmark.rules.key(key) in was_note]
    after, warnings = drop_outdated(benchmark, held, patched.replace(note_settings=notes), stated)
    originals = store.get_many(read.connection, [after.reproduces] if after.reproduces else [])
    _refuse(*result_faults(benchmark, after), *link_faults(after, originals))
    spellings = {name: spelling for name, spelling in held.reported_metrics.items() if name in after.values}
    return normalize_metrics(benchmark, after).replace(reported_metrics=spellings), warnings


def _factor(benchmark: Benchmark, spelling: str) -> Decimal | int:
    """A figure that is sent under a merged metric's name is in that metric's old unit."""
    metric = benchmark.metric(spelling)
    return conversion(metric.unit_sent(None, spelling), metric.unit) or 1


def _patched_uncertainty(held: Uncertainty | None, change: Uncertainty | None) -> Uncertainty:
    if change is None or not change.model_fields_set:
        return Uncertainty()
    parts = dict(held or Uncertainty()) | {part: getattr(change, part) for part in change.model_fields_set}
    if change.model_fields_set & {"low", "high"} and change.low is None:
        parts |= {"low": None, "high": None, "level": None}
    return Uncertainty(**parts)


def _require_effect(read: Read, held: Result, method: str | None, values: Mapping[str, float | None]) -> None:
    """Refuses a change that the registry would at once take back."""
    if derived := [name for name in held.derived if values.get(name, 0) is None]:
        inputs = benchmarks.get(read, held.benchmark).adjustments[derived[0]]
        if values.get(inputs.score, 0) is not None and values.get(inputs.length, 0) is not None:
            raise Conflict(
                f"'{derived[0]}' is derived from '{inputs.score}' and '{inputs.length}'. Remove one of them."
            )
    if method and method != held.method and not _was_corrected_to(read, held, method):
        named = names.find(read, Kind.METHOD, method)
        if named and named.slug == held.method_slug and method_fields(method, named)["method"] == held.method:
            raise Conflict(
                f"'{method}' is another name of '{held.method}', so the result would stay as it is. If they are two "
                "methods, a curator can undo their merge.",
                code="same_method",
            )


def _was_corrected_to(read: Read, held: Result, method: str) -> bool:
    """Whether an earlier correction gave the result this very name, which makes sending it again a retry."""
    return held.reported_method == method and any(
        change.action == "corrected" and any(f.field == "reported_method" and f.after == method for f in change.fields)
        for change in change_log.history(read, held.id, Paging(page_size=1000)).items
    )


def _clears(patch: ResultPatch, name: str) -> bool:
    return name in patch.model_fields_set and getattr(patch, name) is None


def _refuse(*faults: Fault) -> None:
    if faults:
        raise Invalid.of([Fault(("body", *fault.loc), fault.message) for fault in faults])


def retract(write: Write, id: str, why: Why, if_match: str | None = None) -> Result:
    before = _for_editing(write, id, if_match)
    curator = before.retracted_by_curator or (write.actor.name if write.actor.has(TokenRole.CURATOR) else None)
    # A curator's retraction is recorded even over the owner's, since the owner could take theirs back.
    if before.result.status is Status.RETRACTED and not before.undone and curator == before.retracted_by_curator:
        return before.result
    retracted = before.result.replace(status=Status.RETRACTED)
    return _store(write, _to_status(before, retracted, "retracted", why, curator))


def restore(write: Write, id: str, why: Why, if_match: str | None = None) -> Result:
    """Undoes a retraction. A superseded result comes back to the board only once its successor is retracted."""
    before = _for_editing(write, id, if_match)
    held = before.result
    if held.status is Status.ACTIVE:
        return held
    if before.retracted_by_curator and not write.actor.has(TokenRole.CURATOR):
        raise Forbidden(
            f"The curator '{before.retracted_by_curator}' retracted '{id}', so only a curator may restore it."
        )
    if faults := list(result_faults(benchmarks.get(write, held.benchmark), held)):
        raise Conflict(f"Its benchmark no longer admits it. {summarise(faults)} Correct it first.", faults=faults)
    successor = result_reading.stored(write, held.superseded_by) if held.superseded_by else None
    if successor and successor.result.status is not Status.RETRACTED:
        if held.status is Status.SUPERSEDED:
            raise Conflict(f"Result '{id}' is superseded by '{held.superseded_by}'. Retract that one first.")
        return _store(write, _to_status(before, held.replace(status=Status.SUPERSEDED), "restored", why))
    if successor:
        unlinked = successor.result.replace(supersedes=[other for other in successor.result.supersedes if other != id])
        _store(write, Revision.of(successor, unlinked, "updated", why.reason))
    return _store(write, _to_status(before, held.replace(status=Status.ACTIVE, superseded_by=None), "restored", why))


def _to_status(before: StoredResult, after: Result, action: str, why: Why, curator: str | None = None) -> Revision:
    # A decision about the result itself outlasts the import that brought it.
    return Revision.of(replace(before, undone=False, retracted_by_curator=curator), after, action, why.reason)


def _for_editing(write: Write, id: str, if_match: str | None) -> StoredResult:
    held = result_reading.stored(write, id)
    write.actor.require_owner(held.result.submitted_by, f"the result '{id}'")
    # A proxy that compresses an answer weakens its tag, and the version in it still holds.
    tags = {tag.strip().removeprefix("W/") for tag in ("*" if if_match is None else if_match).split(",")}
    if tags.isdisjoint(("*", held.result.etag)):
        raise Stale(f"Result '{id}' has changed: its ETag is now {held.result.etag}. Read it again, then retry.")
    return held


def _store(write: Write, revision: Revision) -> Result:
    store_all(write, [revision])
    return revision.after.result
