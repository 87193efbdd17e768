"""Imports of files."""

from typing import Annotated

from fastapi import Query, Request, Response, UploadFile

from app.api.dependencies import Contributor, Db
from app.api.routing import answer_with, api_router, created_or_ok, require_files_only
from app.domain.terms import Outcome
from app.schemas.base import DryRun
from app.schemas.imports.options import ImportOptions
from app.schemas.imports.reports import Import, ImportList, ImportQuery, ImportReport, UndoReport
from app.services.imports import importing, undo

router = api_router("imports")


@router.post("/imports", **created_or_ok(ImportReport))
async def import_file(
    write: Contributor,
    file: UploadFile,
    options: Annotated[ImportOptions, Query()],
    request: Request,
    response: Response,
) -> ImportReport:
    """Imports a file in one transaction. Each value is stored or listed in `skipped`; a repeat changes nothing."""
    await require_files_only(request, most=1)
    report = await write.dry(options.dry_run)(
        importing.import_file, importing.Upload(file.filename or "file", file.file), options
    )
    answer_with(response, Outcome.CREATED if report.id else Outcome.UNCHANGED)
    return report


@router.get("/imports")
async def list_imports(db: Db, query: Annotated[ImportQuery, Query()]) -> ImportList:
    """The imports that changed something, newest first."""
    return await db.read(importing.list_imports, query)


@router.get("/imports/{id}")
async def get_import(db: Db, id: str) -> Import:
    """One import."""
    return await db.read(importing.get_import, id)


@router.post("/imports/{id}/undo")
async def undo_import(write: Contributor, id: str, options: Annotated[DryRun, Query()]) -> UndoReport:
    """Retracts what an import added and reverts what it changed. What was edited since is skipped and listed."""
    return await write.dry(options.dry_run)(undo.undo_import, id)
