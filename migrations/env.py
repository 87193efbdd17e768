"""Runs migrations on the connection that `app.storage.schema` hands over, or on one of its own for `alembic`."""

from contextlib import closing

from alembic import context
from sqlalchemy import Connection

from app.config import load_config
from app.storage.all_tables import metadata
from app.storage.database import Database


def _is_declared(name: str | None, *_: object) -> bool:
    # The trigram indexes differ between the databases, so they are made by hand and not declared as tables.
    return "search_trigrams" not in (name or "")


def _run(connection: Connection) -> None:
    context.configure(connection, target_metadata=metadata, include_name=_is_declared, render_as_batch=True)
    context.run_migrations()


if handed := context.config.attributes.get("connection"):
    _run(handed)
else:
    config = load_config()
    with closing(Database(config.database_url, config.write_timeout)) as database, database.writing() as own:
        _run(own)
