"""Methods, tasks and datasets, and search."""

from typing import Annotated

from fastapi import Query

from app.api.dependencies import Curator, Db
from app.api.routing import api_router
from app.schemas.base import DryRun
from app.schemas.catalog.lookup import LookupQuery
from app.schemas.catalog.names import (
    Merge,
    MethodDetail,
    MethodList,
    MethodPatch,
    MethodQuery,
    Named,
    NameQuery,
    SubjectDetail,
    SubjectList,
)
from app.schemas.catalog.search import HitList, Kind, SearchQuery
from app.services.catalog import listings, lookup
from app.services.identity import merging, method_edits

router = api_router("catalogue")


@router.get("/search")
async def search(db: Db, query: Annotated[SearchQuery, Query()]) -> HitList:
    """Benchmarks, methods, papers, tasks and datasets, by any part of a name. Exact matches come first."""
    return await db.read(listings.search, query)


@router.get("/lookup")
async def look_up(db: Db, query: Annotated[LookupQuery, Query()]) -> Named:
    """The slug of the benchmark or method with this name or alias. A 404 gives the nearest names."""
    return await db.read(lookup.look_up, query)


@router.get("/methods")
async def list_methods(db: Db, query: Annotated[MethodQuery, Query()]) -> MethodList:
    """Methods, by slug."""
    return await db.read(listings.list_methods, query)


@router.get("/methods/{slug}")
async def get_method(db: Db, slug: str) -> MethodDetail:
    """A method, with the benchmarks that it has results on. `/results?method=` lists those results."""
    return await db.read(listings.get_method, slug)


@router.patch("/methods/{slug}")
async def update_method(write: Curator, slug: str, patch: MethodPatch) -> MethodDetail:
    """Names a method, or gives it aliases. Results keep the spelling that they were reported under."""
    return await write(method_edits.patch_method, slug, patch)


@router.post("/methods/{slug}/merge")
async def merge_method(write: Curator, slug: str, merge: Merge, options: Annotated[DryRun, Query()]) -> MethodDetail:
    """Moves a method's results to another. Its name becomes an alias, its address redirects, `merge_id` undoes it."""
    return await write.dry(options.dry_run)(merging.merge_method, slug, merge)


@router.get("/tasks")
async def list_tasks(db: Db, query: Annotated[NameQuery, Query()]) -> SubjectList:
    """Tasks, by slug."""
    return await db.read(listings.list_subjects, Kind.TASK, query)


@router.get("/tasks/{slug}")
async def get_task(db: Db, slug: str) -> SubjectDetail:
    """A task, with its benchmarks."""
    return await db.read(listings.get_subject, Kind.TASK, slug)


@router.get("/datasets")
async def list_datasets(db: Db, query: Annotated[NameQuery, Query()]) -> SubjectList:
    """Datasets, by slug. A stated split is part of a dataset's name."""
    return await db.read(listings.list_subjects, Kind.DATASET, query)


@router.get("/datasets/{slug}")
async def get_dataset(db: Db, slug: str) -> SubjectDetail:
    """A dataset, with the benchmarks on it and on its splits."""
    return await db.read(listings.get_subject, Kind.DATASET, slug)
