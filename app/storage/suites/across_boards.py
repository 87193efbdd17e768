"""Queries that answer for many boards at once, so that a table takes no more of them as it widens."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

import sqlalchemy as sa

from app.domain.names import benchmark_title, fold, slugify
from app.domain.terms import Status
from app.schemas.catalog.search import Kind
from app.storage import search
from app.storage.database import Connection
from app.storage.queries import among, key_of, rows_among
from app.storage.tables import benchmarks, datasets, results, search_terms, tasks

_ACTIVE = results.c.status == Status.ACTIVE.value
_TITLED = sa.select(search_terms.c.key, search_terms.c.subject).where(
    among(search_terms.c.key), search_terms.c.kind == Kind.BENCHMARK.value
)
_ON_DATASET = sa.select(datasets.c.key, benchmarks.c.slug).join_from(datasets, benchmarks).where(among(datasets.c.key))
_COUNT = sa.select(sa.func.count()).select_from(
    sa.select(results.c.seq)
    .where(among(results.c.benchmark), _ACTIVE)
    .limit(sa.bindparam("most", type_=sa.Integer))
    .subquery()
)


class BenchmarkNames(NamedTuple):
    slug: str
    title: str
    dataset: str


def slugs_called(connection: Connection, names: Collection[str]) -> dict[str, set[str]]:
    """For each name, the benchmarks with that title or, failing those, on that dataset."""
    keys = {key_of(name) for name in names}
    titled, on_dataset = defaultdict(set), defaultdict(set)
    for key, slug in rows_among(connection, _TITLED, keys):
        titled[key].add(slug)
    for key, slug in rows_among(connection, _ON_DATASET, keys):
        on_dataset[key].add(slug)
    return {name: titled[key_of(name)] or on_dataset[key_of(name)] for name in names}


def containing(connection: Connection, starts: Collection[str]) -> list[BenchmarkNames]:
    """The benchmarks, with results or merged away, whose slug starts with one of these texts or whose title has it."""
    if not starts:
        return []
    slug = benchmarks.c.slug
    found: list[sa.ColumnElement[bool]] = []
    for start in starts:
        found += [sa.and_(slug >= low, slug < f"{low}~") for low in {start, slugify(start)}]
        found += search.named_like(connection, Kind.BENCHMARK, slug, start) if fold(start) else []
    has_results = sa.exists().where(results.c.benchmark == slug, _ACTIVE)
    query = (
        sa.select(slug, tasks.c.name, datasets.c.name)
        .select_from(benchmarks.join(datasets).outerjoin(tasks))
        .where(sa.or_(*found), sa.or_(benchmarks.c.merged_into.is_not(None), has_results))
    )
    rows = connection.execute(query).all()
    return [BenchmarkNames(slug, benchmark_title(task, dataset), dataset) for slug, task, dataset in rows]


def shared_by(connection: Connection, method_slugs: Collection[str]) -> list[str]:
    """The benchmarks on which every one of these methods has a result."""
    query = (
        sa.select(results.c.benchmark)
        .where(results.c.method_slug.in_(method_slugs), _ACTIVE)
        .group_by(results.c.benchmark)
        .having(sa.func.count(results.c.method_slug.distinct()) == len(method_slugs))
    )
    return list(connection.scalars(query))


def hold_more_than(connection: Connection, slugs: Collection[str], most: int) -> bool:
    return bool(connection.execute(_COUNT, {"among": sorted(slugs), "most": most + 1}).scalar_one() > most)
