"""The record of each import that changed something."""

import sqlalchemy as sa

from app.schemas.imports.reports import Import, ImportQuery
from app.storage.database import Connection
from app.storage.queries import append, equal, page_of, update
from app.storage.tables import imports

_SELECT = sa.select(imports.c.document)


def add(connection: Connection, record: Import) -> None:
    append(connection, imports, [{"id": record.id, "owner": record.owner, "document": record.model_dump_json()}])


def rewrite(connection: Connection, record: Import) -> None:
    update(connection, imports.c.id, [{"id": record.id, "document": record.model_dump_json()}])


def get(connection: Connection, id: str) -> Import | None:
    document = connection.scalar(_SELECT.where(imports.c.id == id))
    return Import.model_validate_json(document) if document else None


def page(connection: Connection, query: ImportQuery) -> tuple[list[Import], int]:
    select = _SELECT.where(*equal(imports, owner=query.owner)).order_by(imports.c.seq.desc())
    rows, total = page_of(connection, select, query)
    return [Import.model_validate_json(row.document) for row in rows], total
