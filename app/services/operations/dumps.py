"""Copying a whole registry to a file and back."""

from collections import Counter
from collections.abc import Iterator
from importlib.metadata import version
from typing import IO

from app.domain.dates import timestamp
from app.domain.errors import Conflict
from app.services.operations.dump_format import VERSION, DumpReader, DumpWriter, Header, Row, Section, damaged
from app.services.registry import Registry
from app.storage import schema
from app.storage.database import Connection
from app.storage.operations import dumps as store


def dump(registry: Registry, file: IO[bytes]) -> Counter[str]:
    """Writes one snapshot, and counts each table's rows.

    An older database is copied as it is, not migrated: a backup before an upgrade must not be the upgrade.
    """
    with registry.database.reading() as connection:
        if revision := schema.revision_of(connection):
            return _write(connection, revision, DumpWriter(file))
    registry.migrate()
    return dump(registry, file)


def _write(connection: Connection, revision: str, writer: DumpWriter) -> Counter[str]:
    counts: Counter[str] = Counter()
    writer.write([Header(VERSION, version("likewise"), revision, timestamp())])
    for name, table in store.present_tables(connection).items():
        if not store.is_dumped(name):
            continue
        writer.write([Section(name, [str(column.name) for column in table.columns])])
        for rows in store.read_rows(connection, table):
            writer.write(rows)
            counts[name] += len(rows)
    writer.seal()
    return counts


def restore(registry: Registry, file: IO[bytes]) -> Counter[str]:
    """Builds the schema that the dump was made with, fills it and migrates it, all in one transaction."""
    reader = DumpReader(file)
    schema.require_known(reader.header.schema, "This dump")
    with registry.database.writing() as connection:
        if schema.revision_of(connection):
            if filled := store.first_filled(connection):
                raise Conflict(
                    f"The database {registry.database.name} is not empty: it has {filled}. Nothing was changed. "
                    "Name a new one in LIKEWISE_DATABASE_URL.",
                    code="not_empty",
                )
            store.drop_schema(connection)
        schema.upgrade(connection, reader.header.schema)
        counts = _fill(connection, reader)
        schema.upgrade(connection)
    return counts


def _fill(connection: Connection, reader: DumpReader) -> Counter[str]:
    tables = store.present_tables(connection)
    counts: Counter[str] = Counter()
    for section, rows in _batches(reader):
        table = tables.get(section.name)
        if table is None or sorted(section.columns) != sorted(table.columns.keys()):
            raise damaged(f"its table '{section.name}' is not that of the schema '{reader.header.schema}'")
        try:
            store.write_rows(connection, table, section.columns, rows)
        except store.RowsRefused:
            raise damaged(f"a row does not fit the table '{section.name}'") from None
        counts[section.name] += len(rows)
    return counts


def _batches(reader: DumpReader) -> Iterator[tuple[Section, list[Row]]]:
    section: Section | None = None
    rows: list[Row] = []
    for item in reader:
        if section and (isinstance(item, Section) or len(rows) == store.ROWS_AT_ONCE):
            yield section, rows
            rows = []
        if isinstance(item, Section):
            section = item
        elif section:
            rows.append(item)
        else:
            raise damaged("a row comes before any table")
    if section:
        yield section, rows
