"""A contributor's imports, and taking one back."""

from typing import Annotated, Any

from fastapi import Query, Response

from app.api.dependencies import Db
from app.domain.errors import Conflict, Stale
from app.schemas.base import Paging
from app.schemas.fields import Id
from app.schemas.imports.reports import ImportQuery
from app.services import benchmarks
from app.services.imports import importing, undo
from app.services.operations.sent_forms import Done
from app.services.registry import Read, Write
from app.web import words
from app.web.forms import FOR_CONTRIBUTORS, ContributorsForm, Posted
from app.web.rendering import Render
from app.web.routing import page_router

router = page_router()

_BENCHMARKS_LISTED = 200


class WhoseImports(Paging):
    everyone: bool = False


@router.get("/curate/imports", dependencies=FOR_CONTRIBUTORS)
async def import_list(page: Render, db: Db, query: Annotated[WhoseImports, Query()]) -> Response:
    owner = None if query.everyone else page.visitor.actor.name
    found = await db.read(importing.list_imports, ImportQuery(owner=owner, page=query.page, page_size=query.page_size))
    return await page("imports/imports.html", found=found, everyone=query.everyone)


@router.get("/curate/imports/{id}", dependencies=FOR_CONTRIBUTORS)
async def one_import(page: Render, db: Db, id: Id) -> Response:
    return await page("imports/import.html", undoing=None, **await db.read(_import, id))


@router.post("/curate/imports/{id}")
async def undo_import(page: Render, db: Db, form: ContributorsForm, id: Id) -> Response:
    """Shows what undoing would do, and does it once that is confirmed."""
    try:
        if form.fields.get("action") == "undo":
            return await form.once(_undo, form, id)
        undoing = await form.write.dry(True)(undo.undo_import, id)
    except (Conflict, Stale) as error:
        return await page.refusing("imports/import.html", error, undoing=None, **await db.read(_import, id))
    return await page("imports/import.html", undoing=undoing, **await db.read(_import, id))


def _import(read: Read, id: str) -> dict[str, Any]:
    found = importing.get_import(read, id)
    return {"one": found, "boards": benchmarks.resolve(read, found.benchmarks[:_BENCHMARKS_LISTED])}


def _undo(write: Write, form: Posted, id: str) -> Done:
    found = importing.get_import(write, id)
    report = undo.undo_import(write, id)
    if found.undone_at:
        return Done(f"/curate/imports/{id}", "This import had been undone already.")
    form.require_shown(counts := words.undo_counts(report))
    return Done(f"/curate/imports/{id}", f"Undid the import of {found.file}: {counts}.")
