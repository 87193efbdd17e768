"""What matches are worked out from, and the ones that were dismissed."""

import json
from collections.abc import Collection, Iterator
from typing import NamedTuple

import sqlalchemy as sa

from app.domain.entries import Entry
from app.domain.terms import Status
from app.schemas.catalog.benchmarks import Benchmark
from app.schemas.identity.matches import Match
from app.storage.database import Connection
from app.storage.identity.merge_tables import dismissed_matches
from app.storage.names import StoredName
from app.storage.prepared import Prepared
from app.storage.queries import among, append, rows_among
from app.storage.results import Link, entry_of
from app.storage.tables import benchmarks, changes, imports, methods, metrics, results

_ACTIVE = results.c.status == Status.ACTIVE.value
_NAMES = sa.select(methods.c.slug, methods.c.name, methods.c.curated, methods.c.merged_into)
# A benchmark that was merged away, or that nothing needs, has no rows in `metrics`.
_LISTED = sa.select(benchmarks.c.document).where(sa.exists().where(metrics.c.benchmark == benchmarks.c.slug))
_FIRST_IMPORT = (
    sa.select(sa.func.min(changes.c.import_id))
    .where(changes.c.subject == results.c.id, changes.c.kind == "result", changes.c.action == "created")
    .scalar_subquery()
)


class Reported(NamedTuple):
    entry: Entry
    benchmark: str
    # The import that brought it, if one did.
    import_id: str | None


def method_names(connection: Connection, slugs: Collection[str] | None = None) -> list[StoredName]:
    """These methods, or all, and their aliases."""
    if slugs is None:
        return [StoredName(*row) for row in connection.execute(_NAMES)]
    queries = (_NAMES.where(among(column)) for column in (methods.c.slug, methods.c.merged_into))
    return [StoredName(*row) for query in queries for row in rows_among(connection, query, slugs)]


def listed_benchmarks(connection: Connection) -> list[Benchmark]:
    return list(map(Benchmark.model_validate_json, connection.scalars(_LISTED.order_by(benchmarks.c.slug))))


def benchmarks_on(connection: Connection, dataset_slugs: Collection[str]) -> list[tuple[Benchmark, str | None]]:
    """The benchmarks on these datasets, each with the slug of the one that it was merged into, if any."""
    query = sa.select(benchmarks.c.document, benchmarks.c.merged_into).where(
        among(benchmarks.c.dataset_slug),
        benchmarks.c.merged_into.is_not(None) | sa.exists().where(metrics.c.benchmark == benchmarks.c.slug),
    )
    return [(Benchmark.model_validate_json(doc), into) for doc, into in rows_among(connection, query, dataset_slugs)]


def merged_benchmarks(connection: Connection, slugs: Collection[str]) -> list[tuple[Benchmark, str]]:
    """The benchmarks that were merged into these, each with the slug that answers for it."""
    query = sa.select(benchmarks.c.document, benchmarks.c.merged_into).where(among(benchmarks.c.merged_into))
    return [(Benchmark.model_validate_json(doc), into) for doc, into in rows_among(connection, query, slugs)]


def reported(connection: Connection, link: Link, values: Collection[str]) -> Iterator[Reported]:
    """The results on the boards of these benchmarks or methods."""
    query = sa.select(results.c.document, results.c.benchmark, _FIRST_IMPORT).where(among(results.c[link]), _ACTIVE)
    return (Reported(entry_of(document), *rest) for document, *rest in rows_among(connection, query, values))


def import_formats(connection: Connection, ids: Collection[str]) -> dict[str, str]:
    query = sa.select(imports.c.id, imports.c.document).where(among(imports.c.id))
    return {id: json.loads(document)["format"] for id, document in rows_among(connection, query, ids)}


_LOGGED_AFTER = sa.select(changes.c.subject).where(changes.c.seq > sa.bindparam("seq"))
_FIRST_CREATED = Prepared(
    sa.select(results.c.seq).where(
        results.c.id
        == _LOGGED_AFTER.where(changes.c.kind == "result", changes.c.action == "created")
        .order_by(changes.c.seq)
        .limit(1)
        .scalar_subquery()
    )
)
# Spelled so that only the new results are read, and not the whole index on their methods.
_used = sa.select((results.c.method_slug + "").label("method_slug"))
_used_since = _used.where(results.c.seq >= sa.bindparam("first")).distinct().subquery()
# One look at the index for each method. Given NOT EXISTS, or a bare `seq`, Postgres may read every earlier result.
_used_before = sa.select(results.c.seq).where(
    results.c.method_slug == _used_since.c.method_slug, _ACTIVE, results.c.seq + 0 < sa.bindparam("first")
)
_NEW_METHODS = Prepared(sa.select(_used_since.c.method_slug).where(_used_before.limit(1).scalar_subquery().is_(None)))
_CHANGED_BENCHMARKS = Prepared(_LOGGED_AFTER.where(changes.c.kind == "benchmark"))
_DISMISSED = sa.select(dismissed_matches.c.document).order_by(dismissed_matches.c.seq)


def methods_new_after(connection: Connection, seq: int) -> list[str]:
    """The slugs of the methods whose first result was created after this entry of the change log."""
    return [
        slug
        for (first,) in _FIRST_CREATED.run(connection, seq=seq)
        for (slug,) in _NEW_METHODS.run(connection, first=first)
    ]


def benchmarks_changed_after(connection: Connection, seq: int) -> set[str]:
    """The slugs of the benchmarks that were made or edited after this entry of the change log."""
    return {slug for (slug,) in _CHANGED_BENCHMARKS.run(connection, seq=seq)}


def dismiss(connection: Connection, match: Match) -> None:
    append(connection, dismissed_matches, [{"id": match.id, "document": match.model_dump_json()}])


def dismissed(connection: Connection) -> list[Match]:
    return list(map(Match.model_validate_json, connection.scalars(_DISMISSED)))


def last_change_at(connection: Connection) -> str | None:
    at: str | None = connection.scalar(sa.select(changes.c.at).order_by(changes.c.seq.desc()).limit(1))
    return at
