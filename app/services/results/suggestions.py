"""Corrections that anyone may suggest. One changes nothing, and only curators see it, until it is accepted."""

import json

from app.domain.errors import Conflict, NotFound
from app.domain.names import digest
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
from app.services.registry import Edit, Read, Write
from app.services.results import corrections, result_reading
from app.storage import suggestions as store


def suggest(write: Write, result_id: str, body: SuggestionIn) -> SuggestionReceipt:
    result = result_reading.get_result(write, result_id)
    corrections.corrected(write, result, body)
    sent = body.model_dump(mode="json", exclude_unset=True)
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
    return SuggestionList.of(*store.page(read.connection, query), query)


def get_suggestion(read: Read, id: str) -> Suggestion:
    if found := store.get(read.connection, id):
        return found
    raise NotFound(f"No suggestion has the id '{id}'. GET /suggestions lists them.", code="unknown_suggestion")


def decide(write: Write, id: str, status: SuggestionStatus, decision: Decision) -> Suggestion:
    before = get_suggestion(write, id)
    if before.status is status:
        return before
    if before.status is not SuggestionStatus.PENDING:
        raise Conflict(f"Suggestion '{id}' was already {before.status}, by '{before.decided_by}'.")
    if status is SuggestionStatus.ACCEPTED:
        patch = ResultPatch.model_validate(before.changes | {"reason": decision.reason or before.reason})
        corrections.correct(write, before.result_id, patch)
    after = before.replace(
        status=status, decided_by=write.actor.name, decided_at=write.now, decision_reason=decision.reason
    )
    store.rewrite(write.connection, after)
    write.log(Edit("suggestion", id, status, before.model_dump_json(), after.model_dump_json(), reason=decision.reason))
    return after
