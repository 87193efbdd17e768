"""Whole tables, out and in, at whatever revision the database has."""

from collections.abc import Iterator, Sequence
from types import NoneType
from typing import Any

import sqlalchemy as sa
from sqlalchemy import exc

from app.storage.all_tables import metadata
from app.storage.database import Connection
from app.storage.queries import insert

ROWS_AT_ONCE = 1000


class RowsRefused(Exception):
    """The rows do not fit the table."""


def present_tables(connection: Connection) -> dict[str, sa.Table]:
    """Our tables as this database has them, each after those that it refers to."""
    found = sa.MetaData()
    found.reflect(connection, only=lambda name, _: name in metadata.tables)
    return {str(table.name): table for table in found.sorted_tables}


def is_dumped(name: str) -> bool:
    return bool(metadata.tables[name].info.get("dumped", True))


def read_rows(connection: Connection, table: sa.Table) -> Iterator[list[tuple[Any, ...]]]:
    query = table.select().order_by(*table.primary_key).execution_options(yield_per=ROWS_AT_ONCE)
    with connection.execute(query) as result:
        for rows in result.partitions():
            yield [tuple(row) for row in rows]


def write_rows(connection: Connection, table: sa.Table, columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    kinds = [(table.c[name].type.python_type, NoneType) for name in columns]
    if not all(all(map(isinstance, row, kinds)) for row in rows):
        raise RowsRefused
    try:
        insert(connection, table, [dict(zip(columns, row, strict=True)) for row in rows])
    except exc.OperationalError:
        raise
    except (exc.StatementError, ValueError, OverflowError) as error:
        raise RowsRefused from error


def first_filled(connection: Connection) -> str | None:
    """The name of a table that has rows, if any has."""
    tables = present_tables(connection).values()
    return next((table.name for table in tables if connection.execute(table.select().limit(1)).first()), None)


def drop_schema(connection: Connection) -> None:
    for table in reversed(present_tables(connection).values()):
        table.drop(connection)
    # On Postgres the first is an index, which went with its table.
    for name in ("search_trigrams_listed", "search_trigrams", "alembic_version"):
        connection.exec_driver_sql(f"DROP TABLE IF EXISTS {name}")
