"""The append-only log.

An entry for a result holds only its `before`. Its `after` is the next entry's `before`, or else the result as it
stands, so a result is not copied until it changes.
"""

from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

import sqlalchemy as sa

from app.schemas.base import Paging
from app.schemas.results.changes import ChangeQuery
from app.storage import queries, results, tables
from app.storage.database import Connection
from app.storage.queries import among, equal, insert_values, page_of, rows_among
from app.storage.tables import changes

RESULT = "result"
# Logged like every write, but left out of what readers see.
_UNPUBLISHED = ("token", "suggestion")
_RESULTS_CREATED = sa.select(changes.c.subject).where(
    changes.c.benchmark == sa.bindparam("benchmark"),
    changes.c.seq > sa.bindparam("since"),
    changes.c.kind == RESULT,
    changes.c.action == "created",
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


class LogEntry(NamedTuple):
    seq: int
    at: str
    actor: str
    import_id: str | None
    kind: str
    subject: str
    action: str
    before: str | None
    after: str | None
    benchmark: str | None
    reason: str | None


_SELECT = sa.select(*(changes.c[name] for name in LogEntry._fields))
# Asked to sort them, Postgres may walk the whole log in order.
_OF_SUBJECTS = _SELECT.where(among(changes.c.subject))


def log(connection: Connection, edits: Sequence[Edit], *, at: str, actor: str, import_id: str | None) -> None:
    if edits:
        rows = [(seq, at, actor, import_id, *edit) for seq, edit in enumerate(edits, start=last_seq(connection) + 1)]
        insert_values(connection, changes, LogEntry._fields, rows)


def last_seq(connection: Connection) -> int:
    return queries.last_seq(connection, changes)


def results_created(connection: Connection, benchmark: str, since: int) -> set[str]:
    return set(connection.scalars(_RESULTS_CREATED, {"benchmark": benchmark, "since": since}))


def histories(connection: Connection, kind: str, subjects: Collection[str]) -> dict[str, list[LogEntry]]:
    """All the entries of each subject, in order."""
    found: dict[str, list[LogEntry]] = {subject: [] for subject in subjects}
    for entry in sorted(map(LogEntry._make, rows_among(connection, _OF_SUBJECTS, found))):
        if entry.kind == kind:
            found[entry.subject].append(entry)
    if kind != RESULT:
        return found
    for id, present in results.documents_by_id(connection, found).items():
        following = [*(entry.before for entry in found[id][1:]), present]
        found[id] = [
            entry._replace(
                before=entry.before and results.full_document(entry.before),
                after=results.full_document(entry.after or after or present),
            )
            for entry, after in zip(found[id], following, strict=True)
        ]
    return found


def _entries(connection: Connection, rows: Iterable[Any]) -> list[LogEntry]:
    entries = list(map(LogEntry._make, rows))
    of_results = histories(connection, RESULT, {entry.subject for entry in entries if entry.kind == RESULT})
    filled = {entry.seq: entry for history in of_results.values() for entry in history}
    return [filled.get(entry.seq, entry) for entry in entries]


def _of(*conditions: sa.ColumnElement[bool]) -> sa.Select[Any]:
    return _SELECT.where(*conditions).order_by(changes.c.seq)


def history(connection: Connection, kind: str, subject: str, paging: Paging) -> tuple[list[LogEntry], int]:
    rows, total = page_of(connection, _of(changes.c.subject == subject, changes.c.kind == kind), paging)
    return _entries(connection, rows), total


def _public(kind: str | None, benchmarks: Collection[str] | None) -> sa.Select[Any]:
    on_boards = [] if benchmarks is None else [changes.c.benchmark.in_(benchmarks)]
    return _of(changes.c.kind.not_in(_UNPUBLISHED), *equal(changes, kind=kind), *on_boards)


def page(connection: Connection, query: ChangeQuery, benchmarks: Collection[str] | None) -> tuple[list[LogEntry], int]:
    rows, total = page_of(connection, _public(query.kind, benchmarks).where(changes.c.seq > query.since), query)
    return _entries(connection, rows), total


def latest(connection: Connection, kind: str | None, benchmarks: Collection[str] | None, most: int) -> list[LogEntry]:
    newest_first = _public(kind, benchmarks).order_by(None).order_by(changes.c.seq.desc())
    return _entries(connection, connection.execute(newest_first.limit(most)))


def made_by_import(connection: Connection, import_id: str) -> list[LogEntry]:
    """An import's entries for everything but results, in order. Its claims find those."""
    rows = connection.execute(_SELECT.where(changes.c.import_id == import_id, changes.c.kind != RESULT))
    return sorted(map(LogEntry._make, rows))


def results_changed_by(connection: Connection, import_id: str) -> set[int]:
    """The `seq` of each result that was there before an import, and that it changed."""
    query = sa.select(tables.results.c.seq).join_from(changes, tables.results, tables.results.c.id == changes.c.subject)
    own = changes.c.import_id == import_id, changes.c.kind == RESULT, changes.c.action.in_(("updated", "relocated"))
    return set(connection.scalars(query.where(*own)))
