"""Benchmarks and their metrics."""

from typing import Annotated

from fastapi import Query, Response

from app.api.dependencies import Contributor, Curator, Db
from app.api.routing import answer_with, api_router, created_or_ok
from app.schemas.base import DryRun, Paging
from app.schemas.catalog.benchmarks import (
    Benchmark,
    BenchmarkIn,
    BenchmarkList,
    BenchmarkPatch,
    BenchmarkQuery,
    BenchmarkReceipt,
)
from app.schemas.catalog.metrics import Metric, MetricIn, MetricList, MetricMerge, MetricPatch, MetricQuery
from app.schemas.catalog.names import Merge
from app.services import benchmarks
from app.services.catalog import benchmark_edits, benchmark_lists, declarations
from app.services.identity import merging

router = api_router("benchmarks")


@router.get("/benchmarks")
async def list_benchmarks(db: Db, query: Annotated[BenchmarkQuery, Query()]) -> BenchmarkList:
    """Benchmarks, by slug."""
    return await db.read(benchmark_lists.list_benchmarks, query)


@router.post("/benchmarks", **created_or_ok(BenchmarkReceipt))
async def create_benchmark(
    write: Contributor, body: BenchmarkIn, options: Annotated[DryRun, Query()], response: Response
) -> BenchmarkReceipt:
    """Makes a benchmark. If it exists, only missing metrics are added, and any other difference is a warning."""
    receipt = await write.dry(options.dry_run)(declarations.create_benchmark, body)
    answer_with(response, receipt.outcome, dry_run=options.dry_run)
    return receipt


@router.get("/benchmarks/{slug}")
async def get_benchmark(db: Db, slug: str) -> Benchmark:
    """A benchmark, with its metrics and its declarations about settings."""
    return await db.read(benchmarks.get, slug)


@router.patch("/benchmarks/{slug}")
async def update_benchmark(write: Contributor, slug: str, patch: BenchmarkPatch) -> Benchmark:
    """Changes a benchmark. Its owner may, until someone else has results on it; after that, only a curator."""
    return await write(benchmark_edits.patch_benchmark, slug, patch)


@router.post("/benchmarks/{slug}/merge")
async def merge_benchmark(write: Curator, slug: str, merge: Merge, options: Annotated[DryRun, Query()]) -> Benchmark:
    """Moves a benchmark's results and metrics to another. Its addresses redirect, and `merge_id` undoes it."""
    return await write.dry(options.dry_run)(merging.merge_benchmark, slug, merge)


@router.post("/benchmarks/{slug}/merge-metrics")
async def merge_metrics(write: Curator, slug: str, merge: MetricMerge, options: Annotated[DryRun, Query()]) -> Metric:
    """Makes two metrics into one, converting between percent and fraction. `merge_id` undoes it."""
    return await write.dry(options.dry_run)(merging.merge_metric, slug, merge)


@router.get("/benchmarks/{slug}/metrics")
async def list_benchmark_metrics(db: Db, slug: str, paging: Annotated[Paging, Query()]) -> MetricList:
    """The metrics of one benchmark, in their order."""
    return await db.read(benchmark_lists.metrics_of, slug, paging)


@router.post("/benchmarks/{slug}/metrics", **created_or_ok(Metric))
async def create_metric(write: Contributor, slug: str, body: MetricIn, response: Response) -> Metric:
    """Adds a metric to a benchmark."""
    metric, outcome = await write(benchmark_edits.add_metric, slug, body)
    answer_with(response, outcome)
    return metric


@router.get("/benchmarks/{slug}/metrics/{name:path}")
async def get_metric(db: Db, slug: str, name: str) -> Metric:
    """One metric, by its name or an alias."""
    return await db.read(benchmark_lists.get_metric, slug, name)


@router.patch("/benchmarks/{slug}/metrics/{name:path}")
async def update_metric(write: Contributor, slug: str, name: str, patch: MetricPatch) -> Metric:
    """Changes a metric. Values that are derived from it, or by it, follow."""
    return await write(benchmark_edits.patch_metric, slug, name, patch)


@router.get("/metrics")
async def list_metrics(db: Db, query: Annotated[MetricQuery, Query()]) -> MetricList:
    """Metrics of all benchmarks. Two with one name are different metrics."""
    return await db.read(benchmark_lists.list_metrics, query)
