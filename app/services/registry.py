"""A registry, and the transactions that services run in."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from app.config import Config
from app.domain.access import Actor
from app.domain.dates import timestamp
from app.schemas.limits import in_force
from app.services.cache import Cache
from app.storage import benchmarks, changes, claims, schema
from app.storage.benchmarks import BoardRevision
from app.storage.changes import Edit
from app.storage.database import READERS, Connection, Database
from app.storage.lookups import Lookup, Row

__all__ = ["READERS", "BoardRevision", "Edit", "Lookup", "Read", "Registry", "Row", "Write"]


@dataclass
class Read:
    """One snapshot of the registry."""

    connection: Connection
    cache: Cache


@dataclass
class Write(Read):
    """The one write under way. Its caller commits it, or rolls it back for a dry run."""

    actor: Actor
    dry_run: bool = False
    now: str = field(default_factory=timestamp)
    # The import under way, which its log entries name and its claims are numbered by.
    import_id: str | None = None
    import_seq: int = claims.REQUEST
    _raised: set[str] = field(default_factory=set)

    def log(self, *edits: Edit) -> None:
        """Appends to the change log, and raises the revision of each benchmark that the edits name."""
        changes.log(self.connection, edits, at=self.now, actor=self.actor.name, import_id=self.import_id)
        self.touch(edit.benchmark for edit in edits if edit.benchmark)

    def touch(self, slugs: Iterable[str]) -> None:
        """Raises these benchmarks' revisions, once in a transaction, which retires their cached boards."""
        fresh = set(slugs) - self._raised
        benchmarks.raise_revisions(self.connection, fresh, self.now)
        self._raised |= fresh


class Registry:
    def __init__(self, config: Config) -> None:
        self.config = config
        self.database = Database(config.database_url, config.write_timeout)
        self.cache = Cache(config.cache_bytes)

    def migrate(self) -> bool:
        return schema.migrate(self.database)

    @contextmanager
    def reading(self) -> Iterator[Read]:
        with self.limited(), self.database.reading() as connection:
            yield Read(connection, self.cache)

    @contextmanager
    def writing(self, actor: Actor, *, dry_run: bool = False) -> Iterator[Write]:
        with self.limited(), self.database.writing(commit=not dry_run) as connection:
            # What a write reads may never be committed, so none of it is cached.
            yield Write(connection, Cache(0), actor, dry_run)

    @contextmanager
    def limited(self) -> Iterator[None]:
        """Puts this registry's limits on input in force."""
        previous = in_force.set(self.config)
        try:
            yield
        finally:
            in_force.reset(previous)

    def revisions(self) -> Lookup:
        return Lookup(self.database, benchmarks.REVISIONS)

    def close(self) -> None:
        self.database.close()
