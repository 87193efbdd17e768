"""How far grades can be trusted: disputes over them, and studies of a grader's agreement with people."""

from collections.abc import Sequence
from typing import Annotated, Any

from fastapi import Query, Response

from app.api.dependencies import Db
from app.schemas.runs.disputes import Dispute, DisputeQuery
from app.schemas.runs.studies import Study, StudyQuery
from app.services import benchmarks
from app.services.registry import Read
from app.services.runs import disputes, studies
from app.web.rendering import Render
from app.web.routing import SHARED, page_router

router = page_router()


@router.get("/disputes", **SHARED)
async def dispute_list(page: Render, db: Db, query: Annotated[DisputeQuery, Query()]) -> Response:
    def gather(read: Read) -> dict[str, Any]:
        found = disputes.list_disputes(read, query)
        return _with_boards(read, found.items) | {"found": found}

    return await page("runs/disputes.html", **await db.read(gather))


@router.get("/disputes/{id}", **SHARED)
async def dispute(page: Render, db: Db, id: str) -> Response:
    context = await db.read(lambda read: _with_boards(read, [disputes.get_dispute(read, id)]))
    return await page("runs/disputes.html", found=None, **context)


@router.get("/studies", **SHARED)
async def study_list(page: Render, db: Db, query: Annotated[StudyQuery, Query()]) -> Response:
    def gather(read: Read) -> dict[str, Any]:
        found = studies.list_studies(read, query)
        return _with_boards(read, found.items) | {"found": found}

    return await page("runs/studies.html", **await db.read(gather))


@router.get("/studies/{id}", **SHARED)
async def study(page: Render, db: Db, id: str) -> Response:
    context = await db.read(lambda read: _with_boards(read, [studies.get_study(read, id)]))
    return await page("runs/studies.html", found=None, **context)


def _with_boards(read: Read, listed: Sequence[Dispute | Study]) -> dict[str, Any]:
    return {"listed": listed, "boards": benchmarks.resolve(read, {one.benchmark for one in listed})}
