"""The database that LIKEWISE_DATABASE_URL names."""

import signal
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

from app.domain.addresses import Site
from app.domain.errors import LikewiseError, Unavailable

if TYPE_CHECKING:
    from app.services.registry import Registry


@contextmanager
def local_registry(*, migrated: bool = True) -> Iterator["Registry"]:
    from app.config import load_config
    from app.services.registry import Registry

    with closing(Registry(load_config())) as registry, registry.limited():
        try:
            if migrated:
                registry.migrate()
            yield registry
        except Unavailable as error:
            if error.code == "busy":
                raise
            # The server hides the cause from its clients. An operator at a terminal needs it.
            cause = str(getattr(error.__cause__, "orig", error.__cause__)).splitlines()[0]
            raise LikewiseError(f"Cannot use the database {registry.database.name}: {cause}") from None


def local_site(registry: "Registry", fallback: str = "") -> Site:
    """Where links lead: LIKEWISE_PUBLIC_URL, or else the fallback."""
    return Site((registry.config.public_url or fallback).rstrip("/"))


def exit_on_termination(status: int) -> None:
    """Has SIGTERM unwind the stack, so that temporary files are removed."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(status))
