"""Standings, and two methods head to head."""

from typing import Annotated, Any

from fastapi import Query, Response

from app.api.dependencies import Db, Here
from app.domain.errors import Invalid, NotFound
from app.schemas.analysis.contests import HeadToHead, HeadToHeadQuery, StandingsQuery
from app.schemas.fields import Name
from app.services import benchmarks
from app.services.analysis.head_to_head import head_to_head
from app.services.analysis.head_to_head_words import headline
from app.services.analysis.standings import standings
from app.services.boards import grouping, page_choices
from app.services.registry import Read
from app.web.cards import title_of
from app.web.charts.paired import paired, variant_name
from app.web.charts.sheets import sheet_of
from app.web.rendering import Render, status_of
from app.web.routing import SHARED, page_router

router = page_router()


class OpenHeadToHead(HeadToHeadQuery):
    a: Name | None = None  # type: ignore[assignment]
    b: Name | None = None  # type: ignore[assignment]


@router.get("/sota/{slug}/standings", **SHARED)
async def standings_page(page: Render, db: Db, slug: str, query: Annotated[StandingsQuery, Query()]) -> Response:
    benchmark, table = await db.read_costly(lambda read: (benchmarks.get(read, slug), standings(read, slug, query)))
    return await page("analysis/standings.html", benchmark=benchmark, table=table)


@router.get("/sota/{slug}/head-to-head", **SHARED)
async def head_to_head_page(page: Render, db: Db, slug: str, query: Annotated[OpenHeadToHead, Query()]) -> Response:
    def gather(read: Read) -> dict[str, Any]:
        benchmark = benchmarks.get(read, slug)
        context = {
            "benchmark": benchmark,
            "metric": benchmark.metric(query.metric),
            "methods": page_choices.first_methods(grouping.load(read, benchmark)),
            "contest": None,
        }
        try:
            contest = _with_known_variants(read, slug, query) if query.a and query.b else None
        except (Invalid, NotFound) as error:
            return context | {"error": error, "status": status_of(error)}
        return context | {"contest": contest, "chart": contest and paired(contest)}

    async with db.board_turn(slug):
        return await page(
            "analysis/head_to_head.html", variant_name=variant_name, headline=headline, **await db.read(gather)
        )


def _with_known_variants(read: Read, slug: str, query: HeadToHeadQuery) -> HeadToHead:
    """A variant in the address may not be there under another metric or filter. The reader then picks again."""
    try:
        return head_to_head(read, slug, query)
    except Invalid as error:
        stale = {str(fault.loc[-1]): None for fault in error.faults if fault.loc[-1] in ("a_variant", "b_variant")}
        if not stale:
            raise
        return _with_known_variants(read, slug, query.model_copy(update=stale))


@router.get("/sota/{slug}/head-to-head.svg")
async def paired_plot(
    page: Render, db: Db, site: Here, slug: str, query: Annotated[HeadToHeadQuery, Query()]
) -> Response:
    contest = await db.read_costly(head_to_head, slug, query)
    if (chart := paired(contest)) is None:
        raise NotFound(
            headline(contest) or "Pick one variant of each method that has results here.", code="nothing_to_plot"
        )
    address = site.url(f"/sota/{slug}/head-to-head", query.parameters())
    sheet = sheet_of(contest.benchmark, contest.caveats, address, [headline(contest)])
    return await page("charts/paired.svg", sheet=sheet, chart=chart, metric=contest.metric, title_of=title_of)
