"""The questions behind a leaderboard."""

from typing import Annotated

from fastapi import Query

from app.api.dependencies import Db
from app.api.routing import api_router
from app.schemas.analysis.compare import CompareQuery, Comparison, ExampleDifferenceQuery, ExampleDifferences
from app.schemas.analysis.contests import HeadToHead, HeadToHeadQuery, Standings, StandingsQuery
from app.schemas.analysis.frontier import Frontier, FrontierQuery
from app.schemas.analysis.placing import Place, PlaceQuery
from app.schemas.analysis.significance import Significance
from app.schemas.boards.board import BoardQuery
from app.services.analysis import compare, example_differences, frontier, head_to_head, placing, significance, standings

router = api_router("questions")


@router.get("/compare")
async def compare_results(db: Db, query: Annotated[CompareQuery, Query()]) -> Comparison:
    """Whether two results can be compared, what changed between them, and whether the gap is more than noise."""
    return await db.read(compare.compare, query)


@router.get("/compare/examples")
async def list_example_differences(db: Db, query: Annotated[ExampleDifferenceQuery, Query()]) -> ExampleDifferences:
    """The examples on which two results differ, where both have per-example scores."""
    return await db.read_costly(example_differences.list_differences, query)


@router.get("/sota/{slug}/head-to-head")
async def get_head_to_head(db: Db, slug: str, query: Annotated[HeadToHeadQuery, Query()]) -> HeadToHead:
    """Two methods, compared only inside the groups that hold both. Superseded results never compete."""
    async with db.board_turn(slug):
        return await db.read(head_to_head.head_to_head, slug, query)


@router.get("/sota/{slug}/standings")
async def get_standings(db: Db, slug: str, query: Annotated[StandingsQuery, Query()]) -> Standings:
    """Each method's wins, losses and groups met, from comparisons inside groups only. Most wins first."""
    return await db.read_costly(standings.standings, slug, query)


@router.get("/sota/{slug}/significance")
async def get_significance(db: Db, slug: str, query: Annotated[BoardQuery, Query()]) -> Significance:
    """For each group with per-example scores: how many pairs are separated, and who cannot be told from the leader."""
    return await db.read_costly(significance.significance, slug, query)


@router.get("/sota/{slug}/place")
async def place_value(db: Db, slug: str, query: Annotated[PlaceQuery, Query()]) -> Place:
    """The group and rank that a number would take, and the nearest other groups. Nothing is stored."""
    async with db.board_turn(slug):
        return await db.read(placing.place, slug, query)


@router.get("/sota/{slug}/frontier")
async def get_frontier(db: Db, slug: str, query: Annotated[FrontierQuery, Query()]) -> Frontier:
    """Each group's Pareto front over two metrics."""
    return await db.read_costly(frontier.frontier, slug, query)
