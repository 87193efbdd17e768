"""Matches between names, and the merges that apply them."""

from typing import Annotated

from fastapi import Query

from app.api.dependencies import Contributor, Curator, Db
from app.api.routing import api_router
from app.schemas.base import DryRun, Paging
from app.schemas.identity.matches import Match, MatchChoice, MatchList, MatchQuery
from app.schemas.identity.merges import MergeIn, MergeList, MergeRecord
from app.services.identity import matches, merging, undo

router = api_router("names")


@router.get("/matches")
async def list_matches(_: Contributor, db: Db, query: Annotated[MatchQuery, Query()]) -> MatchList:
    """Methods, benchmarks and metrics that seem to be one, the surest first. Nothing merges by itself."""
    return await db.read_costly(matches.list_matches, query)


@router.post("/matches/apply")
async def apply_matches(write: Curator, choice: MatchChoice, options: Annotated[DryRun, Query()]) -> MergeRecord:
    """Applies matches as one merge. By confidence, it also merges the metrics that merged benchmarks bring together."""
    return await write.dry(options.dry_run)(matches.apply_matches, choice)


@router.post("/matches/{id}/dismiss")
async def dismiss_match(write: Curator, id: str) -> Match:
    """Keeps these names from being proposed together again. They can still be merged by name."""
    return await write(matches.dismiss_match, id)


@router.get("/merges")
async def list_merges(db: Db, paging: Annotated[Paging, Query()]) -> MergeList:
    """Merges, newest first, including those that were undone."""
    return await db.read(merging.list_merges, paging)


@router.post("/merges")
async def create_merge(write: Curator, body: MergeIn, options: Annotated[DryRun, Query()]) -> MergeRecord:
    """Merges a method, benchmark or metric by its name. A metric is merged on every benchmark that has both."""
    return await write.dry(options.dry_run)(merging.merge_by_name, body)


@router.get("/merges/{id}")
async def get_merge(db: Db, id: str) -> MergeRecord:
    """One merge."""
    return await db.read(merging.get_merge, id)


@router.post("/merges/{id}/undo")
async def undo_merge(write: Curator, id: str, options: Annotated[DryRun, Query()]) -> MergeRecord:
    """Takes a merge apart. Each result goes to the name that it was sent with, and corrections made since stay."""
    return await write.dry(options.dry_run)(undo.undo_merge, id)
