"""Results."""

from typing import Annotated

from fastapi import Query, Response

from app.api.dependencies import Contributor, Db
from app.api.routing import answer_with, api_router, created_or_ok, tagged
from app.domain.terms import Outcome
from app.schemas.results.result import (
    BatchIn,
    BatchReceipt,
    RecordOptions,
    Result,
    ResultIn,
    ResultList,
    ResultQuery,
    ResultReceipt,
)
from app.services.boards import placement
from app.services.results import posting, result_reading

router = api_router("results")


@router.get("/results")
async def list_results(db: Db, query: Annotated[ResultQuery, Query()]) -> ResultList:
    """Results in the order in which they were recorded. For ranks, read a board."""
    return await db.read(result_reading.list_results, query)


@router.post("/results", **created_or_ok(ResultReceipt))
async def create_result(
    write: Contributor, db: Db, body: ResultIn, options: Annotated[RecordOptions, Query()], response: Response
) -> ResultReceipt:
    """Records a result, and says where it stands. Sending it again changes nothing."""
    service = placement.preview_result if options.dry_run else posting.create_result
    receipt = await write.dry(options.dry_run)(service, body, options.on_conflict)
    answer_with(response, receipt.outcome, dry_run=options.dry_run)
    return receipt if options.dry_run else await db.read(placement.placed, receipt)


@router.post("/results/batch", **created_or_ok(BatchReceipt))
async def create_results(
    write: Contributor, body: BatchIn, options: Annotated[RecordOptions, Query()], response: Response
) -> BatchReceipt:
    """Records several results, all or nothing. A refusal names every bad item by its index."""
    receipt = await write.dry(options.dry_run)(posting.create_batch, body, options.on_conflict)
    answer_with(response, Outcome.CREATED if receipt.created else Outcome.UNCHANGED, dry_run=options.dry_run)
    return receipt


@router.get("/results/{id}", responses={304: {"description": "`If-None-Match` still holds."}})
async def get_result(db: Db, id: str, response: Response) -> Result:
    """One result, whether or not it is still on its board. Its `ETag` is its version, for `If-Match`."""
    return tagged(response, await db.read(result_reading.get_result, id))
