"""The index that finds a method's or dataset's name from another spelling of it."""

from collections import defaultdict
from collections.abc import Collection, Iterable

import sqlalchemy as sa

from app.domain.identity.match_keys import stored_keys
from app.schemas.catalog.search import Kind
from app.storage import tables
from app.storage.database import Connection
from app.storage.identity.merge_tables import match_keys
from app.storage.queries import among, insert, key_of, rows_among

_NAMED = {Kind.METHOD: tables.methods, Kind.DATASET: tables.datasets}
_KEYS = {
    kind: sa.select(match_keys.c.key, match_keys.c.name_key).where(
        match_keys.c.kind == kind.value, among(match_keys.c.key)
    )
    for kind in _NAMED
}
_HOLDERS = {
    kind: _KEYS[kind]
    .with_only_columns(match_keys.c.key, sa.func.coalesce(table.c.merged_into, table.c.slug))
    .join_from(match_keys, table, table.c.key == match_keys.c.name_key)
    for kind, table in _NAMED.items()
}


def add(connection: Connection, kind: Kind, names: Iterable[str]) -> None:
    if kind not in _NAMED:
        return
    pairs = {(key, key_of(name)) for name in names for key in stored_keys(kind, name)}
    held = rows_among(connection, _KEYS[kind], {key for key, _ in pairs})
    pairs -= {(key, name_key) for key, name_key in held}
    insert(connection, match_keys, [{"kind": kind.value, "key": key, "name_key": name} for key, name in sorted(pairs)])


def slugs_near(connection: Connection, kind: Kind, names: Collection[str], *, shared: bool = False) -> set[str]:
    """The methods or datasets that have a name, or an alias, that could be a sure or likely match of one of these.

    With `shared`, only those that have such a key in common with another.
    """
    holders = defaultdict(set)
    for key, slug in rows_among(connection, _HOLDERS[kind], {key for name in names for key in stored_keys(kind, name)}):
        holders[key].add(slug)
    return {slug for slugs in holders.values() if len(slugs) > 1 or not shared for slug in slugs}
