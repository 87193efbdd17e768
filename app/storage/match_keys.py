"""The index that finds a method's or dataset's name from another spelling of it."""

from collections import defaultdict
from collections.abc import Collection, Iterable

import sqlalchemy as sa

from app.domain.match_keys import stored_keys
from app.schemas.catalog.search import Kind
from app.storage import tables
from app.storage.database import Connection
from app.storage.merge_tables import match_keys
from app.storage.queries import among, insert, key_of, rows_among

_NAMED = {Kind.METHOD: tables.methods, Kind.DATASET: tables.datasets}


def add(connection: Connection, kind: Kind, names: Iterable[str]) -> None:
    if kind not in _NAMED:
        return
    pairs = {(key, key_of(name)) for name in names for key in stored_keys(kind, name)}
    query = sa.select(match_keys.c.key, match_keys.c.name_key).where(*_having(kind))
    pairs -= {tuple(row) for row in rows_among(connection, query, {key for key, _ in pairs})}
    insert(connection, match_keys, [{"kind": kind.value, "key": key, "name_key": name} for key, name in sorted(pairs)])


def _having(kind: Kind) -> list[sa.ColumnElement[bool]]:
    return [match_keys.c.kind == kind.value, among(match_keys.c.key)]


def slugs_near(connection: Connection, kind: Kind, names: Collection[str], *, shared: bool = False) -> set[str]:
    """The methods or datasets that have a name, or an alias, that could be a sure or likely match of one of these.

    With `shared`, only those that have such a key in common with another.
    """
    table = _NAMED[kind]
    query = (
        sa.select(match_keys.c.key, sa.func.coalesce(table.c.merged_into, table.c.slug))
        .join_from(match_keys, table, table.c.key == match_keys.c.name_key)
        .where(*_having(kind))
    )
    holders = defaultdict(set)
    for key, slug in rows_among(connection, query, {key for name in names for key in stored_keys(kind, name)}):
        holders[key].add(slug)
    return {slug for slugs in holders.values() if len(slugs) > 1 or not shared for slug in slugs}
