"""Single statements that the event loop asks without a thread. Each sees one snapshot, and needs no transaction.

Passing the interpreter to a thread and back, and through SQLAlchemy, would cost more than the statement does.
"""

import asyncio
from collections.abc import Collection
from functools import cached_property
from typing import Any

import sqlalchemy as sa

from app.storage.database import Database
from app.storage.queries import among, rows_among

Row = tuple[Any, ...]


class Lookup:
    """Finds the rows of a query by their first column, which is a slug."""

    def __init__(self, database: Database, query: sa.Select[*Row]) -> None:
        self._database = database
        self._query = query
        self._slug = query.selected_columns[0]

    def without_waiting(self, slug: str) -> Row | None:
        """None where there is no such row, or where finding it would mean waiting."""
        return self._database.peek(self._sql, slug) if self._database.is_sqlite else None

    async def find(self, slugs: Collection[str]) -> dict[str, Row]:
        if self._database.is_sqlite:
            rows = await asyncio.to_thread(self._wait_for, slugs)
        else:
            rows = await self._database.ask(self._sql, list(slugs))
        return {row[0]: row for row in rows}

    def _wait_for(self, slugs: Collection[str]) -> list[Row]:
        with self._database.connect() as connection:
            return list(map(tuple, rows_among(connection, self._query.where(among(self._slug)), slugs)))

    @cached_property
    def _sql(self) -> str:
        wanted = sa.literal_column("?" if self._database.is_sqlite else "ANY($1)", sa.Text)
        return self._database.sql_of(self._query.where(self._slug == wanted))
