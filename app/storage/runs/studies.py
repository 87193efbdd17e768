"""Agreement studies."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from app.schemas.runs.studies import Study, StudyQuery
from app.storage.database import Connection
from app.storage.queries import append, page_of, update
from app.storage.runs.evidence_tables import studies


@dataclass(frozen=True, slots=True)
class StoredStudy:
    study: Study
    # Retracted by undoing its import, and so free to come back.
    undone: bool = False


def _row(stored: StoredStudy) -> dict[str, Any]:
    study = stored.study
    found_by = {"id": study.id, "benchmark": study.benchmark, "retracted": study.retracted}
    return found_by | {"undone": stored.undone, "document": study.model_dump_json()}


def add(connection: Connection, stored: StoredStudy) -> None:
    append(connection, studies, [_row(stored)])


def rewrite(connection: Connection, stored: StoredStudy) -> None:
    update(connection, studies.c.id, [_row(stored)])


def get(connection: Connection, id: str) -> StoredStudy | None:
    row = connection.execute(sa.select(studies.c.document, studies.c.undone).where(studies.c.id == id)).first()
    return StoredStudy(Study.model_validate_json(row.document), row.undone) if row else None


def _listed(benchmarks: Collection[str] | None, *, retracted: bool) -> sa.Select[*tuple[Any, ...]]:
    select = sa.select(studies.c.document).where(studies.c.retracted == retracted).order_by(studies.c.seq)
    return select if benchmarks is None else select.where(studies.c.benchmark.in_(benchmarks))


def of_benchmarks(connection: Connection, benchmarks: Collection[str]) -> list[Study]:
    return [Study.model_validate_json(found) for found in connection.scalars(_listed(benchmarks, retracted=False))]


def page(connection: Connection, query: StudyQuery, benchmarks: Collection[str] | None) -> tuple[list[Study], int]:
    rows, total = page_of(connection, _listed(benchmarks, retracted=query.retracted), query)
    return [Study.model_validate_json(row.document) for row in rows], total
