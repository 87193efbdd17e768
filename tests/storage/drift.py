"""How a database's tables and indexes differ from the declared ones."""

from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext

from app.storage.all_tables import metadata


def drift(database):
    with database.reading() as connection:
        options = {"include_name": lambda name, *_: "search_trigrams" not in (name or "")}
        return compare_metadata(MigrationContext.configure(connection, opts=options), metadata)
