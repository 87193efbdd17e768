"""The record of each import that changed something."""

from collections.abc import Collection
from typing import Any, NamedTuple

import sqlalchemy as sa

from app.schemas.imports.reports import Import, ImportQuery
from app.storage import queries
from app.storage.database import Connection
from app.storage.prepared import Prepared
from app.storage.queries import among, equal, insert, page_of, rows_among, update
from app.storage.tables import imports

_SELECT = sa.select(imports.c.seq, imports.c.document, imports.c.sha256, imports.c.options, imports.c.resembles)
_BY_ID = _SELECT.where(among(imports.c.id))
_OF_FILE = _SELECT.where(imports.c.owner == sa.bindparam("owner"), imports.c.file == sa.bindparam("file"))
_MAYBE_SAME = Prepared(
    _OF_FILE.where(sa.func.coalesce(imports.c.sha256, sa.bindparam("sha256")) == sa.bindparam("sha256"))
)
_STANDING = _OF_FILE.where(imports.c.stands).order_by(imports.c.seq.desc())
_LATEST = Prepared(_STANDING.where(imports.c.options == sa.bindparam("options")).limit(1))


class StoredImport(NamedTuple):
    seq: int
    record: Import
    # Hashes of the file and of the options that it was read with. None for imports from before they were kept.
    sha256: str | None
    options: str | None
    # The import that this one was warned to look like a correction of.
    resembles: str | None = None

    @property
    def stands(self) -> bool:
        return not self.record.undone_at and not self.record.replaced_by


def _stored(row: Any) -> StoredImport:
    seq, document, sha256, options, resembles = row
    return StoredImport(seq, Import.model_validate_json(document), sha256, options, resembles)


def _row(stored: StoredImport) -> dict[str, Any]:
    record = stored.record
    return {
        "seq": stored.seq,
        "id": record.id,
        "owner": record.owner,
        "file": record.file,
        "sha256": stored.sha256,
        "options": stored.options,
        "stands": stored.stands,
        "replaced_by": record.replaced_by,
        "resembles": stored.resembles,
        "document": record.model_dump_json(),
    }


def last_seq(connection: Connection) -> int:
    return queries.last_seq(connection, imports)


def add(connection: Connection, stored: StoredImport) -> None:
    insert(connection, imports, [_row(stored)])


def rewrite(connection: Connection, stored: StoredImport) -> None:
    update(connection, imports.c.seq, [_row(stored)])


def get_many(connection: Connection, ids: Collection[str]) -> dict[str, StoredImport]:
    return {stored.record.id: stored for stored in map(_stored, rows_among(connection, _BY_ID, ids))}


def maybe_of_same_file(connection: Connection, owner: str, file: str, sha256: str) -> list[StoredImport]:
    """An owner's imports of this file name that have this hash, or none. Earliest first."""
    rows = _MAYBE_SAME.run(connection, owner=owner, file=file, sha256=sha256)
    return sorted(map(_stored, rows), key=lambda stored: stored.seq)


def standing(connection: Connection, owner: str, file: str) -> list[StoredImport]:
    """An owner's imports of this file name that are neither undone nor replaced. Latest first."""
    return [_stored(row) for row in connection.execute(_STANDING, {"owner": owner, "file": file})]


def latest_standing(connection: Connection, owner: str, file: str, options: str) -> StoredImport | None:
    return next(map(_stored, _LATEST.run(connection, owner=owner, file=file, options=options)), None)


def replaced_by(connection: Connection, id: str) -> list[StoredImport]:
    rows = connection.execute(_SELECT.where(imports.c.replaced_by == id))
    return sorted(map(_stored, rows), key=lambda stored: stored.seq)


def page(connection: Connection, query: ImportQuery) -> tuple[list[Import], int]:
    select = sa.select(imports.c.document).where(*equal(imports, owner=query.owner)).order_by(imports.c.seq.desc())
    rows, total = page_of(connection, select, query)
    return [Import.model_validate_json(row.document) for row in rows], total
