"""Runs."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from app.schemas.runs.run import Run, RunQuery, Tally
from app.storage.database import Connection
from app.storage.queries import among, append, equal, key_of, page_of, rows_among, update
from app.storage.runs.evidence_tables import packed_scores, runs
from app.storage.tables import results

# An imported run leaves the lists when its import is undone or replaced, which its result shows.
_WITHDRAWN = sa.exists().where(
    packed_scores.c.run_id == runs.c.id,
    results.c.id == packed_scores.c.result_id,
    results.c.undone | ~results.c.document.contains(runs.c.id),
)


@dataclass(frozen=True, slots=True)
class StoredRun:
    run: Run
    # The digest of the body that started it. Sending that again is a retry.
    sent: str
    # Kept once the run has ended, when it can no longer change.
    tally: Tally | None = None


def _row(stored: StoredRun) -> dict[str, Any]:
    run = stored.run
    return {
        "id": run.id,
        "benchmark": run.benchmark,
        "evaluation_key": run.evaluation and key_of(run.evaluation),
        "status": run.status.value,
        "owner": run.submitted_by,
        "sent": stored.sent,
        "document": run.model_dump_json(),
        "tally": stored.tally.model_dump_json() if stored.tally else None,
    }


def add(connection: Connection, stored: StoredRun) -> None:
    append(connection, runs, [_row(stored)])


def rewrite(connection: Connection, stored: StoredRun) -> None:
    update(connection, runs.c.id, [_row(stored)])


def get(connection: Connection, id: str) -> StoredRun | None:
    return get_many(connection, [id]).get(id)


def get_many(connection: Connection, ids: Collection[str]) -> dict[str, StoredRun]:
    select = sa.select(runs.c.id, runs.c.document, runs.c.sent, runs.c.tally).where(among(runs.c.id))
    return {
        id: StoredRun(Run.model_validate_json(document), sent, Tally.model_validate_json(tally) if tally else None)
        for id, document, sent, tally in rows_among(connection, select, ids)
    }


def of_evaluation(connection: Connection, label: str) -> list[Run]:
    select = sa.select(runs.c.document).where(runs.c.evaluation_key == key_of(label)).order_by(runs.c.seq)
    return [Run.model_validate_json(document) for document in connection.scalars(select)]


def page(connection: Connection, query: RunQuery, benchmarks: Collection[str] | None) -> tuple[list[Run], int]:
    evaluation = query.evaluation and key_of(query.evaluation)
    select = sa.select(runs.c.document).where(
        *equal(runs, evaluation_key=evaluation, status=query.status, owner=query.submitted_by), ~_WITHDRAWN
    )
    if benchmarks is not None:
        select = select.where(runs.c.benchmark.in_(benchmarks))
    rows, total = page_of(connection, select.order_by(runs.c.seq.desc()), query)
    return [Run.model_validate_json(row.document) for row in rows], total
