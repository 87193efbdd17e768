"""Methods, tasks and datasets."""

from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass

import sqlalchemy as sa

from app.domain.terms import Status
from app.schemas.base import Paging
from app.schemas.catalog.search import Kind
from app.storage import search, tables
from app.storage.database import Connection
from app.storage.identity import match_keys
from app.storage.prepared import Prepared
from app.storage.queries import among, execute_among, insert, key_of, page_of, update

_TABLES = {Kind.METHOD: tables.methods, Kind.TASK: tables.tasks, Kind.DATASET: tables.datasets}
_BY = {
    (kind, column): Prepared(
        sa.select(*table.c["slug", "name", "curated", "merged_into", "unused"]).where(among(table.c[column]))
    )
    for kind, table in _TABLES.items()
    for column in ("slug", "key", "merged_into")
}


@dataclass(frozen=True, slots=True)
class StoredName:
    slug: str
    name: str
    curated: bool = False
    merged_into: str | None = None
    # Nothing needs it any more, so lists and search leave it out.
    unused: bool = False


def _find(connection: Connection, kind: Kind, column: str, wanted: Collection[str]) -> list[StoredName]:
    return [
        StoredName(slug, name, bool(curated), merged_into, bool(unused))
        for slug, name, curated, merged_into, unused in _BY[kind, column].run_among(connection, wanted)
    ]


def by_slug(connection: Connection, kind: Kind, slugs: Collection[str]) -> dict[str, StoredName]:
    return {stored.slug: stored for stored in _find(connection, kind, "slug", slugs)}


def by_name(connection: Connection, kind: Kind, names: Collection[str]) -> list[StoredName]:
    return _find(connection, kind, "key", {key_of(name) for name in names})


def aliases_of(connection: Connection, kind: Kind, slug: str) -> list[StoredName]:
    return sorted(_find(connection, kind, "merged_into", [slug]), key=lambda stored: stored.slug)


def add(connection: Connection, kind: Kind, added: Sequence[StoredName]) -> None:
    rows = [
        {"slug": a.slug, "key": key_of(a.name), "name": a.name, "curated": a.curated, "merged_into": a.merged_into}
        for a in added
    ]
    insert(connection, _TABLES[kind], rows)
    match_keys.add(connection, kind, [a.name for a in added])
    search.add(connection, kind, [search.Term(a.slug, a.name, a.name) for a in added if not a.merged_into])


def rewrite(connection: Connection, kind: Kind, changed: Sequence[StoredName]) -> None:
    update(connection, _TABLES[kind].c.slug, [asdict(stored) | {"key": key_of(stored.name)} for stored in changed])


def set_unused(connection: Connection, kind: Kind, named: Sequence[StoredName], *, unused: bool) -> None:
    """Takes names off the lists and out of search, or puts them back."""
    update(connection, _TABLES[kind].c.slug, [{"slug": n.slug, "unused": unused} for n in named])
    if unused:
        search_terms = tables.search_terms
        found_by = among(search_terms.c.subject), search_terms.c.kind == kind.value
        execute_among(connection, search_terms.delete().where(*found_by), [n.slug for n in named])
        return
    shown = {n.slug: n.name for n in named}
    texts = [*named, *_find(connection, kind, "merged_into", shown)]
    search.add(connection, kind, [search.Term(slug := n.merged_into or n.slug, shown[slug], n.name) for n in texts])


def page(
    connection: Connection, kind: Kind, paging: Paging, q: str | None, benchmark: str | None = None
) -> tuple[list[StoredName], int]:
    table, results = _TABLES[kind], tables.results
    query = sa.select(table.c.slug, table.c.name).where(
        # Spelled so that SQLite walks the slugs in order, and does not sort all that the other index finds.
        sa.func.coalesce(table.c.merged_into, "") == "",
        ~table.c.unused,
        *search.named_like(connection, kind, table.c.slug, q),
    )
    if benchmark:
        on_board = (results.c.benchmark == benchmark, results.c.status == Status.ACTIVE.value)
        query = query.where(table.c.slug.in_(sa.select(results.c.method_slug).where(*on_board)))
    rows, total = page_of(connection, query.order_by(table.c.slug), paging)
    return [StoredName(*row) for row in rows], total


def extending(connection: Connection, kind: Kind, slug: str, most: int) -> list[StoredName]:
    """The names whose slugs go on from this one, as `squad-dev` does from `squad`."""
    table = _TABLES[kind]
    query = sa.select(table.c.slug, table.c.name).where(
        table.c.slug > f"{slug}-", table.c.slug < f"{slug}.", ~table.c.unused
    )
    return [StoredName(*row) for row in connection.execute(query.order_by(table.c.slug).limit(most))]
