"""Disputes."""

from collections.abc import Collection
from typing import Any

import sqlalchemy as sa

from app.schemas.runs.disputes import Dispute, DisputeCounts, DisputeQuery
from app.storage.database import Connection
from app.storage.queries import append, equal, page_of, update
from app.storage.runs.evidence_tables import disputes

_FILTERS = {"run_id", "example_id", "reason", "behaviour", "retracted"}


def _row(dispute: Dispute) -> dict[str, Any]:
    found_by = dispute.model_dump(mode="json", include={"id", "benchmark", *_FILTERS})
    return found_by | {"document": dispute.model_dump_json()}


def add(connection: Connection, dispute: Dispute) -> None:
    append(connection, disputes, [_row(dispute)])


def rewrite(connection: Connection, dispute: Dispute) -> None:
    update(connection, disputes.c.id, [_row(dispute)])


def get(connection: Connection, id: str) -> Dispute | None:
    document = connection.scalar(sa.select(disputes.c.document).where(disputes.c.id == id))
    return Dispute.model_validate_json(document) if document else None


def _passing(query: DisputeQuery, benchmarks: Collection[str] | None) -> list[sa.ColumnElement[bool]]:
    conditions = equal(disputes, **query.model_dump(mode="json", include=_FILTERS))
    return conditions if benchmarks is None else [*conditions, disputes.c.benchmark.in_(benchmarks)]


def page(connection: Connection, query: DisputeQuery, benchmarks: Collection[str] | None) -> tuple[list[Dispute], int]:
    select = sa.select(disputes.c.document).where(*_passing(query, benchmarks)).order_by(disputes.c.seq)
    rows, total = page_of(connection, select, query)
    return [Dispute.model_validate_json(row.document) for row in rows], total


def counts(connection: Connection, query: DisputeQuery, benchmarks: Collection[str] | None = None) -> DisputeCounts:
    def by(column: sa.Column[str]) -> dict[str, int]:
        select = sa.select(column, sa.func.count()).where(*_passing(query, benchmarks)).group_by(column)
        return dict(connection.execute(select).all())

    reasons = by(disputes.c.reason)
    return DisputeCounts.model_validate(
        {"total": sum(reasons.values()), "by_reason": reasons, "by_behaviour": by(disputes.c.behaviour)}
    )
