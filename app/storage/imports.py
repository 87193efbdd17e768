"""The record of each import that changed something."""

import sqlalchemy as sa

from app.schemas.base import Paging
from app.schemas.imports.reports import Import
from app.storage.database import Connection
from app.storage.queries import append, page_of, update
from app.storage.tables import imports

_SELECT = sa.select(imports.c.document)


def add(connection: Connection, record: Import) -> None:
    append(connection, imports, [{"id": record.id, "document": record.model_dump_json()}])


def rewrite(connection: Connection, record: Import) -> None:
    update(connection, imports.c.id, [{"id": record.id, "document": record.model_dump_json()}])


def get(connection: Connection, id: str) -> Import | None:
    document = connection.scalar(_SELECT.where(imports.c.id == id))
    return Import.model_validate_json(document) if document else None


def page(connection: Connection, paging: Paging) -> tuple[list[Import], int]:
    rows, total = page_of(connection, _SELECT.order_by(imports.c.seq.desc()), paging)
    return [Import.model_validate_json(row.document) for row in rows], total
