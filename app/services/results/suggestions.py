"""Corrections that anyone may suggest. One changes nothing, and only curators see it, until it is accepted."""

import json
from collections.abc import Iterator

from app.domain.errors import Conflict, NotFound
from app.domain.names import digest, fold
from app.schemas.base import Notice, Paging
from app.schemas.catalog.benchmarks import Benchmark
from app.schemas.results.changes import FieldChange
from app.schemas.results.corrections import (
    Decision,
    ResultPatch,
    Suggestion,
    SuggestionIn,
    SuggestionList,
    SuggestionQuery,
    SuggestionReceipt,
    SuggestionStatus,
)
from app.schemas.results.result import Result
from app.services import benchmarks
from app.services.registry import Edit, Read, Write
from app.services.results import change_log, corrections, result_reading
from app.storage import suggestions as store


def suggest(write: Write, result_id: str, body: SuggestionIn) -> SuggestionReceipt:
    result = result_reading.get_result(write, result_id)
    corrections.apply_patch(write, result, body)
    sent = body.model_dump(mode="json", exclude_unset=True)
    # An uncertainty leaves its nulls out of a dump, and here a null clears a part.
    for name, spread in body.uncertainty.items():
        if spread:
            sent["uncertainty"][name] = {part: size for part, size in spread if part in spread.model_fields_set}
    id = digest(json.dumps([result.id, result.version, write.actor.name, sent], sort_keys=True))
    if (suggestion := store.get(write.connection, id)) is None:
        suggestion = Suggestion(
            id=id,
            result_id=result.id,
            result_version=result.version,
            changes={name: value for name, value in sent.items() if name not in ("reason", "contact")},
            reason=body.reason,
            contact=body.contact,
            suggested_by=write.actor.name,
            suggested_at=write.now,
        )
        store.add(write.connection, suggestion)
        write.log(Edit("suggestion", id, "created", None, suggestion.model_dump_json()))
    return SuggestionReceipt(id=id, result_id=result.id, status=suggestion.status)


def list_suggestions(read: Read, query: SuggestionQuery) -> SuggestionList:
    found, total = store.page(read.connection, query)
    return SuggestionList.of([_with_fields(read, suggestion) for suggestion in found], total, query)


def get_suggestion(read: Read, id: str) -> Suggestion:
    return _with_fields(read, _stored(read, id))


def get_status(read: Read, id: str) -> SuggestionReceipt:
    """All that anyone but a curator may know of a suggestion."""
    found = _stored(read, id)
    return SuggestionReceipt(id=id, result_id=found.result_id, status=found.status)


def _stored(read: Read, id: str) -> Suggestion:
    if found := store.get(read.connection, id):
        return found
    raise NotFound(f"No suggestion has the id '{id}'. GET /suggestions lists them.", code="unknown_suggestion")


def _with_fields(read: Read, suggestion: Suggestion) -> Suggestion:
    """Sets each proposed value beside the result's. A suggestion that was decided has kept those of that moment."""
    if suggestion.fields:
        return suggestion
    result = result_reading.get_result(read, suggestion.result_id)
    if suggestion.status is not SuggestionStatus.PENDING:
        result = _version(read, result, suggestion.result_version)
    return suggestion.replace(fields=list(_fields(benchmarks.named_in(read, result.benchmark), result, suggestion)))


def _version(read: Read, result: Result, version: int) -> Result:
    states = (change.after for change in change_log.history(read, result.id, Paging(page_size=1000)).items)
    return next((Result.model_validate(state) for state in states if state and state["version"] == version), result)


def _fields(benchmark: Benchmark, result: Result, suggestion: Suggestion) -> Iterator[FieldChange]:
    recorded = result.model_dump(mode="json")
    for name, proposed in suggestion.changes.items():
        if not isinstance(proposed, dict):
            yield FieldChange(field=name, before=recorded.get(name), after=proposed)
            continue
        for key, value in proposed.items():
            if name == "config":
                before = benchmark.rules.shown(benchmark.rules.key(key), result.config)
            else:
                metric = benchmark.metrics_by_name.get(fold(key))
                before = recorded[name].get(metric.name if metric else key, recorded[name].get(key))
            yield FieldChange(field=f"{name}.{key}", before=before, after=value)


def decide(write: Write, id: str, status: SuggestionStatus, decision: Decision) -> Suggestion:
    before = get_suggestion(write, id)
    if before.status is status:
        return before
    if before.status is not SuggestionStatus.PENDING:
        raise Conflict(f"Suggestion '{id}' was already {before.status}, by '{before.decided_by}'.")
    warnings = _apply(write, before, decision.reason or before.reason) if status is SuggestionStatus.ACCEPTED else []
    after = before.replace(
        status=status,
        decided_by=write.actor.name,
        decided_at=write.now,
        decision_reason=decision.reason,
        warnings=warnings,
    )
    store.rewrite(write.connection, after)
    write.log(Edit("suggestion", id, status, before.model_dump_json(), after.model_dump_json(), reason=decision.reason))
    return after


def _apply(write: Write, suggestion: Suggestion, reason: str) -> list[Notice]:
    """Corrects the result. A suggestion that changes nothing, as one in words alone, is noted in its history."""
    version = result_reading.get_result(write, suggestion.result_id).version
    patch = ResultPatch.model_validate(suggestion.changes | {"reason": reason})
    corrected = corrections.correct(write, suggestion.result_id, patch)
    if corrected.version == version:
        corrections.add_remark(write, suggestion.result_id, reason)
    return corrected.warnings
