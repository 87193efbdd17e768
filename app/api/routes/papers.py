"""Papers."""

from typing import Annotated

from fastapi import Query, Response

from app.api.dependencies import Contributor, Db, Here
from app.api.routing import answer_with, api_router, created_or_ok, text_answer
from app.schemas.base import DryRun, Paging
from app.schemas.catalog.names import PaperDetail
from app.schemas.catalog.papers import Paper, PaperIn, PaperList, PaperPatch, PaperQuery, PaperReceipt
from app.services.catalog import markdown_exports, papers

router = api_router("papers")


@router.get("/papers")
async def list_papers(db: Db, query: Annotated[PaperQuery, Query()]) -> PaperList:
    """Papers, by id."""
    return await db.read(papers.list_papers, query)


@router.post("/papers", **created_or_ok(PaperReceipt))
async def create_paper(
    write: Contributor, body: PaperIn, options: Annotated[DryRun, Query()], response: Response
) -> PaperReceipt:
    """Makes a paper, or fills in what is not yet known of it. Nothing is overwritten, and differences are warnings."""
    receipt = await write.dry(options.dry_run)(papers.create_paper, body)
    answer_with(response, receipt.outcome, dry_run=options.dry_run)
    return receipt


@router.get("/papers/{id}.md", **text_answer("text/markdown"))
async def get_paper_markdown(db: Db, site: Here, id: str, paging: Annotated[Paging, Query()]) -> Response:
    """A paper as a Markdown page."""
    return Response(await db.read(markdown_exports.export_paper, id, paging, site), media_type="text/markdown")


@router.get("/papers/{id}")
async def get_paper(db: Db, id: str, paging: Annotated[Paging, Query()]) -> PaperDetail:
    """A paper, with a page of the results that it reports, and the methods that it introduced."""
    return await db.read(papers.get_paper, id, paging)


@router.patch("/papers/{id}")
async def update_paper(write: Contributor, id: str, patch: PaperPatch) -> Paper:
    """Changes a paper. Where it has no owner, a contributor whose results cite it may fill in its empty fields."""
    return await write(papers.patch_paper, id, patch)
