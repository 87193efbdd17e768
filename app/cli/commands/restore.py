"""`likewise restore`."""

from pathlib import Path
from typing import Annotated

import typer

from app.cli.local import local_registry
from app.cli.terminal import say


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A dump, gzipped or not; - is standard input.")],
) -> None:
    """Fill an empty database from a dump: all of it, or nothing."""
    from app.cli import dump_files
    from app.services.operations import dumps

    with dump_files.reading(file) as source, local_registry(migrated=False) as registry:
        counts = dumps.restore(registry, source)
    say(f"Restored {dump_files.summary(counts)} into {registry.database.name}.")
