"""Importing a file from a browser, after a look at how it reads."""

from contextlib import suppress
from typing import Any

from anyio.to_thread import run_sync
from fastapi import Response

from app.api.dependencies import Db
from app.domain.errors import Conflict, Forbidden, Invalid, LikewiseError, NotFound, Stale, TooLarge
from app.schemas.fields import Id
from app.schemas.imports.reports import Import, ImportQuery, ImportReport
from app.schemas.imports.table_options import ColumnKind
from app.services.imports import importing
from app.services.operations.sent_forms import Done
from app.services.registry import Read, Write
from app.web import import_form, words
from app.web.files import SentFile
from app.web.forms import FOR_CONTRIBUTORS, ContributorsForm, Posted
from app.web.rendering import Render, Renderer, status_of
from app.web.routing import page_router

router = page_router()

_RECENT_IMPORTS = 50


@router.get("/curate")
async def curation(page: Render) -> Response:
    return page.redirect("/curate/upload")


@router.get("/curate/upload", dependencies=FOR_CONTRIBUTORS)
async def upload_form(page: Render, db: Db, replace: Id | None = None) -> Response:
    return await _form(
        page, db, import_form.options_of(await db.read(importing.get_import, replace)) if replace else {}
    )


@router.post("/curate/upload")
async def upload_file(page: Render, db: Db, form: ContributorsForm) -> Response:
    typed, importing_now = import_form.typed_options(form), form.fields.get("action") == "import"
    file = None
    try:
        if (file := form.file) is None:
            raise Invalid.at(message="Choose a file")
        if importing_now:
            # What differs from the preview is previewed in its turn.
            with suppress(Stale):
                return await form.once(_import, form, file, typed)
        report, previewed = await form.write.dry(True)(_read, file, typed)
    except (Invalid, Conflict, Forbidden, NotFound, TooLarge) as error:
        return await _form(page, db, typed, file, error=error)
    return await _form(page, db, typed, file, report=report, previewed=previewed, changed=importing_now)


def _read(write: Write, file: SentFile, typed: dict[str, str]) -> tuple[ImportReport, list[object]]:
    """Imports the file. Also returns what a preview stands for: this file, these options and this outcome."""
    options, digest = import_form.import_options(typed, dry_run=write.dry_run), file.digest
    file.upload.file.seek(0)
    report = importing.import_file(write, file.upload, options)
    outcome = report.created, report.updated, report.superseded, report.retracted
    return report, [digest, options.model_dump(exclude={"dry_run"}), outcome]


def _import(write: Write, form: Posted, file: SentFile, typed: dict[str, str]) -> Done:
    report, imported = _read(write, file, typed)
    form.require_shown(imported)
    if report.id is None:
        return Done("/curate/imports", f"Nothing in {report.file} was new: {words.import_counts(report)}.")
    return Done(f"/curate/imports/{report.id}", f"Imported {report.file}: {words.import_counts(report)}.")


async def _form(
    page: Renderer,
    db: Db,
    typed: dict[str, str],
    file: SentFile | None = None,
    *,
    error: LikewiseError | None = None,
    report: ImportReport | None = None,
    **context: Any,
) -> Response:
    needed = import_form.asked_for(error, report)
    return await page(
        "imports/upload.html",
        status_of(error) if error else 200,
        error=error,
        report=report,
        options=import_form.OPTIONS,
        typed=typed,
        needed=needed,
        kinds=list(ColumnKind),
        replaceable=await db.read(_replaceable, page.visitor.actor.name, typed.get("replace")),
        file_name=file and file.upload.name,
        carried=await run_sync(file.hidden_fields, db.config.max_upload_bytes) if file else {},
        **context,
    )


def _replaceable(read: Read, owner: str, chosen: str | None) -> list[Import]:
    recent = importing.list_imports(read, ImportQuery(owner=owner, page_size=_RECENT_IMPORTS)).items
    standing = [one for one in recent if not one.undone_at and not one.replaced_by]
    with suppress(NotFound):
        if chosen and chosen.isalnum() and all(one.id != chosen for one in standing):
            standing.insert(0, importing.get_import(read, chosen))
    return standing
