"""The few shapes of query that every table needs."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from functools import lru_cache
from itertools import chain
from typing import Any

import msgspec
import sqlalchemy as sa
from sqlalchemy import exc
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler

from app.domain.names import digest, fold
from app.schemas.base import Paging
from app.storage.database import Connection

_AT_ONCE = 5000
# Well under SQLite's limit on the parameters of a statement.
_INSERTED_AT_ONCE = 500
_WORTH_A_COPY = 4


@lru_cache(maxsize=1 << 12)
def key_of(name: str) -> str:
    return digest(fold(name))


class _List(sa.TypeDecorator[Any]):
    """A list as one parameter: an array on Postgres, and JSON on SQLite."""

    impl = sa.types.NullType
    cache_ok = True

    def process_bind_param(self, value: Any, dialect: sa.Dialect) -> Any:
        return msgspec.json.encode(value).decode() if dialect.name == "sqlite" else value


class _Among(sa.sql.functions.FunctionElement[bool]):
    inherit_cache = True


@compiles(_Among)
def _among_sql(element: _Among, compiler: SQLCompiler, **options: Any) -> str:
    column, wanted = (compiler.process(part, **options) for part in element.clauses)
    if compiler.dialect.name == "sqlite":
        return f"{column} IN (SELECT value FROM json_each({wanted}))"
    return f"{column} = ANY({wanted})"


def among(column: sa.ColumnElement[Any]) -> sa.ColumnElement[bool]:
    """The condition that `rows_among` fills in. It is one parameter, so the statement is prepared only once."""
    return _Among(column, sa.bindparam("among", type_=_List))


def in_parts(wanted: Collection[Any]) -> Iterator[list[Any]]:
    """The values for `among`, in order, as many at a time as one statement takes."""
    ordered = sorted(wanted)
    return (ordered[start : start + _AT_ONCE] for start in range(0, len(ordered), _AT_ONCE))


def rows_among(connection: Connection, query: sa.Executable, wanted: Collection[Any]) -> Iterator[Any]:
    for part in in_parts(wanted):
        yield from connection.execute(query, {"among": part}).all()


def execute_among(connection: Connection, statement: sa.Executable, wanted: Collection[Any]) -> None:
    """As `rows_among`, for a statement that gives no rows."""
    for part in in_parts(wanted):
        connection.execute(statement, {"among": part})


def page_of(connection: Connection, query: sa.Select[*tuple[Any, ...]], paging: Paging) -> tuple[Sequence[Any], int]:
    """One page of an ordered query, and how many rows it has in all."""
    rows = connection.execute(query.limit(paging.page_size).offset(paging.offset)).all()
    if len(rows) < paging.page_size and (rows or paging.page == 1):
        return rows, paging.offset + len(rows)
    counted = query.with_only_columns(sa.func.count(), maintain_column_froms=True).order_by(None)
    return rows, connection.execute(counted).scalar_one()


def equal(table: sa.Table, **wanted: object) -> list[sa.ColumnElement[bool]]:
    """A condition for each filter that was given."""
    return [table.c[column] == value for column, value in wanted.items() if value is not None]


def insert(connection: Connection, table: sa.Table, rows: Sequence[Mapping[str, Any]]) -> None:
    """The rows all have the same keys."""
    if rows:
        columns = tuple(rows[0])
        insert_values(connection, table, columns, [[row[name] for name in columns] for row in rows])


def insert_values(
    connection: Connection, table: sa.Table, columns: Sequence[str], rows: Sequence[Sequence[Any]]
) -> None:
    """Many rows go in one statement, which is several times faster than one each."""
    if not rows:
        return
    if len(rows) >= _INSERTED_AT_ONCE:
        # A null takes the drivers longer than any value.
        filled = {name: cells for name, *cells in zip(columns, *rows, strict=True) if cells.count(None) < len(cells)}
        columns, rows = list(filled), list(zip(*filled.values(), strict=True))
    target = f"{table.name} ({_quoted(table, tuple(columns))})"
    with driver_cursor(connection) as cursor:
        if connection.dialect.name == "sqlite":
            marks = f"({','.join('?' * len(columns))})"
            for start in range(0, len(rows), _INSERTED_AT_ONCE):
                batch = rows[start : start + _INSERTED_AT_ONCE]
                # A failure ends the transaction, so SQLite need not keep what would take back only this statement.
                statement = f"INSERT OR FAIL INTO {target} VALUES {','.join([marks] * len(batch))}"
                cursor.execute(statement, tuple(chain.from_iterable(batch)))
        elif len(rows) < _WORTH_A_COPY:
            marks = f"({','.join(['%s'] * len(columns))})"
            cursor.execute(f"INSERT INTO {target} VALUES {','.join([marks] * len(rows))}", [*chain.from_iterable(rows)])
        else:
            with cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)


@lru_cache(maxsize=256)
def _quoted(table: sa.Table, columns: tuple[str, ...]) -> str:
    return ", ".join([f'"{table.c[name].name}"' for name in columns])


@contextmanager
def driver_cursor(connection: Connection) -> Iterator[Any]:
    """SQLAlchemy has no COPY, and takes several times as long as SQLite over a small statement."""
    failure = connection.dialect.loaded_dbapi.Error
    try:
        with closing(connection.connection.cursor()) as cursor:
            yield cursor
    except failure as error:
        # Callers expect SQLAlchemy's exceptions.
        raise exc.DBAPIError.instance(None, None, error, failure) from error


def last_seq(connection: Connection, table: sa.Table) -> int:
    with driver_cursor(connection) as cursor:
        return cursor.execute(f"SELECT max(seq) FROM {table.name}").fetchone()[0] or 0


def append(connection: Connection, table: sa.Table, rows: Sequence[dict[str, Any]]) -> None:
    """Inserts rows, numbering them on from the table's last `seq`."""
    if rows:
        for seq, row in enumerate(rows, start=last_seq(connection, table) + 1):
            row["seq"] = seq
        insert(connection, table, rows)


def update(connection: Connection, key: sa.Column[Any], rows: Sequence[Mapping[str, Any]]) -> None:
    """Rewrites the rows that `key` finds, in order. The rows all have the same keys."""
    if rows:
        changed = [{"found_by" if name == key.name else name: value for name, value in row.items()} for row in rows]
        connection.execute(key.table.update().where(key == sa.bindparam("found_by")), changed)


def update_by_seq(
    connection: Connection, table: sa.Table, columns: Sequence[str], rows: Sequence[Sequence[Any]]
) -> None:
    """Sets these columns of many rows at once. Each row gives their values, then its own `seq`."""
    if not rows:
        return
    if connection.dialect.name == "sqlite":
        changes = ", ".join(f'"{name}" = ?' for name in columns)
        connection.exec_driver_sql(f"UPDATE {table.name} SET {changes} WHERE seq = ?", [tuple(row) for row in rows])
        return
    changes = ", ".join(f'"{name}" = given."{name}"' for name in columns)
    given = msgspec.json.encode([dict(zip((*columns, "seq"), row, strict=True)) for row in rows]).decode()
    connection.exec_driver_sql(
        f"UPDATE {table.name} SET {changes} FROM json_populate_recordset(NULL::{table.name}, %s::json) AS given"
        f" WHERE {table.name}.seq = given.seq",
        (given,),
    )
