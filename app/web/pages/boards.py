"""A board, as a page and as a dot plot."""

from collections import defaultdict
from dataclasses import replace
from typing import Annotated, Any

from fastapi import Query, Response
from pydantic import Field

from app.api.dependencies import Db, Here
from app.domain.analysis.quantities import quantity_in
from app.domain.terms import Role
from app.exporters.boards.formats import WRITERS
from app.schemas.analysis.frontier import FrontierQuery
from app.schemas.boards.board import Board, BoardQuery, Selection
from app.schemas.catalog.search import Kind
from app.schemas.fields import Id
from app.services import names
from app.services.analysis import frontier
from app.services.boards import board_reading, exports, page_choices
from app.services.boards.grouping import GroupedBoard
from app.services.boards.rows import has_quotes
from app.services.registry import Read
from app.web.cards import build_cards
from app.web.charts.dots import dots_file
from app.web.charts.progress import progress
from app.web.charts.scatter import MOST_SERIES
from app.web.charts.trade_off import partner, trade_off
from app.web.links import redirect
from app.web.rendering import Render
from app.web.routing import SHARED, page_router

router = page_router()

# Charts read every result, so those of a larger board are only on their own pages.
_MOST_CHARTED = 1000


class PageQuery(BoardQuery):
    distinct: bool = True
    id: list[Id] = Field(default=[], max_length=1000)
    """The results that are ticked for comparing."""


@router.get("/sota/{slug}.svg")
async def dot_plot(page: Render, db: Db, site: Here, slug: str, query: Annotated[BoardQuery, Query()]) -> Response:
    context = await db.read_costly(lambda read: dots_file(exports.export_of(read, slug, query, site, paged=True)))
    return await page("charts/dots.svg", **context)


@router.get("/sota/{slug}", **SHARED)
async def board(page: Render, db: Db, slug: str, query: Annotated[PageQuery, Query()]) -> Response:
    def gather(read: Read) -> dict[str, Any] | str:
        grouped = board_reading.group_board(read, slug, query)
        if not grouped.groups and (changes := _what_was_meant(read, grouped, query)):
            return page.here(**changes)
        # The page lists a quoted figure once without being asked, which another address has to say.
        distinct = {"distinct": ["true"]} if query.distinct and has_quotes(grouped) else {}
        return _context(read, grouped, query) | {"as_shown": replace(page.here, query={**page.here.query, **distinct})}

    async with db.board_turn(slug):
        found = await db.read(gather)
        return redirect(found) if isinstance(found, str) else await page("boards/board.html", **found)


def _what_was_meant(read: Read, grouped: GroupedBoard, query: BoardQuery) -> dict[str, Any]:
    """Changes to the parameters of a view that is empty only because of how it was asked for."""
    board, metric = grouped.board, grouped.metric.name
    if query.method:
        slug = names.filter_slug(read, Kind.METHOD, query.method)
        if all(entry.method_slug != slug for entry, _ in board.members):
            return {"method": None, "method_contains": query.method}
    groups = board.groups(metric, grouped.split)
    if query.group and all(group.id != query.group for group in groups):
        # Regrouping gives groups new ids. The reader stays with the results that they had open, or else sees all.
        opened = (group for group in board.groups(metric, board.default) if group.id == query.group)
        keys = [grouped.split.key_of(group.members[0]) for group in opened]
        return {"group": next((group.id for group in groups if group.key in keys), None)}
    return {}


def _context(read: Read, grouped: GroupedBoard, query: PageQuery) -> dict[str, Any]:
    benchmark = grouped.board.benchmark
    board = board_reading.read_page(read, grouped, query, query).model()
    rows = [row for group in board.groups for row in group.results]
    choices = page_choices.choices_of(grouped.board)
    elsewhere = set(query.id) - {row.id for row in rows}
    charted = query.page == 1 and grouped.size <= _MOST_CHARTED
    sources = [*(row.paper_id for row in rows), *(quote.source for row in rows for quote in row.sources[1:])]
    return {
        "query": query,
        "parameters": tuple(BoardQuery.model_fields),
        "writers": WRITERS,
        "benchmark": benchmark,
        "board": board,
        "board_cards": build_cards(board, benchmark.rules),
        "choices": choices,
        "methods": page_choices.every_method(grouped.board) or sorted({row.method for row in rows}),
        "ticked_elsewhere": [e for e, _ in grouped.board.members if e.id in elsewhere] if elsewhere else [],
        "papers": page_choices.papers_named(read, sources),
        "curve_key": _curve_key(grouped, board),
        "charted": charted,
        "progress": progress(grouped) if charted else None,
        "trade_off": _trade_off(read, grouped, query) if charted else None,
    }


def _curve_key(grouped: GroupedBoard, board: Board) -> str | None:
    """A numeric setting of the methods, such as a checkpoint, of which one on this page has several values."""
    rules = grouped.board.benchmark.rules
    quantities: defaultdict[tuple[str, str, str], set[float]] = defaultdict(set)
    for group in board.groups:
        for row in group.results:
            for key, spelling in rules.keys_of(row.config, row.note_settings).items():
                if rules.role(key)[0] is Role.METHOD and (quantity := quantity_in(row.config[spelling])) is not None:
                    quantities[key, group.id, row.method_slug].add(quantity)
    return next((grouped.board.label(key) for (key, _, _), values in quantities.items() if len(values) > 1), None)


def _trade_off(read: Read, grouped: GroupedBoard, query: BoardQuery) -> dict[str, Any] | None:
    if query.include or (against := partner(grouped)) is None:
        return None
    selection = {name: getattr(query, name) for name in Selection.model_fields}
    found = frontier.fronts_of(
        read, grouped.board, FrontierQuery(**selection, against=against.name, page_size=MOST_SERIES)
    )
    return {"against": against.name, "chart": chart} if (chart := trade_off(found)) else None
