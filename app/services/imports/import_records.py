"""Keeping the record of an import in step with the log."""

from app.schemas.imports.reports import Import
from app.services.registry import Edit, Write
from app.storage import imports as store
from app.storage.imports import StoredImport


def add_import(write: Write, stored: StoredImport) -> None:
    store.add(write.connection, stored)
    write.log(Edit("import", stored.record.id, "created", None, stored.record.model_dump_json()))


def save_import(write: Write, before: StoredImport, after: Import, action: str) -> StoredImport:
    store.rewrite(write.connection, saved := before._replace(record=after))
    write.log(Edit("import", after.id, action, before.record.model_dump_json(), after.model_dump_json()))
    return saved
