"""Where sources differ."""

from typing import Annotated, Any

from fastapi import Query, Response

from app.api.dependencies import Db
from app.domain.errors import NotFound
from app.schemas.boards.disagreements import DisagreementQuery
from app.services.boards import disagreements, page_choices
from app.services.registry import Read
from app.web.rendering import Render
from app.web.routing import SHARED, page_router

router = page_router()


@router.get("/disagreements", **SHARED)
async def listed(page: Render, db: Db, query: Annotated[DisagreementQuery, Query()]) -> Response:
    def gather(read: Read) -> dict[str, Any]:
        found = disagreements.list_disagreements(read, query)
        sources = (quote.source for item in found.items for quote in item.figures)
        return {"found": found, "papers": page_choices.papers_named(read, sources)}

    try:
        return await page("boards/disagreements.html", **await db.read_costly(gather))
    except NotFound as error:
        return await page.refusing("boards/disagreements.html", error, found=None)
