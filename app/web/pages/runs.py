"""Runs, while they go and afterwards, and their grades."""

from collections.abc import Sequence
from typing import Annotated, Any

from fastapi import Query, Response

from app.api.dependencies import Db
from app.schemas.base import Input, Paging
from app.schemas.results.changes import Change
from app.schemas.results.result import Result
from app.schemas.runs.disputes import DisputeQuery
from app.schemas.runs.grades import ExampleQuery
from app.schemas.runs.run import Run, RunQuery, RunStatus
from app.services import benchmarks
from app.services.registry import Read
from app.services.results import change_log, result_reading
from app.services.runs import disputes, run_reports
from app.web.rendering import Render
from app.web.routing import SHARED, page_router

router = page_router()

_FOLLOW_SECONDS = 10


class Following(Input):
    # A page that reloads unasked takes a screen reader back to its top.
    follow: bool = False


@router.get("/runs", **SHARED)
async def run_list(page: Render, db: Db, query: Annotated[RunQuery, Query()]) -> Response:
    def gather(read: Read) -> dict[str, Any]:
        listed = run_reports.list_runs(read, query)
        return _listed(read, listed.items) | {"paging": listed.page}

    return await page("runs/runs.html", joint=None, **await db.read(gather))


@router.get("/evaluations/{label:path}", **SHARED)
async def evaluation(page: Render, db: Db, label: str, paging: Annotated[Paging, Query()]) -> Response:
    def gather(read: Read) -> dict[str, Any]:
        joint = run_reports.get_evaluation(read, label, paging)
        return _listed(read, joint.runs) | {"paging": joint.page, "joint": joint}

    return await page("runs/runs.html", **await db.read(gather))


@router.get("/runs/{id}", **SHARED)
async def run(page: Render, db: Db, id: str, query: Annotated[Following, Query()]) -> Response:
    def gather(read: Read) -> dict[str, Any]:
        report = run_reports.get_run(read, id)
        context = _with_result(read, report)
        result = context["result"]
        history = change_log.history(read, result.id, Paging(page_size=1000)).items if result else []
        return context | {
            "corrections": [change for change in history if _corrects(change)],
            "disputed": disputes.list_disputes(read, DisputeQuery(run_id=report.id, page_size=1)).page.total,
        }

    context = await db.read(gather)
    response = await page("runs/run.html", following=query.follow, seconds=_FOLLOW_SECONDS, **context)
    if query.follow and context["run"].status is RunStatus.RUNNING:
        response.headers["Refresh"] = str(_FOLLOW_SECONDS)
    return response


@router.get("/runs/{id}/examples", **SHARED)
async def grades(page: Render, db: Db, id: str, query: Annotated[ExampleQuery, Query()]) -> Response:
    def gather(read: Read) -> dict[str, Any]:
        found = run_reports.list_examples(read, id, query)
        return _with_result(read, run_reports.stored(read, id).run) | {"found": found}

    return await page("runs/grades.html", query=query, **await db.read(gather))


def _corrects(change: Change) -> bool:
    """A newer file can change a result too. A link to another result, or a merged name, is no correction."""
    rewrites = any(one.field.startswith(("values.", "config.")) for one in change.fields)
    return change.action == "corrected" or (change.action in ("updated", "reverted") and rewrites)


def _result_of(read: Read, run: Run) -> Result | None:
    return result_reading.get_result(read, run.result_id) if run.result_id else None


def _with_result(read: Read, run: Run) -> dict[str, Any]:
    """A run is a fixed record. Its result carries the corrections made since, so the page names things as that does."""
    result = _result_of(read, run)
    return {"run": run, "result": result, "now": result or run, "benchmark": benchmarks.named_in(read, run.benchmark)}


def _listed(read: Read, runs: Sequence[Run]) -> dict[str, Any]:
    return {
        "runs": [(run, _result_of(read, run)) for run in runs],
        "boards": benchmarks.resolve(read, {run.benchmark for run in runs}),
    }
