"""`likewise migrate`."""

from app.cli.local import local_registry
from app.cli.terminal import say


def command() -> None:
    """Bring the database to this release's schema."""
    with local_registry(migrated=False) as registry:
        say("Migrated." if registry.migrate() else "Already up to date.")
