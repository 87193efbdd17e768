"""The curators' list of names that seem to be one, and the merges that were made."""

from typing import Annotated

from fastapi import Query, Response

from app.api.dependencies import Db
from app.domain.errors import Conflict, Invalid, NotFound
from app.domain.identity.matching import Confidence
from app.domain.phrases import counted
from app.schemas.base import Paging
from app.schemas.fields import Id
from app.schemas.identity.matches import MatchChoice, MatchQuery
from app.services.identity import matches, merging, undo
from app.services.operations.sent_forms import Done
from app.services.registry import Write
from app.web.forms import FOR_CURATORS, CuratorsForm, validated
from app.web.rendering import Render
from app.web.routing import page_router

router = page_router()


class MatchPage(MatchQuery):
    ticked: bool = False


@router.get("/curate/matches", dependencies=FOR_CURATORS)
async def match_list(page: Render, db: Db, query: Annotated[MatchPage, Query()]) -> Response:
    found = await db.read_costly(matches.list_matches, query)
    ticked = {match.id for match in found.items if query.ticked}
    return await page(
        "identity/matches.html", found=found, query=query, levels=list(Confidence), ticked=ticked, reason=""
    )


@router.post("/curate/matches")
async def decide(page: Render, db: Db, form: CuratorsForm, query: Annotated[MatchPage, Query()]) -> Response:
    """A match's id changes with its names, so only what the page showed can be merged or dismissed."""
    ids, reason = [id for id in form.data.getlist("id") if isinstance(id, str)], form.fields.get("reason")
    try:
        if not ids:
            raise Invalid("Tick at least one match first.")
        choice = validated(MatchChoice, {"ids": ids, "reason": reason})
        return await form.once(_dismiss if form.fields.get("action") == "dismiss" else _apply, choice)
    except (Conflict, Invalid, NotFound) as error:
        found = await db.read_costly(matches.list_matches, query)
        shown = {"found": found, "query": query, "levels": list(Confidence), "ticked": ids, "reason": reason or ""}
        return await page.refusing("identity/matches.html", error, **shown)


def _apply(write: Write, choice: MatchChoice) -> Done:
    merge = matches.apply_matches(write, choice)
    return Done("/curate/merges", f"Merged {counted(merge.merged, 'name')}. Open the merge to undo it.")


def _dismiss(write: Write, choice: MatchChoice) -> Done:
    dismissed = matches.dismiss_matches(write, choice.ids)
    return Done("/curate/matches", f"Dismissed {counted(len(dismissed), 'match', 'matches')}.")


@router.get("/curate/merges", dependencies=FOR_CURATORS)
async def merge_list(page: Render, db: Db, paging: Annotated[Paging, Query()]) -> Response:
    return await page("identity/merges.html", found=await db.read(merging.list_merges, paging))


@router.get("/curate/merges/{id}", dependencies=FOR_CURATORS)
async def one_merge(page: Render, db: Db, id: Id) -> Response:
    return await page("identity/merge.html", one=await db.read(merging.get_merge, id), undoing=None)


@router.post("/curate/merges/{id}")
async def undo_merge(page: Render, db: Db, form: CuratorsForm, id: Id) -> Response:
    """Shows what undoing would do, and does it once that is confirmed."""
    try:
        if form.fields.get("action") == "undo":
            return await form.once(_undo, id)
        undoing = await form.write.dry(True)(undo.undo_merge, id)
    except Conflict as error:
        return await page.refusing("identity/merge.html", error, one=await db.read(merging.get_merge, id), undoing=None)
    return await page("identity/merge.html", one=await db.read(merging.get_merge, id), undoing=undoing)


def _undo(write: Write, id: str) -> Done:
    if merging.get_merge(write, id).undone_at:
        return Done(f"/curate/merges/{id}", "This merge had been undone already.")
    merge = undo.undo_merge(write, id)
    return Done(f"/curate/merges/{id}", f"Undid the merge of {counted(merge.merged, 'name')}.")
