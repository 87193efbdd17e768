"""Connections and transactions: one writer at a time, and a snapshot for each reader, on both databases."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

import sqlalchemy as sa
from sqlalchemy import Connection, exc

from app.domain.errors import Invalid, LikewiseError, StorageFull, Unavailable

if TYPE_CHECKING:
    from psycopg import AsyncConnection

__all__ = ["READERS", "Connection", "Database"]

# How many reads a process runs at once. The pool has a connection for each, and one for the writer.
READERS = 12
_WRITER_CACHE_KIB, _READER_CACHE_KIB = 160_000, 2000
# Each insert of many rows keeps a journal of its own, which would otherwise go to a temporary file.
_PRAGMAS = ("foreign_keys = ON", "synchronous = FULL", f"journal_size_limit = {64 << 20}", "temp_store = MEMORY")
_BUSY = ("SQLITE_BUSY", "SQLITE_LOCKED", "55P03")
_WRITE_LOCK = int.from_bytes(b"likewise")
# So that a request does not wait for hours on a server that has vanished. The URL may say otherwise.
_POSTGRES_DEFAULTS = {
    "connect_timeout": "5",
    "keepalives_idle": "15",
    "keepalives_interval": "5",
    "keepalives_count": "3",
}
_POSTGRES_SESSION = {"autocommit": True, "client_encoding": "utf8"}


class Database:
    """The drivers run in autocommit, and this class alone says `BEGIN`, so that it can say how."""

    def __init__(self, url: str, write_timeout: float) -> None:
        address = _address(url)
        self.is_sqlite = address.drivername == "sqlite"
        self.name = address.render_as_string(hide_password=True).partition("?")[0]
        self._timeout = write_timeout
        self._path = address.database or ""
        self._peeking: sqlite3.Connection | None = None
        self._idle: list[AsyncConnection] = []
        self._engine = sa.create_engine(
            address,
            pool_size=READERS + 1,
            max_overflow=1,
            pool_use_lifo=True,
            pool_pre_ping=not self.is_sqlite,
            hide_parameters=True,
            connect_args={"isolation_level": None, "timeout": write_timeout} if self.is_sqlite else _POSTGRES_SESSION,
        )
        if self.is_sqlite:
            sa.event.listen(self._engine, "connect", self._prepare_sqlite)

    @contextmanager
    def connect(self) -> Iterator[Connection]:
        """A connection outside any transaction, for a single statement."""
        try:
            with self._engine.connect() as connection:
                yield connection
        except (exc.DBAPIError, exc.TimeoutError) as error:
            if (explained := self._explain(error)) is None:
                raise
            raise explained from error

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with self.connect() as connection:
            connection.exec_driver_sql("BEGIN" if self.is_sqlite else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield connection

    @contextmanager
    def writing(self, *, commit: bool = True) -> Iterator[Connection]:
        with self.connect() as connection, self._room_to_write(connection):
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            else:
                # Read committed, so that the statements after the lock see what its last holder wrote.
                connection.exec_driver_sql(
                    "BEGIN ISOLATION LEVEL READ COMMITTED;"
                    # A long import outgrows the planner's statistics, which would then scan a table for each batch.
                    " SET LOCAL enable_seqscan = off; SET LOCAL jit = off;"
                    f" SET LOCAL lock_timeout = {max(1, round(self._timeout * 1000))};"
                    f" SELECT pg_advisory_xact_lock({_WRITE_LOCK})"
                )
            yield connection
            if commit:
                connection.commit()

    @contextmanager
    def _room_to_write(self, connection: Connection) -> Iterator[None]:
        """Lends SQLite's writer a page cache that holds its indexes, which is too large to give every reader."""
        if not self.is_sqlite:
            yield
            return
        connection.exec_driver_sql(f"PRAGMA cache_size = -{_WRITER_CACHE_KIB}")
        try:
            yield
        finally:
            with suppress(exc.SQLAlchemyError):
                connection.exec_driver_sql(f"PRAGMA cache_size = -{_READER_CACHE_KIB}")

    def sql_of(self, query: sa.ClauseElement) -> str:
        """The text of a query, with its values written in."""
        return str(query.compile(self._engine, compile_kwargs={"literal_binds": True}))

    def peek(self, statement: str, *parameters: object) -> tuple[Any, ...] | None:
        """One row from SQLite in microseconds, or None if that would mean waiting. It is safe on the event loop."""
        try:
            if self._peeking is None:
                self._peeking = sqlite3.connect(self._path, timeout=0, isolation_level=None, check_same_thread=False)
            # Fetching all ends the statement, and with it the snapshot.
            return next(iter(self._peeking.execute(statement, parameters).fetchall()), None)
        except sqlite3.Error as error:
            if _state_of(error).startswith(_BUSY):
                return None
            raise self._explain(exc.DBAPIError(statement, None, error)) or error from error

    async def ask(self, statement: str, *parameters: object) -> list[tuple[Any, ...]]:
        """Rows from Postgres, awaited on the event loop. Its connections are apart from the pool's."""
        import psycopg

        async def rows(connection: psycopg.AsyncConnection) -> list[tuple[Any, ...]]:
            try:
                found = await (await psycopg.AsyncRawCursor(connection).execute(statement, parameters)).fetchall()
            except BaseException:
                await connection.close()
                raise
            self._idle.append(connection)
            return found

        try:
            if self._idle:
                # The server may have closed it since it was last used.
                with suppress(psycopg.OperationalError):
                    return await rows(self._idle.pop())
            _, options = self._engine.dialect.create_connect_args(self._engine.url)
            return await rows(await psycopg.AsyncConnection.connect(**{**options, **_POSTGRES_SESSION}))
        except psycopg.Error as error:
            kind = exc.OperationalError if isinstance(error, psycopg.OperationalError) else exc.DBAPIError
            raise self._explain(kind(statement, None, error)) or error from error

    def close(self) -> None:
        for connection in self._idle:
            connection.pgconn.finish()
        self._idle.clear()
        if self._peeking:
            self._peeking.close()
            self._peeking = None
        self._engine.dispose()

    def _prepare_sqlite(self, connection: sqlite3.Connection, _: Any) -> None:
        deadline = time.monotonic() + self._timeout
        while True:
            try:
                connection.execute("PRAGMA journal_mode = WAL")
                break
            except sqlite3.OperationalError as error:
                # Two processes that open a new file together race to switch it, and the loser does not wait.
                if error.sqlite_errorname != "SQLITE_BUSY" or time.monotonic() > deadline:
                    raise
                time.sleep(0.02)
        for pragma in _PRAGMAS:
            connection.execute(f"PRAGMA {pragma}")

    def _explain(self, error: exc.DBAPIError | exc.TimeoutError) -> LikewiseError | None:
        """The failures that are not our own bugs, in words that an operator can act on."""
        state = _state_of(getattr(error, "orig", None))
        if state in ("SQLITE_FULL", "SQLITE_IOERR_WRITE", "SQLITE_IOERR_SHMSIZE", "53100"):
            return StorageFull("The database's disk is full, so nothing was stored. Free some space and try again.")
        if state.startswith(_BUSY):
            return Unavailable("The database is busy with another write. Nothing was stored; try again.", code="busy")
        if state.startswith(("SQLITE_READONLY", "25006", "42501")):
            return Unavailable("The database does not permit this. Nothing was stored.", code="database_unavailable")
        unusable = state.startswith(("SQLITE_CANTOPEN", "SQLITE_NOTADB", "SQLITE_CORRUPT", "SQLITE_IOERR"))
        dropped = not self.is_sqlite and isinstance(error, exc.OperationalError | exc.InterfaceError)
        if unusable or dropped or isinstance(error, exc.TimeoutError):
            return Unavailable("The database cannot be reached just now. Try again.", code="database_unavailable")
        return None


def _state_of(error: BaseException | None) -> str:
    """The code that either driver gives a failure."""
    return getattr(error, "sqlite_errorname", None) or getattr(error, "sqlstate", None) or ""


def _address(url: str) -> sa.URL:
    forms = "write sqlite:///path/to/likewise.db or postgresql://user:password@host/database"
    try:
        address = sa.make_url(url)
    except (exc.ArgumentError, ValueError):
        raise Invalid.at("LIKEWISE_DATABASE_URL", message=f"is not a database URL: {forms}") from None
    backend = address.drivername.partition("+")[0]
    if backend in ("postgres", "postgresql"):
        return address.set(drivername="postgresql+psycopg", query={**_POSTGRES_DEFAULTS, **address.query})
    if backend == "sqlite" and address.database not in (None, "", ":memory:"):
        return address.set(drivername="sqlite")
    raise Invalid.at("LIKEWISE_DATABASE_URL", message=f"is neither an SQLite file nor Postgres: {forms}")
