"""Corrections, suggestions and the record of both."""

from typing import Annotated

from fastapi import Header, Query, Response

from app.api.dependencies import Anyone, Contributor, Curator, Db, Here
from app.api.routing import api_router, tagged, text_answer
from app.schemas.base import Paging
from app.schemas.results.changes import ChangeFeed, ChangeFilter, ChangeList, ChangeQuery
from app.schemas.results.corrections import (
    CorrectedResult,
    Decision,
    ResultPatch,
    Suggestion,
    SuggestionIn,
    SuggestionList,
    SuggestionQuery,
    SuggestionReceipt,
    SuggestionStatus,
    Why,
)
from app.schemas.results.result import Result
from app.services.results import change_log, corrections, suggestions

router = api_router("corrections")

IfMatch = Annotated[str | None, Header(description="The result's `ETag`. If it has changed since, the answer is 412.")]


@router.patch("/results/{id}")
async def update_result(
    write: Contributor, id: str, patch: ResultPatch, response: Response, if_match: IfMatch = None
) -> CorrectedResult:
    """Corrects a result, with a reason. Derived values follow, and sending the original again does not undo it."""
    return tagged(response, await write(corrections.correct, id, patch, if_match))


@router.post("/results/{id}/retract")
async def retract_result(write: Contributor, id: str, why: Why, response: Response, if_match: IfMatch = None) -> Result:
    """Takes a result off its board. It stays readable."""
    return tagged(response, await write(corrections.retract, id, why, if_match))


@router.post("/results/{id}/restore")
async def restore_result(write: Contributor, id: str, why: Why, response: Response, if_match: IfMatch = None) -> Result:
    """Undoes a retraction. A superseded result comes back to the board only once its successor is retracted."""
    return tagged(response, await write(corrections.restore, id, why, if_match))


@router.get("/results/{id}/history")
async def get_history(db: Db, id: str, paging: Annotated[Paging, Query()]) -> ChangeList:
    """Every change to a result, oldest first: who, when, why, before and after."""
    return await db.read(change_log.history, id, paging)


@router.get("/changes")
async def list_changes(db: Db, query: Annotated[ChangeQuery, Query()]) -> ChangeFeed:
    """The change log, oldest first. To follow it, pass each answer's `next_since` as `since`."""
    return await db.read(change_log.list_changes, query)


@router.get("/changes.atom", **text_answer("application/atom+xml"))
async def get_changes_atom(db: Db, site: Here, wanted: Annotated[ChangeFilter, Query()]) -> Response:
    """The latest 100 changes as an Atom feed."""
    return Response(await db.read(change_log.atom_feed, wanted, site), media_type="application/atom+xml")


@router.post("/results/{id}/suggestions", status_code=201)
async def suggest_correction(write: Anyone, id: str, body: SuggestionIn) -> SuggestionReceipt:
    """Proposes a correction. It needs no token, changes nothing, and only curators see it until one accepts it."""
    return await write(suggestions.suggest, id, body)


@router.get("/suggestions")
async def list_suggestions(_: Curator, db: Db, query: Annotated[SuggestionQuery, Query()]) -> SuggestionList:
    """Suggested corrections, oldest first."""
    return await db.read(suggestions.list_suggestions, query)


@router.get("/suggestions/{id}")
async def get_suggestion(_: Curator, db: Db, id: str) -> Suggestion:
    """One suggested correction."""
    return await db.read(suggestions.get_suggestion, id)


@router.get("/suggestions/{id}/status")
async def get_suggestion_status(db: Db, id: str) -> SuggestionReceipt:
    """Whether a suggestion is pending, accepted or rejected. Whoever has its id may ask."""
    return await db.read(suggestions.get_status, id)


@router.post("/suggestions/{id}/accept")
async def accept_suggestion(write: Curator, id: str, decision: Decision | None = None) -> Suggestion:
    """Applies a suggestion to the result as it now is, in the curator's name."""
    return await write(suggestions.decide, id, SuggestionStatus.ACCEPTED, decision or Decision())


@router.post("/suggestions/{id}/reject")
async def reject_suggestion(write: Curator, id: str, decision: Decision | None = None) -> Suggestion:
    """Closes a suggestion without a change."""
    return await write(suggestions.decide, id, SuggestionStatus.REJECTED, decision or Decision())
