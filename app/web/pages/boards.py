"""A board, and its charts as files."""

from typing import Annotated, Any

from fastapi import Query, Response

from app.api.dependencies import Db, Here
from app.domain.errors import NotFound
from app.exporters.formats import WRITERS
from app.schemas.analysis.frontier import FrontierQuery
from app.schemas.boards.board import BoardQuery, Selection
from app.services import benchmarks
from app.services.analysis import frontier
from app.services.boards import board_reading, grouping, notices, page_choices
from app.services.boards.grouping import GroupedBoard
from app.services.registry import Read
from app.web import words
from app.web.cards import build_cards, title_of
from app.web.charts.progress import progress
from app.web.charts.scatter import MOST_SERIES
from app.web.charts.sheets import sheet_of
from app.web.charts.trade_off import partner, trade_off
from app.web.rendering import Render
from app.web.routing import SHARED, page_router

router = page_router()


@router.get("/sota/{slug}.svg")
async def dot_plot(page: Render, db: Db, site: Here, slug: str, query: Annotated[BoardQuery, Query()]) -> Response:
    benchmark, board = await db.read(
        lambda read: (benchmarks.get(read, slug), board_reading.get_board(read, slug, query))
    )
    cards = build_cards(board, benchmark.rules)
    remarks = [f"{board.page.loaded:,} of {words.counted(board.page.total, 'result')}, ranked only inside a group."]
    sheet = sheet_of(benchmark, board.caveats, site.url(f"/sota/{slug}", query.parameters()), remarks)
    return await page("charts/dots.svg", sheet=sheet, board=board, board_cards=cards, title_of=title_of)


@router.get("/sota/{slug}/progress.svg")
async def progress_plot(page: Render, db: Db, site: Here, slug: str, query: Annotated[Selection, Query()]) -> Response:
    def gather(read: Read) -> dict[str, Any]:
        grouped = grouping.group_results(read, grouping.load(read, benchmarks.get(read, slug)), query)
        if (chart := progress(grouped)) is None:
            raise NotFound("No group of this board has results from two dates.", code="nothing_to_plot")
        address, caveats = site.url(f"/sota/{slug}", query.parameters()), notices.about(grouped, query)["caveats"]
        return {"chart": chart, "sheet": sheet_of(grouped.board.benchmark, caveats, address, chart.remarks)}

    return await page("charts/scatter.svg", **await db.read(gather))


@router.get("/sota/{slug}", **SHARED)
async def board(page: Render, db: Db, slug: str, query: Annotated[BoardQuery, Query()]) -> Response:
    def gather(read: Read) -> dict[str, Any]:
        benchmark, board = benchmarks.get(read, slug), board_reading.get_board(read, slug, query)
        grouped = grouping.group_results(read, grouping.load(read, benchmark, history=query.include is not None), query)
        return {
            "benchmark": benchmark,
            "board": board,
            "board_cards": build_cards(board, benchmark.rules),
            "group_count": len(grouped.groups),
            "choices": page_choices.choices_of(grouped.board),
            "papers": page_choices.papers_named(
                read, (row.paper_id for group in board.groups for row in group.results)
            ),
            "progress": progress(grouped),
            "trade_off": _trade_off(read, grouped, query),
        }

    return await page("board.html", query=query, writers=WRITERS, **await db.read(gather))


def _trade_off(read: Read, grouped: GroupedBoard, query: BoardQuery) -> dict[str, Any] | None:
    if (against := partner(grouped)) is None:
        return None
    selection = {name: getattr(query, name) for name in Selection.model_fields}
    asked = FrontierQuery(**selection, against=against.name, page_size=MOST_SERIES)
    found = frontier.frontier(read, grouped.board.benchmark.slug, asked)
    return {"against": against.name, "chart": chart} if (chart := trade_off(found)) else None
