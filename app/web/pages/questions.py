"""Two results side by side, where a number would stand, and the trade-off between two metrics."""

from typing import Annotated, Any

from fastapi import Query, Response
from pydantic import Field

from app.api.dependencies import Db, Here
from app.domain.errors import Invalid, NotFound
from app.schemas.analysis.compare import CompareQuery
from app.schemas.analysis.frontier import FrontierQuery
from app.schemas.analysis.placing import PlaceQuery
from app.schemas.fields import LARGEST, Name
from app.services import benchmarks
from app.services.analysis import compare, frontier, placing
from app.services.boards import grouping, page_choices
from app.services.registry import Read
from app.web.charts.sheets import sheet_of
from app.web.charts.trade_off import partner, trade_off
from app.web.forms import prefixed
from app.web.rendering import Render, status_of
from app.web.routing import SHARED, page_router

router = page_router()


class OpenPlace(PlaceQuery):
    value: float | None = Field(default=None, allow_inf_nan=False, ge=-LARGEST, le=LARGEST)  # type: ignore[assignment]


class OpenFrontier(FrontierQuery):
    against: Name | None = None  # type: ignore[assignment]


@router.get("/compare/ticked")
async def compare_ticked(page: Render) -> Response:
    ids = page.here.values("id")
    if len(ids) != 2:
        raise Invalid(f"A comparison takes exactly two results, and you ticked {len(ids)}. Go back and tick two.")
    return page.redirect("/compare", a=ids[0], b=ids[1], metric=page.here.value("metric"))


@router.get("/compare", **SHARED)
async def comparison(page: Render, db: Db, query: Annotated[CompareQuery, Query()]) -> Response:
    def gather(read: Read) -> dict[str, Any]:
        found = compare.compare(read, query)
        return {
            "found": found,
            "benchmarks": benchmarks.resolve(read, {found.a.benchmark, found.b.benchmark}),
            "papers": page_choices.papers_named(read, (found.a.paper_id, found.b.paper_id)),
        }

    return await page("compare.html", **await db.read(gather))


@router.get("/sota/{slug}/place/asked")
async def place_asked(page: Render, slug: str) -> Response:
    """The form has a field for each setting, where the address has `setting=Key:Value`."""
    here = page.here
    settings = [f"{key}:{value}" for key, value in prefixed(page.request.query_params, "setting").items()]
    kept = here.only(PlaceQuery.model_fields).query
    return page.redirect(f"/sota/{slug}/place", **{**kept, "setting": [*settings, *here.values("setting")]})


@router.get("/sota/{slug}/place", **SHARED)
async def place(page: Render, db: Db, slug: str, query: Annotated[OpenPlace, Query()]) -> Response:
    def gather(read: Read) -> dict[str, Any]:
        benchmark = benchmarks.get(read, slug)
        board, rules = grouping.load(read, benchmark), benchmark.rules
        given = [pair.partition(":") for pair in query.setting]
        context = {
            "benchmark": benchmark,
            "metric": benchmark.metric(query.metric),
            "choices": page_choices.choices_of(board),
            "settings": {board.label(key): "" for key in board.default.keys}
            | {board.labels.get(rules.key(key), key): value for key, _, value in given},
            "found": None,
        }
        try:
            return context | {"found": None if page.here.value("value") == "" else placing.place(read, slug, query)}
        except Invalid as error:
            return context | {"error": error, "status": status_of(error)}

    return await page("place.html", **await db.read(gather))


@router.get("/sota/{slug}/frontier", **SHARED)
async def fronts(page: Render, db: Db, slug: str, query: Annotated[OpenFrontier, Query()]) -> Response:
    def gather(read: Read) -> dict[str, Any]:
        benchmark = benchmarks.get(read, slug)
        metric = benchmark.metric(query.metric)
        against = benchmark.metric(query.against) if query.against else metric
        if against is metric:
            against = partner(grouping.group_results(read, grouping.load(read, benchmark), query)) or metric
        asked = query.model_copy(update={"against": against.name})
        found = None if against is metric else frontier.frontier(read, slug, asked)
        return {"benchmark": benchmark, "metric": metric, "found": found, "chart": found and trade_off(found)}

    return await page("frontier.html", **await db.read(gather))


@router.get("/sota/{slug}/frontier.svg")
async def front_plot(page: Render, db: Db, site: Here, slug: str, query: Annotated[FrontierQuery, Query()]) -> Response:
    found = await db.read(frontier.frontier, slug, query)
    if (chart := trade_off(found)) is None:
        raise NotFound("No result has a value for both metrics.", code="nothing_to_plot")
    address = site.url(f"/sota/{slug}/frontier", query.parameters())
    return await page(
        "charts/scatter.svg", chart=chart, sheet=sheet_of(found.benchmark, found.caveats, address, chart.remarks)
    )
