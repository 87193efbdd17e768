"""Merges, and the steps that undo them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import sqlalchemy as sa

from app.schemas.base import Paging
from app.schemas.identity.merges import MergeRecord, MergeStep, NameKind
from app.storage.database import Connection
from app.storage.identity.merge_tables import merge_steps as steps
from app.storage.identity.merge_tables import merges
from app.storage.queries import append, equal, page_of, update


class StoredStep(NamedTuple):
    seq: int
    merge_id: str
    step: MergeStep


def add(connection: Connection, record: MergeRecord, made: Sequence[MergeStep]) -> None:
    append(connection, merges, [{"id": record.id, "document": record.model_dump_json()}])
    append(connection, steps, [{"merge_id": record.id} | _row(step) for step in made])


def _row(step: MergeStep) -> dict[str, Any]:
    return {"kind": step.kind.value, "subject": step.subject, "target": step.target, "document": step.model_dump_json()}


def rewrite(connection: Connection, record: MergeRecord) -> None:
    update(connection, merges.c.id, [{"id": record.id, "document": record.model_dump_json()}])


def get(connection: Connection, id: str) -> MergeRecord | None:
    document = connection.scalar(sa.select(merges.c.document).where(merges.c.id == id))
    return MergeRecord.model_validate_json(document) if document else None


def page(connection: Connection, paging: Paging) -> tuple[list[MergeRecord], int]:
    rows, total = page_of(connection, sa.select(merges.c.document).order_by(merges.c.seq.desc()), paging)
    return [MergeRecord.model_validate_json(row.document) for row in rows], total


def _steps(connection: Connection, *conditions: sa.ColumnElement[bool]) -> list[StoredStep]:
    rows = sorted(
        map(tuple, connection.execute(sa.select(steps.c.seq, steps.c.merge_id, steps.c.document).where(*conditions)))
    )
    return [StoredStep(seq, merge_id, MergeStep.model_validate_json(document)) for seq, merge_id, document in rows]


def steps_of(connection: Connection, merge_id: str) -> list[StoredStep]:
    return _steps(connection, steps.c.merge_id == merge_id)


def merged_away(connection: Connection, kind: NameKind, slug: str) -> StoredStep | None:
    """The step that merged this method or benchmark into another, if one stands."""
    return next(iter(_steps(connection, *equal(steps, kind=kind.value, subject=slug))), None)


def later_on_benchmark(connection: Connection, slug: str, seq: int) -> list[StoredStep]:
    """The standing steps after this one that changed a benchmark, in order."""
    return _steps(connection, steps.c.target == slug, steps.c.kind != NameKind.METHOD.value, steps.c.seq > seq)


def rewrite_step(connection: Connection, seq: int, step: MergeStep) -> None:
    update(connection, steps.c.seq, [{"seq": seq} | _row(step)])


def remove_step(connection: Connection, seq: int) -> None:
    connection.execute(steps.delete().where(steps.c.seq == seq))
