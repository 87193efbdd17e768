"""Checking `--method`. A board's routes answer an unknown method with no rows, which would hide a typo."""

from app.cli.local import local_registry
from app.cli.remote import slug_on
from app.schemas.catalog.search import Kind


def require_method(name: str | None, server: str | None) -> None:
    """Refuses an unknown method with the nearest names."""
    if name and server:
        slug_on(server, "method", name)
    elif name:
        from app.services import names

        with local_registry() as registry, registry.reading() as read:
            names.named(read, Kind.METHOD, name)
