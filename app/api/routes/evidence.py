"""Evidence: a result's, and the studies and disputes that it draws on."""

from typing import Annotated

from fastapi import Query, Response

from app.api.dependencies import Contributor, Db
from app.api.routing import answer_with, api_router, created_or_ok
from app.schemas.results.corrections import Why
from app.schemas.runs.disputes import Dispute, DisputeIn, DisputeList, DisputeQuery, DisputeReceipt
from app.schemas.runs.evidence import Evidence
from app.schemas.runs.studies import Study, StudyIn, StudyList, StudyQuery, StudyReceipt
from app.services.runs import disputes, evidence, studies

router = api_router("evidence")


@router.get("/results/{id}/evidence")
async def get_evidence(db: Db, id: str) -> Evidence:
    """A result's performance, its grader's agreement with people and its stability, and what is not established."""
    return await db.read(evidence.get_evidence, id)


@router.get("/studies")
async def list_studies(db: Db, query: Annotated[StudyQuery, Query()]) -> StudyList:
    """Studies of how far graders agree with people."""
    return await db.read(studies.list_studies, query)


@router.post("/studies", **created_or_ok(StudyReceipt))
async def create_study(write: Contributor, body: StudyIn, response: Response) -> StudyReceipt:
    """Records an agreement study on a benchmark, or computes macro-F1 from labels. Sending it again changes nothing."""
    receipt = await write(studies.create_study, body)
    answer_with(response, receipt.outcome)
    return receipt


@router.get("/studies/{id}")
async def get_study(db: Db, id: str) -> Study:
    """One study."""
    return await db.read(studies.get_study, id)


@router.post("/studies/{id}/retract")
async def retract_study(write: Contributor, id: str, body: Why) -> Study:
    """Takes a study out of every result's evidence."""
    return await write(studies.retract_study, id, body)


@router.get("/disputes")
async def list_disputes(db: Db, query: Annotated[DisputeQuery, Query()]) -> DisputeList:
    """Disputed criteria, with their counts by reason and by behaviour."""
    return await db.read(disputes.list_disputes, query)


@router.post("/disputes", **created_or_ok(DisputeReceipt))
async def create_dispute(write: Contributor, body: DisputeIn, response: Response) -> DisputeReceipt:
    """Records that a criterion, or its grade in a run, is disputed. No score changes."""
    receipt = await write(disputes.create_dispute, body)
    answer_with(response, receipt.outcome)
    return receipt


@router.get("/disputes/{id}")
async def get_dispute(db: Db, id: str) -> Dispute:
    """One dispute."""
    return await db.read(disputes.get_dispute, id)


@router.post("/disputes/{id}/retract")
async def retract_dispute(write: Contributor, id: str, body: Why) -> Dispute:
    """Takes a dispute out of the lists and counts."""
    return await write(disputes.retract_dispute, id, body)
