"""Bringing a database to this release's schema."""

import logging
from functools import cache
from pathlib import Path

import sqlalchemy as sa

from app.domain.errors import LikewiseError, Unavailable, listing
from app.storage.database import Connection, Database

_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries the migrations inside the package; a checkout has them at its top.
_MIGRATIONS = next(folder for folder in (_PACKAGE / "_migrations", _PACKAGE.parent / "migrations") if folder.is_dir())
_VERSION = sa.table("alembic_version", sa.column("version_num"))
_log = logging.getLogger("likewise")


@cache
def known_revisions() -> list[str]:
    """Newest first. A migration's file is named for its revision, so a command need not wait for Alembic to load."""
    return sorted((path.name.partition("_")[0] for path in _MIGRATIONS.glob("versions/[0-9]*.py")), reverse=True)


def revision_of(connection: Connection) -> str | None:
    """None for a database without a schema. One from a newer release is refused."""
    has_schema = connection.dialect.has_table(connection, _VERSION.name)
    revision: str | None = connection.scalar(sa.select(_VERSION.c.version_num)) if has_schema else None
    require_known(revision, "This database")
    return revision


def require_known(revision: str | None, what: str) -> None:
    if revision is not None and revision not in known_revisions():
        raise LikewiseError(
            f"{what} comes from a newer release of Likewise (its schema is '{revision}'; this release knows "
            f"'{known_revisions()[0]}'). Upgrade Likewise to open it.",
            code="newer_release",
        )


def upgrade(connection: Connection, revision: str = "head") -> None:
    from alembic import command
    from alembic.config import Config

    if revision_of(connection) is None:
        _require_suitable(connection)
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, revision)


def migrate(database: Database) -> bool:
    """Whether anything had to be done. Replicas that start together queue on the write lock, and the first migrates."""
    with database.reading() as connection:
        if _is_current(connection):
            return False
    while True:
        try:
            with database.writing() as connection:
                if _is_current(connection):
                    return False
                upgrade(connection)
            _log.info("Migrated the database to the schema %s.", known_revisions()[0])
            return True
        except Unavailable as error:
            # Another replica's migration may take longer than a write is willing to wait.
            if error.code != "busy":
                raise
            _log.warning("Waiting for another process to finish writing, in order to migrate the database.")


def _is_current(connection: Connection) -> bool:
    return revision_of(connection) == known_revisions()[0]


def _require_suitable(connection: Connection) -> None:
    from app.storage.all_tables import metadata

    if taken := sorted(metadata.tables.keys() & sa.inspect(connection).get_table_names()):
        raise LikewiseError(
            f"This database has tables that Likewise did not make, under names that it needs: {listing(taken)}. "
            "Name an empty database in LIKEWISE_DATABASE_URL."
        )
    postgres = connection.dialect.name == "postgresql"
    if postgres and (encoding := connection.exec_driver_sql("SHOW server_encoding").scalar()) != "UTF8":
        raise LikewiseError(f"This database is encoded as {encoding}. Create one with ENCODING 'UTF8'.")
