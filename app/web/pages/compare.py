"""Two results side by side."""

from typing import Annotated, Any

from fastapi import Query, Response

from app.api.dependencies import Db
from app.domain.analysis.separation import TEST_NAMES
from app.domain.errors import Invalid
from app.schemas.analysis.compare import CompareQuery, ExampleDifferenceQuery
from app.services import benchmarks
from app.services.analysis import compare
from app.services.analysis.example_differences import list_differences
from app.services.boards import page_choices
from app.services.registry import Read
from app.web.rendering import Render
from app.web.routing import SHARED, page_router

router = page_router()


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

    return await page("analysis/compare.html", test_names=TEST_NAMES, **await db.read(gather))


@router.get("/compare/examples", **SHARED)
async def differing_examples(page: Render, db: Db, query: Annotated[ExampleDifferenceQuery, Query()]) -> Response:
    found, benchmark = await db.read_costly(
        lambda read: (listed := list_differences(read, query), benchmarks.get(read, listed.a.benchmark))
    )
    return await page("analysis/compare_examples.html", found=found, benchmark=benchmark)
