"""Setting a file against the record, without storing it."""

from typing import Annotated

from fastapi import Query, Request, UploadFile

from app.api.dependencies import CheckLimit, Db
from app.api.routing import api_router, require_files_only
from app.schemas.analysis.checks import Check
from app.schemas.analysis.gates import Gate, GateQuery
from app.schemas.imports.options import ImportOptions
from app.services.analysis import checks, gates
from app.services.imports.importing import Upload

router = api_router("checks")


@router.post("/checks")
async def check_table(
    db: Db, most_bytes: CheckLimit, file: UploadFile, options: Annotated[ImportOptions, Query()], request: Request
) -> Check:
    """For each figure of a table: whether it agrees with the record, differs, or comes from other settings.

    It takes an import's options and stores nothing. Without a token it has a rate and a size limit of its own.
    """
    await require_files_only(request, most=1)
    return await db.read_costly(checks.check_table, Upload(file.filename or "file", file.file), options, most_bytes)


@router.post("/gates")
async def run_gate(
    db: Db, most_bytes: CheckLimit, file: list[UploadFile], query: Annotated[GateQuery, Query()], request: Request
) -> Gate:
    """Whether a new evaluation is really worse than a stored one. Send `file` once for each file.

    It stores nothing. Without a token it has the limits of a check.
    """
    await require_files_only(request, most=len(file))
    uploads = [Upload(one.filename or "file", one.file) for one in file]
    return await db.read_costly(gates.run_gate, uploads, query, most_bytes)
