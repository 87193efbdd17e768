"""Runs, while they go and afterwards."""

from typing import Annotated

from fastapi import Query, Response

from app.api.dependencies import Db
from app.schemas.base import Input, Paging
from app.schemas.runs.run import RunQuery, RunStatus
from app.services import benchmarks
from app.services.runs import run_reports
from app.web.rendering import Render
from app.web.routing import SHARED, page_router

router = page_router()

_FOLLOW_SECONDS = 10


class Following(Input):
    # A page that reloads unasked takes a screen reader back to its top.
    follow: bool = False


@router.get("/runs", **SHARED)
async def run_list(page: Render, db: Db, query: Annotated[RunQuery, Query()]) -> Response:
    listed = await db.read(run_reports.list_runs, query)
    return await page("runs.html", runs=listed.items, paging=listed.page, joint=None)


@router.get("/evaluations/{label:path}", **SHARED)
async def evaluation(page: Render, db: Db, label: str, paging: Annotated[Paging, Query()]) -> Response:
    joint = await db.read(run_reports.get_evaluation, label, paging)
    return await page("runs.html", runs=joint.runs, paging=joint.page, joint=joint)


@router.get("/runs/{id}", **SHARED)
async def run(page: Render, db: Db, id: str, query: Annotated[Following, Query()]) -> Response:
    report, benchmark = await db.read(
        lambda read: (found := run_reports.get_run(read, id), benchmarks.named_in(read, found.benchmark))
    )
    response = await page("run.html", run=report, benchmark=benchmark, following=query.follow, seconds=_FOLLOW_SECONDS)
    if query.follow and report.status is RunStatus.RUNNING:
        response.headers["Refresh"] = str(_FOLLOW_SECONDS)
    return response
