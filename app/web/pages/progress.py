"""A board's progress over time, as a page and as a file."""

from typing import Annotated, Any

from fastapi import Query, Response

from app.api.dependencies import Db, Here
from app.domain.errors import NotFound
from app.schemas.boards.board import Selection
from app.services import benchmarks
from app.services.boards import grouping, notices
from app.services.registry import Read
from app.web.charts.progress import progress
from app.web.charts.sheets import sheet_of
from app.web.rendering import Render
from app.web.routing import page_router

router = page_router()


def _gather(read: Read, slug: str, query: Selection) -> dict[str, Any]:
    benchmark = benchmarks.get(read, slug)
    grouped = grouping.group_results(read, grouping.load(read, benchmark), query)
    caveats = notices.about(grouped, query)["caveats"]
    return {"benchmark": benchmark, "metric": grouped.metric, "notices": caveats, "progress": progress(grouped)}


@router.get("/sota/{slug}/progress")
async def progress_page(page: Render, db: Db, slug: str, query: Annotated[Selection, Query()]) -> Response:
    return await page("boards/progress.html", **await db.read_costly(_gather, slug, query))


@router.get("/sota/{slug}/progress.svg")
async def progress_plot(page: Render, db: Db, site: Here, slug: str, query: Annotated[Selection, Query()]) -> Response:
    found = await db.read_costly(_gather, slug, query)
    if (chart := found["progress"]) is None:
        raise NotFound("No group of this board has results from two dates.", code="nothing_to_plot")
    address = site.url(f"/sota/{slug}", query.parameters())
    sheet = sheet_of(found["benchmark"], found["notices"], address, chart.remarks)
    return await page("charts/scatter.svg", chart=chart, sheet=sheet)
