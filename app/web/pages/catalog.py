"""Lists, and the pages of tasks, datasets, methods and papers."""

from typing import Annotated, Any

from fastapi import Query, Response

from app.api.dependencies import Db
from app.schemas.base import Paging
from app.schemas.catalog.benchmarks import BenchmarkQuery
from app.schemas.catalog.names import MethodQuery, NameQuery
from app.schemas.catalog.papers import PaperQuery
from app.schemas.catalog.profiles import PaperProfileQuery, ProfileQuery
from app.schemas.catalog.search import Kind
from app.schemas.results.result import ResultQuery
from app.services import benchmarks
from app.services.boards import page_choices
from app.services.catalog import benchmark_lists, listings, papers, profiles
from app.services.registry import Read
from app.services.results import result_reading
from app.web.rendering import Render
from app.web.routing import SHARED, page_router

router = page_router()


@router.get("/benchmarks", **SHARED)
async def benchmark_list(page: Render, db: Db, query: Annotated[BenchmarkQuery, Query()]) -> Response:
    return await page(
        "catalog/list.html", kind=Kind.BENCHMARK, found=await db.read(benchmark_lists.list_benchmarks, query)
    )


@router.get("/benchmarks/{slug}", **SHARED)
async def benchmark(page: Render, db: Db, slug: str) -> Response:
    return page.redirect(f"/sota/{(await db.read(benchmarks.get, slug)).slug}")


@router.get("/tasks", **SHARED)
async def task_list(page: Render, db: Db, query: Annotated[NameQuery, Query()]) -> Response:
    return await page(
        "catalog/list.html", kind=Kind.TASK, found=await db.read(listings.list_subjects, Kind.TASK, query)
    )


@router.get("/datasets", **SHARED)
async def dataset_list(page: Render, db: Db, query: Annotated[NameQuery, Query()]) -> Response:
    return await page(
        "catalog/list.html", kind=Kind.DATASET, found=await db.read(listings.list_subjects, Kind.DATASET, query)
    )


@router.get("/methods", **SHARED)
async def method_list(page: Render, db: Db, query: Annotated[MethodQuery, Query()]) -> Response:
    return await page("catalog/list.html", kind=Kind.METHOD, found=await db.read(listings.list_methods, query))


@router.get("/papers", **SHARED)
async def paper_list(page: Render, db: Db, query: Annotated[PaperQuery, Query()]) -> Response:
    return await page("catalog/list.html", kind=Kind.PAPER, found=await db.read(papers.list_papers, query))


@router.get("/tasks/{slug}", **SHARED)
async def task(page: Render, db: Db, slug: str) -> Response:
    return await page("catalog/subject.html", **await db.read(_subject, Kind.TASK, slug))


@router.get("/datasets/{slug}", **SHARED)
async def dataset(page: Render, db: Db, slug: str) -> Response:
    return await page("catalog/subject.html", **await db.read(_subject, Kind.DATASET, slug))


@router.get("/methods/{slug}", **SHARED)
async def method(page: Render, db: Db, slug: str, query: Annotated[ProfileQuery, Query()]) -> Response:
    def gather(read: Read) -> dict[str, Any]:
        found = listings.get_method(read, slug)
        origins = page_choices.papers_named(read, found.origin_paper_ids)
        return {"method": found, "papers": origins, "profile": profiles.method_profile(read, slug, query)}

    return await page("catalog/method.html", **await db.read_costly(gather))


@router.get("/papers/{id}", **SHARED)
async def paper(page: Render, db: Db, id: str, query: Annotated[PaperProfileQuery, Query()]) -> Response:
    def gather(read: Read) -> dict[str, Any]:
        found = papers.get_paper(read, id, Paging(page_size=1))
        return {"paper": found, "profile": profiles.paper_profile(read, id, query)}

    return await page("catalog/paper.html", **await db.read_costly(gather))


@router.get("/results", **SHARED)
async def result_list(page: Render, db: Db, query: Annotated[ResultQuery, Query()]) -> Response:
    def gather(read: Read) -> dict[str, Any]:
        listed = result_reading.list_results(read, query)
        return {
            "paging": listed.page,
            "sections": page_choices.by_benchmark(read, listed.items),
            "papers": page_choices.papers_named(read, (result.paper_id for result in listed.items)),
        }

    return await page("results/results.html", status_listed=query.status, **await db.read(gather))


def _subject(read: Read, kind: Kind, slug: str) -> dict[str, Any]:
    subject = listings.get_subject(read, kind, slug)
    own = [listed.slug for listed in subject.benchmarks if not listed.similar]
    found = benchmarks.resolve(read, own)
    return {"kind": kind, "subject": subject, "boards": [found[slug] for slug in own]}
