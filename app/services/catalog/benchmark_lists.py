"""Lists of benchmarks and of their metrics."""

from app.schemas.base import Paging
from app.schemas.catalog.benchmarks import BenchmarkList, BenchmarkQuery, ListedBenchmark
from app.schemas.catalog.metrics import Metric, MetricList, MetricQuery
from app.schemas.catalog.search import Kind
from app.services import benchmarks, names
from app.services.registry import Read
from app.storage import benchmarks as store
from app.storage import results


def list_benchmarks(read: Read, query: BenchmarkQuery) -> BenchmarkList:
    task, dataset = names.filter_slug(read, Kind.TASK, query.task), names.filter_slug(read, Kind.DATASET, query.dataset)
    found, total = store.page(read.connection, query, task, None if dataset is None else [dataset])
    counts = results.count_by(read.connection, "benchmark", [benchmark.slug for benchmark in found])
    return BenchmarkList.of([ListedBenchmark(**dict(b), results=counts.get(b.slug, 0)) for b in found], total, query)


def list_metrics(read: Read, query: MetricQuery) -> MetricList:
    return MetricList.of(
        *store.metric_page(read.connection, query, benchmarks.filter_slug(read, query.benchmark)), query
    )


def metrics_of(read: Read, slug: str, paging: Paging) -> MetricList:
    return list_metrics(read, MetricQuery(benchmark=benchmarks.get(read, slug).slug, **dict(paging)))


def get_metric(read: Read, slug: str, name: str) -> Metric:
    return benchmarks.get(read, slug).metric(name)
