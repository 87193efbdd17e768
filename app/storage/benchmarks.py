"""Benchmarks, their metrics and their revisions."""

from collections.abc import Collection
from functools import lru_cache
from typing import Any, NamedTuple

import sqlalchemy as sa

from app.schemas.catalog.benchmarks import Benchmark, BenchmarkQuery
from app.schemas.catalog.metrics import ListedMetric, Metric, MetricQuery
from app.schemas.catalog.search import Kind
from app.storage import search
from app.storage.database import Connection
from app.storage.prepared import Prepared
from app.storage.queries import among, equal, execute_among, insert, key_of, page_of, rows_among, update
from app.storage.tables import benchmarks, metrics, search_terms

_SELECT = sa.select(
    benchmarks.c.document, benchmarks.c.revision, benchmarks.c.updated_at, benchmarks.c.merged_into, benchmarks.c.unused
)
_ONE = Prepared(_SELECT.where(benchmarks.c.slug == sa.bindparam("slug")))
_SEVERAL = Prepared(_SELECT.where(among(benchmarks.c.slug)))
_MADE_AS = Prepared(_SELECT.where(benchmarks.c.made_as == sa.bindparam("made_as")).order_by(benchmarks.c.slug))
_ON_DATASET = _SELECT.where(benchmarks.c.dataset_slug == sa.bindparam("dataset")).order_by(benchmarks.c.slug)
REVISIONS = sa.select(benchmarks.c.slug, benchmarks.c.revision, benchmarks.c.updated_at)
_RAISE = Prepared(
    benchmarks.update()
    .where(among(benchmarks.c.slug))
    .values(revision=benchmarks.c.revision + 1, updated_at=sa.bindparam("now"))
)
_LIVE = benchmarks.c.merged_into.is_(None) & ~benchmarks.c.unused
_UNUSED = Prepared(_SELECT.where(among(benchmarks.c.slug), benchmarks.c.unused))

# The revision with its time, which tells apart equal revisions from before and after a restored backup.
BoardRevision = tuple[int, str]


class StoredBenchmark(NamedTuple):
    benchmark: Benchmark
    merged_into: str | None
    # Only undone imports needed it, so lists and search leave it out.
    unused: bool = False


def _stored(row: Any) -> StoredBenchmark:
    document, revision, updated_at, merged_into, unused = row
    return StoredBenchmark(_parsed(document, revision, updated_at), merged_into, bool(unused))


@lru_cache(maxsize=64)
def _parsed(document: str, revision: int, updated_at: str) -> Benchmark:
    """One write looks its benchmarks up many times. Each then has its rules and metrics worked out only once."""
    return Benchmark.model_validate_json(document).replace(revision=revision, updated_at=updated_at)


def document_of(benchmark: Benchmark) -> str:
    return benchmark.model_dump_json(exclude={"revision", "updated_at"})


def get(connection: Connection, slug: str) -> StoredBenchmark | None:
    return next(map(_stored, _ONE.run(connection, slug=slug)), None)


def get_many(connection: Connection, slugs: Collection[str]) -> dict[str, StoredBenchmark]:
    return {stored.benchmark.slug: stored for stored in map(_stored, _SEVERAL.run_among(connection, slugs))}


def unused_among(connection: Connection, slugs: Collection[str]) -> list[Benchmark]:
    return [_stored(row).benchmark for row in _UNUSED.run_among(connection, slugs)]


def _identity(task: str | None, dataset: str) -> str:
    return key_of(task or "") + key_of(dataset)


def made_as(connection: Connection, task: str | None, dataset: str) -> list[StoredBenchmark]:
    return [_stored(row) for row in _MADE_AS.run(connection, made_as=_identity(task, dataset))]


def on_dataset(connection: Connection, dataset_slug: str) -> list[StoredBenchmark]:
    return [_stored(row) for row in connection.execute(_ON_DATASET, {"dataset": dataset_slug})]


def raise_revisions(connection: Connection, slugs: Collection[str], now: str) -> None:
    _RAISE.run_among(connection, slugs, now=now)


def save(connection: Connection, benchmark: Benchmark, *, new: bool, merged_into: str | None = None) -> None:
    row = {
        "slug": benchmark.slug,
        "task_slug": benchmark.task_slug,
        "dataset_slug": benchmark.dataset_slug,
        "merged_into": merged_into,
        "unused": False,
        "document": document_of(benchmark),
    }
    if new:
        insert(
            connection,
            benchmarks,
            [row | {"made_as": _identity(benchmark.task, benchmark.dataset), "revision": 0, "updated_at": ""}],
        )
        search.add(connection, Kind.BENCHMARK, [search.Term(benchmark.slug, benchmark.title, benchmark.title)])
    else:
        update(connection, benchmarks.c.slug, [row])
        connection.execute(metrics.delete().where(metrics.c.benchmark == benchmark.slug))
        search.replace(
            connection, Kind.BENCHMARK, benchmark.slug, benchmark.title, [] if merged_into else [benchmark.title]
        )
    rows = [
        {
            "benchmark": benchmark.slug,
            "position": position,
            "key": key_of(metric.name),
            "unit": metric.unit,
            "direction": metric.direction,
            "document": metric.model_dump_json(),
        }
        for position, metric in enumerate([] if merged_into else benchmark.metrics)
    ]
    insert(connection, metrics, rows)


def set_unused(connection: Connection, slugs: Collection[str]) -> None:
    """Takes benchmarks off the lists and out of search. Saving one puts it back."""
    execute_among(connection, benchmarks.update().where(among(benchmarks.c.slug)).values(unused=True), slugs)
    execute_among(connection, metrics.delete().where(among(metrics.c.benchmark)), slugs)
    found_by = among(search_terms.c.subject), search_terms.c.kind == Kind.BENCHMARK.value
    execute_among(connection, search_terms.delete().where(*found_by), slugs)


def merged_into_it(connection: Connection, slug: str) -> list[str]:
    """The slugs of the benchmarks that were merged into this one."""
    return list(connection.scalars(sa.select(benchmarks.c.slug).where(benchmarks.c.merged_into == slug)))


def page(
    connection: Connection, query: BenchmarkQuery, task_slug: str | None, dataset_slugs: Collection[str] | None
) -> tuple[list[Benchmark], int]:
    select = _SELECT.where(
        _LIVE,
        *equal(benchmarks, task_slug=task_slug),
        *([] if dataset_slugs is None else [benchmarks.c.dataset_slug.in_(dataset_slugs)]),
        *search.named_like(connection, Kind.BENCHMARK, benchmarks.c.slug, query.q),
    )
    order = [benchmarks.c.updated_at.desc()] if query.recent else []
    rows, total = page_of(connection, select.order_by(*order, benchmarks.c.slug), query)
    return [_stored(row).benchmark for row in rows], total


def count_by(connection: Connection, kind: Kind, slugs: Collection[str]) -> dict[str, int]:
    """How many benchmarks each of these tasks or datasets has."""
    column = benchmarks.c[f"{kind}_slug"]
    query = sa.select(column, sa.func.count()).where(among(column), _LIVE).group_by(column)
    return dict(rows_among(connection, query, slugs))


def metric_page(connection: Connection, query: MetricQuery, benchmark: str | None) -> tuple[list[ListedMetric], int]:
    key = key_of(query.name) if query.name else None
    select = sa.select(metrics.c.benchmark, metrics.c.document).where(
        *equal(metrics, benchmark=benchmark, key=key, unit=query.unit, direction=query.direction)
    )
    rows, total = page_of(connection, select.order_by(metrics.c.benchmark, metrics.c.position), query)
    return [
        ListedMetric(benchmark=row.benchmark, **dict(Metric.model_validate_json(row.document))) for row in rows
    ], total
