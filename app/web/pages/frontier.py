"""The trade-off between two metrics."""

from typing import Annotated, Any

from fastapi import Query, Response

from app.api.dependencies import Db, Here
from app.domain.errors import NotFound
from app.schemas.analysis.frontier import FrontierQuery
from app.schemas.fields import Name
from app.services import benchmarks
from app.services.analysis import frontier
from app.services.boards import grouping
from app.services.registry import Read
from app.web.charts.sheets import sheet_of
from app.web.charts.trade_off import partner, trade_off
from app.web.rendering import Render
from app.web.routing import SHARED, page_router

router = page_router()


class OpenFrontier(FrontierQuery):
    against: Name | None = None  # type: ignore[assignment]


@router.get("/sota/{slug}/frontier", **SHARED)
async def fronts(page: Render, db: Db, slug: str, query: Annotated[OpenFrontier, Query()]) -> Response:
    def gather(read: Read) -> dict[str, Any]:
        benchmark = benchmarks.get(read, slug)
        board, metric = grouping.load(read, benchmark), benchmark.metric(query.metric)
        against = benchmark.metric(query.against) if query.against else metric
        if against is metric:
            against = partner(grouping.group_results(read, board, query)) or metric
        asked = query.model_copy(update={"against": against.name})
        found = None if against is metric else frontier.fronts_of(read, board, asked)
        return {"benchmark": benchmark, "metric": metric, "found": found, "chart": found and trade_off(found)}

    return await page("analysis/frontier.html", **await db.read_costly(gather))


@router.get("/sota/{slug}/frontier.svg")
async def front_plot(page: Render, db: Db, site: Here, slug: str, query: Annotated[FrontierQuery, Query()]) -> Response:
    found = await db.read_costly(frontier.frontier, slug, query)
    if (chart := trade_off(found)) is None:
        raise NotFound("No result has a value for both metrics.", code="nothing_to_plot")
    address = site.url(f"/sota/{slug}/frontier", query.parameters())
    return await page(
        "charts/scatter.svg", chart=chart, sheet=sheet_of(found.benchmark, found.caveats, address, chart.remarks)
    )
