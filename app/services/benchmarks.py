"""Reading benchmarks and their metrics."""

from collections.abc import Collection

from app.domain.errors import Invalid, Moved, NotFound
from app.schemas.base import Paging
from app.schemas.catalog.benchmarks import Benchmark, BenchmarkList, BenchmarkQuery, ListedBenchmark
from app.schemas.catalog.metrics import Metric, MetricList, MetricQuery
from app.schemas.catalog.search import Kind
from app.services import names
from app.services.registry import Read
from app.storage import benchmarks as store
from app.storage import results


def unknown(slug: str) -> str:
    return f"No benchmark has the slug '{slug}'. GET /benchmarks lists them, and POST /benchmarks adds one."


def get(read: Read, slug: str) -> Benchmark:
    """The benchmark at an address. One that was merged away redirects."""
    stored = store.get(read.connection, slug)
    if stored is None:
        raise NotFound(unknown(slug), code="unknown_benchmark")
    if stored.merged_into:
        raise Moved(slug, stored.merged_into)
    return stored.benchmark


def resolve(read: Read, slugs: Collection[str]) -> dict[str, Benchmark]:
    """The benchmark that answers for each known slug, which after a merge has another."""
    found = store.get_many(read.connection, slugs)
    targets = store.get_many(read.connection, {stored.merged_into for stored in found.values() if stored.merged_into})
    return {slug: (targets[s.merged_into] if s.merged_into else s).benchmark for slug, s in found.items()}


def named_in(read: Read, slug: str, *loc: str) -> Benchmark:
    """The benchmark that an input names at `loc`."""
    if found := resolve(read, [slug]).get(slug):
        return found
    raise Invalid.at(*loc, message=unknown(slug), code="unknown_benchmark")


def filter_slug(read: Read, slug: str | None) -> str | None:
    return None if slug is None else named_in(read, slug, "query", "benchmark").slug


def list_benchmarks(read: Read, query: BenchmarkQuery) -> BenchmarkList:
    task, dataset = names.filter_slug(read, Kind.TASK, query.task), names.filter_slug(read, Kind.DATASET, query.dataset)
    found, total = store.page(read.connection, query, task, None if dataset is None else [dataset])
    counts = results.count_by(read.connection, "benchmark", [benchmark.slug for benchmark in found])
    return BenchmarkList.of([ListedBenchmark(**dict(b), results=counts.get(b.slug, 0)) for b in found], total, query)


def list_metrics(read: Read, query: MetricQuery) -> MetricList:
    return MetricList.of(*store.metric_page(read.connection, query, filter_slug(read, query.benchmark)), query)


def metrics_of(read: Read, slug: str, paging: Paging) -> MetricList:
    return list_metrics(read, MetricQuery(benchmark=get(read, slug).slug, **dict(paging)))


def get_metric(read: Read, slug: str, name: str) -> Metric:
    return get(read, slug).metric(name)
