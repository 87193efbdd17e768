"""Statements that every write runs. SQLAlchemy takes several times as long as the database over a small one."""

from collections.abc import Callable, Collection
from typing import Any, NamedTuple

import sqlalchemy as sa

from app.storage.database import Connection
from app.storage.queries import driver_cursor, in_parts


class _Compiled(NamedTuple):
    sql: str
    constants: dict[str, Any]
    # SQLite's parameters go by position, and Postgres's by name.
    order: list[str] | None
    encoders: dict[str, Callable[[Any], Any]]


class Prepared:
    """A statement that is compiled once, and then goes straight to the driver.

    Its rows are plain tuples, in which SQLite gives a flag as 0 or 1.
    """

    def __init__(self, statement: sa.Select[*tuple[Any, ...]] | sa.Update) -> None:
        self._statement = statement
        self._compiled: dict[str, _Compiled] = {}

    def run(self, connection: Connection, **given: Any) -> list[Any]:
        sql, constants, order, encoders = self._compiled.get(connection.dialect.name) or self._compile(connection)
        named = constants | given
        for name, encode in encoders.items():
            named[name] = encode(named[name])
        parameters = named if order is None else [named[name] for name in order]
        with driver_cursor(connection) as cursor:
            # Whoever logs or counts statements sees this one too.
            connection.dispatch.before_cursor_execute(connection, cursor, sql, parameters, None, False)
            cursor.execute(sql, parameters)
            return cursor.fetchall() if self._statement.is_select else []

    def run_among(self, connection: Connection, wanted: Collection[Any], **given: Any) -> list[Any]:
        """As `rows_among`."""
        return [row for part in in_parts(wanted) for row in self.run(connection, among=part, **given)]

    def _compile(self, connection: Connection) -> _Compiled:
        dialect = connection.dialect
        compiled = self._statement.compile(dialect=dialect)
        binds = {name: bind for bind, name in compiled.bind_names.items()}
        self._compiled[dialect.name] = _Compiled(
            compiled.string,
            {name: bind.value for name, bind in binds.items() if not bind.required},
            compiled.positiontup,
            {name: encode for name, bind in binds.items() if (encode := bind.type.bind_processor(dialect))},
        )
        return self._compiled[dialect.name]
