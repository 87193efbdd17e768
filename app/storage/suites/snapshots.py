"""Snapshots. A row is written once and never changed."""

from collections.abc import Collection
from typing import Any, NamedTuple

import sqlalchemy as sa

from app.domain.names import digest
from app.schemas.base import Paging
from app.schemas.suites.snapshots import SnapshotSummary
from app.storage.database import Connection
from app.storage.queries import among, append, equal, page_of, rows_among
from app.storage.suites.suite_tables import snapshots
from app.storage.tables import changes

_SUMMARY = sa.select(snapshots.c.document)
_CHANGES = sa.select(changes.c.seq, changes.c.kind, changes.c.subject, changes.c.at, changes.c.reason).where(
    among(changes.c.subject)
)


class StoredSnapshot(NamedTuple):
    summary: SnapshotSummary
    answer: str
    context: str


def add(connection: Connection, stored: StoredSnapshot) -> None:
    summary, answer, context = stored
    found_by = {"id": summary.id, "path_key": digest(summary.path)}
    append(
        connection,
        snapshots,
        [found_by | {"document": summary.model_dump_json(), "answer": answer, "context": context}],
    )


def get(connection: Connection, id: str) -> StoredSnapshot | None:
    row = connection.execute(sa.select(snapshots).where(snapshots.c.id == id)).first()
    return StoredSnapshot(SnapshotSummary.model_validate_json(row.document), row.answer, row.context) if row else None


def page(connection: Connection, paging: Paging, path: str | None = None) -> tuple[list[SnapshotSummary], int]:
    """The newest first."""
    select = _SUMMARY.where(*equal(snapshots, path_key=path and digest(path)))
    rows, total = page_of(connection, select.order_by(snapshots.c.seq.desc()), paging)
    return [SnapshotSummary.model_validate_json(row.document) for row in rows], total


def last_changes(connection: Connection, result_ids: Collection[str]) -> dict[str, Any]:
    """When and why each of these results last changed."""
    rows = sorted(rows_among(connection, _CHANGES, result_ids), key=lambda row: row.seq)
    return {row.subject: row for row in rows if row.kind == "result"}
