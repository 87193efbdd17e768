"""The home page, search, and how the registry works."""

from typing import Annotated, Any

from fastapi import Query, Response

from app.api.dependencies import Db
from app.domain import vocabulary
from app.schemas.catalog.benchmarks import BenchmarkQuery
from app.schemas.catalog.search import Kind, SearchQuery
from app.schemas.fields import Name
from app.schemas.suites.suites import SuiteQuery
from app.services.catalog import benchmark_lists, listings
from app.services.registry import Read
from app.services.suites import suites
from app.web.example import find_example
from app.web.rendering import Render
from app.web.routing import SHARED, page_router

router = page_router()

_RECENT = 8


class OptionalSearch(SearchQuery):
    q: Name | None = None  # type: ignore[assignment]


@router.get("/")
async def home(page: Render, db: Db) -> Response:
    def gather(read: Read) -> dict[str, Any]:
        recent = benchmark_lists.list_benchmarks(read, BenchmarkQuery(recent=True, page_size=_RECENT))
        saved = suites.list_suites(read, SuiteQuery(page_size=_RECENT))
        return {"recent": recent, "suites": saved, "example": find_example(read, recent.items)}

    return await page("home.html", **await db.read(gather))


@router.get("/search", **SHARED)
async def search(page: Render, db: Db, query: Annotated[OptionalSearch, Query()]) -> Response:
    hits = await db.read(listings.search, query) if query.q else None
    return await page("catalog/search.html", query=query, hits=hits, kinds=list(Kind))


@router.get("/methodology")
async def methodology(page: Render) -> Response:
    return await page("methodology.html", vocabulary=vocabulary)
