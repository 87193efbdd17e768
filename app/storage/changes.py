"""The append-only log."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

import sqlalchemy as sa

from app.schemas.base import Paging
from app.schemas.results.changes import ChangeQuery
from app.storage import queries
from app.storage.database import Connection
from app.storage.queries import among, append, equal, page_of, rows_among
from app.storage.tables import changes

# Logged like every write, but left out of what readers see.
_UNPUBLISHED = ("token", "suggestion")
_AT_A_TIME = 1000
_RESULTS_CHANGED = sa.select(changes.c.subject).where(
    changes.c.benchmark == sa.bindparam("benchmark"), changes.c.seq > sa.bindparam("since"), changes.c.kind == "result"
)


class Edit(NamedTuple):
    """What happened to one record. `before` and `after` are its JSON documents."""

    kind: str
    subject: str
    action: str
    before: str | None
    after: str | None
    benchmark: str | None = None
    reason: str | None = None


def log(connection: Connection, edits: Sequence[Edit], *, at: str, actor: str, import_id: str | None) -> None:
    append(
        connection, changes, [{**edit._asdict(), "at": at, "actor": actor, "import_id": import_id} for edit in edits]
    )


def last_seq(connection: Connection) -> int:
    return queries.last_seq(connection, changes)


def results_changed(connection: Connection, benchmark: str, since: int) -> set[str]:
    return set(connection.scalars(_RESULTS_CHANGED, {"benchmark": benchmark, "since": since}))


def _of(*conditions: sa.ColumnElement[bool]) -> sa.Select[Any]:
    return sa.select(changes).where(*conditions).order_by(changes.c.seq)


def history(connection: Connection, kind: str, subject: str, paging: Paging) -> tuple[Sequence[Any], int]:
    return page_of(connection, _of(changes.c.subject == subject, changes.c.kind == kind), paging)


def _public(kind: str | None, benchmarks: Collection[str] | None) -> sa.Select[Any]:
    on_boards = [] if benchmarks is None else [changes.c.benchmark.in_(benchmarks)]
    return _of(changes.c.kind.not_in(_UNPUBLISHED), *equal(changes, kind=kind), *on_boards)


def page(connection: Connection, query: ChangeQuery, benchmarks: Collection[str] | None) -> tuple[Sequence[Any], int]:
    return page_of(connection, _public(query.kind, benchmarks).where(changes.c.seq > query.since), query)


def latest(connection: Connection, kind: str | None, benchmarks: Collection[str] | None, most: int) -> Sequence[Any]:
    return connection.execute(_public(kind, benchmarks).order_by(None).order_by(changes.c.seq.desc()).limit(most)).all()


def made_by_import(connection: Connection, import_id: str, kind: str) -> Iterator[dict[str, list[Any]]]:
    """An import's entries of one kind, by subject, a batch of subjects at a time."""
    own = sa.select(changes.c.subject).where(changes.c.import_id == import_id, changes.c.kind == kind)
    subjects = sorted(set(connection.scalars(own)))
    for start in range(0, len(subjects), _AT_A_TIME):
        batch: dict[str, list[Any]] = {subject: [] for subject in subjects[start : start + _AT_A_TIME]}
        # Asked to sort them, Postgres may walk the whole log in order for each batch.
        entries = rows_among(connection, sa.select(changes).where(among(changes.c.subject)), batch)
        for row in sorted(entries, key=lambda row: row.seq):
            if (row.import_id, row.kind) == (import_id, kind):
                batch[row.subject].append(row)
        yield batch
