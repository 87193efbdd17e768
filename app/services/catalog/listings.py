"""Lists and pages of methods, tasks and datasets, and search over every name."""

from app.domain.names import fold
from app.schemas.catalog.benchmarks import BenchmarkQuery
from app.schemas.catalog.names import (
    Method,
    MethodDetail,
    MethodList,
    MethodQuery,
    NameQuery,
    Subject,
    SubjectBenchmark,
    SubjectDetail,
    SubjectList,
)
from app.schemas.catalog.search import Hit, HitList, Kind, SearchQuery
from app.services import benchmarks, names
from app.services.registry import Read
from app.storage import benchmarks as benchmark_store
from app.storage import names as store
from app.storage import results
from app.storage import search as index

_MOST = 1000
_PATHS = {Kind.BENCHMARK: "/sota"}


def list_methods(read: Read, query: MethodQuery) -> MethodList:
    found, total = store.page(
        read.connection, Kind.METHOD, query, query.q, benchmarks.filter_slug(read, query.benchmark)
    )
    counts = results.count_by(read.connection, "method_slug", [method.slug for method in found])
    return MethodList.of([Method(slug=m.slug, name=m.name, results=counts.get(m.slug, 0)) for m in found], total, query)


def get_method(read: Read, slug: str) -> MethodDetail:
    method = names.get(read, Kind.METHOD, slug)
    return MethodDetail(
        slug=slug,
        name=method.name,
        results=results.count_by(read.connection, "method_slug", [slug]).get(slug, 0),
        aliases=[alias.name for alias in store.aliases_of(read.connection, Kind.METHOD, slug)],
        benchmarks=results.linked(read.connection, "benchmark", "method_slug", slug),
        origin_paper_ids=results.linked(read.connection, "origin_paper_id", "method_slug", slug),
    )


def list_subjects(read: Read, kind: Kind, query: NameQuery) -> SubjectList:
    found, total = store.page(read.connection, kind, query, query.q)
    counts = benchmark_store.count_by(read.connection, kind, [subject.slug for subject in found])
    return SubjectList.of(
        [Subject(slug=s.slug, name=s.name, benchmarks=counts.get(s.slug, 0)) for s in found], total, query
    )


def get_subject(read: Read, kind: Kind, slug: str) -> SubjectDetail:
    subject = names.get(read, kind, slug)
    everything = BenchmarkQuery(page_size=_MOST)
    if kind is Kind.TASK:
        found, _ = benchmark_store.page(read.connection, everything, slug, None)
    else:
        # A split is part of a dataset's name, so "HealthBench" also stands for "HealthBench Hard".
        longer = store.extending(read.connection, kind, slug, _MOST)
        splits = [other.slug for other in longer if fold(other.name).startswith(fold(subject.name))]
        found, _ = benchmark_store.page(read.connection, everything, None, [slug, *splits])
    similar = {b.slug for b in found if kind is Kind.DATASET and b.dataset_slug != slug}
    listed = [
        SubjectBenchmark(slug=b.slug, title=b.title, task=b.task, dataset=b.dataset, similar=b.slug in similar)
        for b in found
    ]
    return SubjectDetail(slug=slug, name=subject.name, benchmarks=listed)


def search(read: Read, query: SearchQuery) -> HitList:
    rows, total = index.find(read.connection, query)
    hits = [
        Hit(kind=row.kind, id=row.subject, name=row.name, path=f"{_PATHS.get(row.kind, f'/{row.kind}s')}/{row.subject}")
        for row in rows
    ]
    return HitList.of(hits, total, query)
