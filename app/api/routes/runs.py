"""Runs."""

from typing import Annotated

from fastapi import Query, Response

from app.api.dependencies import Contributor, Db
from app.api.routing import answer_with, api_router, created_or_ok, text_answer
from app.schemas.base import Paging
from app.schemas.runs.grades import ExampleList, ExampleQuery, ExamplesIn
from app.schemas.runs.run import (
    Abandonment,
    EvaluationReport,
    EvidenceFileIn,
    ExamplesReceipt,
    RunIn,
    RunList,
    RunQuery,
    RunReceipt,
    RunReport,
)
from app.services.runs import run_completion, run_examples, run_lifecycle, run_reports

_JSON_LINES = "application/x-ndjson"

router = api_router("runs")


@router.get("/runs")
async def list_runs(db: Db, query: Annotated[RunQuery, Query()]) -> RunList:
    """Runs, newest first, without their scores."""
    return await db.read(run_reports.list_runs, query)


@router.post("/runs", **created_or_ok(RunReceipt))
async def create_run(write: Contributor, body: RunIn, response: Response) -> RunReceipt:
    """Starts a run. The same body again gives the same run, unless that was abandoned."""
    receipt = await write(run_lifecycle.create_run, body)
    answer_with(response, receipt.outcome)
    return receipt


@router.get("/runs/{id}")
async def get_run(db: Db, id: str) -> RunReport:
    """A live report: progress, spend, scores so far, exceptions, evidence files and the digest of all grades."""
    return await db.read(run_reports.get_run, id)


@router.get("/runs/{id}/examples")
async def list_run_examples(db: Db, id: str, query: Annotated[ExampleQuery, Query()]) -> ExampleList:
    """What a run holds for each example and repeat, with its score."""
    return await db.read(run_reports.list_examples, id, query)


@router.post("/runs/{id}/examples")
async def add_run_examples(write: Contributor, id: str, body: ExamplesIn) -> ExamplesReceipt:
    """Adds a batch of examples, all or nothing. A resent batch changes nothing; a grade replaces an error."""
    return await write(run_examples.add_examples, id, body)


@router.post("/runs/{id}/evidence-files", **created_or_ok(RunReceipt))
async def add_run_evidence_file(write: Contributor, id: str, body: EvidenceFileIn, response: Response) -> RunReceipt:
    """Records the name and SHA-256 of a file that supports the run. The file itself is not stored."""
    receipt = await write(run_lifecycle.add_evidence_file, id, body)
    answer_with(response, receipt.outcome)
    return receipt


@router.post("/runs/{id}/complete")
async def complete_run(write: Contributor, id: str) -> RunReceipt:
    """Freezes the run, publishes its result and supersedes the old ones. A 409 names the grades that are missing."""
    return await write(run_completion.complete_run, id)


@router.post("/runs/{id}/abandon")
async def abandon_run(write: Contributor, id: str, body: Abandonment | None = None) -> RunReceipt:
    """Ends a run without a result. What it holds stays readable."""
    return await write(run_lifecycle.abandon_run, id, body or Abandonment())


@router.get("/runs/{id}/export", **text_answer(_JSON_LINES))
async def export_run(db: Db, id: str) -> Response:
    """Every grade, one JSON object a line. The SHA-256 of these bytes is the run's `digest`."""
    return Response(await db.read(run_reports.export_run, id), media_type=_JSON_LINES)


@router.get("/evaluations/{label:path}")
async def get_evaluation(db: Db, label: str, paging: Annotated[Paging, Query()]) -> EvaluationReport:
    """The joint report of the runs that share an `evaluation` label."""
    return await db.read(run_reports.get_evaluation, label, paging)
