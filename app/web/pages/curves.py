"""A curve as a page, and as a file."""

from typing import Annotated, Any

from fastapi import Query, Response

from app.api.dependencies import Db, Here
from app.schemas.analysis.curves import CurveQuery
from app.schemas.fields import Name
from app.services import benchmarks
from app.services.analysis import curves
from app.services.boards import grouping
from app.services.registry import Read
from app.web.charts.curves import curve_file, groups_left_out, line_charts
from app.web.rendering import Render
from app.web.routing import SHARED, page_router

router = page_router()


class OpenCurve(CurveQuery):
    x: Name | None = None  # type: ignore[assignment]


@router.get("/sota/{slug}/curve", **SHARED)
async def curve_page(page: Render, db: Db, slug: str, query: Annotated[OpenCurve, Query()]) -> Response:
    def gather(read: Read) -> dict[str, Any]:
        benchmark = benchmarks.get(read, slug)
        metric = benchmark.metric(query.metric)
        choices = [name for name in curves.numeric_keys(grouping.load(read, benchmark)) if name != metric.name]
        x = query.x if query.x and query.x != metric.name else next(iter(choices), None)
        curve = curves.get_curve(read, slug, query.model_copy(update={"x": x})) if x else None
        return {
            "benchmark": benchmark,
            "metric": metric,
            "choices": list(dict.fromkeys([*choices, *([curve.x] if curve else [])])),
            "curve": curve,
            "charts": line_charts(curve) if curve else [],
            "groups_left_out": groups_left_out(curve) if curve else "",
        }

    return await page("analysis/curve.html", **await db.read_costly(gather))


@router.get("/sota/{slug}/curve.svg")
async def curve_plot(page: Render, db: Db, site: Here, slug: str, query: Annotated[CurveQuery, Query()]) -> Response:
    address = site.url(f"/sota/{slug}/curve", query.parameters())
    return await page(
        "charts/curve.svg",
        **await db.read_costly(lambda read: curve_file(curves.get_curve(read, slug, query), address)),
    )
