"""Suites."""

from typing import Any

import sqlalchemy as sa

from app.schemas.suites.suites import Suite, SuiteQuery
from app.storage.database import Connection
from app.storage.queries import append, page_of, update
from app.storage.suites.suite_tables import suites

_SELECT = sa.select(suites.c.document)


def _row(suite: Suite) -> dict[str, Any]:
    return {"slug": suite.slug, "archived": suite.archived, "document": suite.model_dump_json()}


def add(connection: Connection, suite: Suite) -> None:
    append(connection, suites, [_row(suite)])


def rewrite(connection: Connection, suite: Suite) -> None:
    update(connection, suites.c.slug, [_row(suite)])


def get(connection: Connection, slug: str) -> Suite | None:
    document = connection.scalar(_SELECT.where(suites.c.slug == slug))
    return Suite.model_validate_json(document) if document else None


def page(connection: Connection, query: SuiteQuery) -> tuple[list[Suite], int]:
    """The newest first."""
    select = _SELECT.where(suites.c.archived == query.archived).order_by(suites.c.seq.desc())
    rows, total = page_of(connection, select, query)
    return [Suite.model_validate_json(row.document) for row in rows], total
