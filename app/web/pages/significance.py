"""Which of a board's gaps are more than noise."""

from typing import Annotated

from fastapi import Query, Response
from pydantic import Field

from app.api.dependencies import Db
from app.domain.analysis.separation import TEST_NAMES
from app.schemas.boards.board import BoardQuery
from app.services import benchmarks
from app.services.analysis.significance import significance
from app.web.cards import telling_facts
from app.web.charts.who_beats_whom import who_beats_whom
from app.web.rendering import Render
from app.web.routing import SHARED, page_router

router = page_router()


class PageQuery(BoardQuery):
    # Each group's drawing is large.
    page_size: Annotated[int, Field(ge=1, le=20)] = 5


@router.get("/sota/{slug}/significance", **SHARED)
async def significance_page(page: Render, db: Db, slug: str, query: Annotated[PageQuery, Query()]) -> Response:
    benchmark, found = await db.read_costly(lambda read: (benchmarks.get(read, slug), significance(read, slug, query)))
    groups = list(zip(found.groups, telling_facts(found.groups), map(who_beats_whom, found.groups), strict=True))
    return await page(
        "analysis/significance.html", benchmark=benchmark, found=found, groups=groups, test_names=TEST_NAMES
    )
