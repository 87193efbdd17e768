"""`likewise dump`."""

from pathlib import Path
from typing import Annotated

import typer

from app.cli.local import exit_on_termination, local_registry
from app.cli.terminal import note


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Gzipped if it ends in .gz; - is standard output.")],
) -> None:
    """Copy everything to a file, as of one moment. The server may keep running."""
    from app.cli import dump_files
    from app.services.operations import dumps

    exit_on_termination(143)
    with local_registry(migrated=False) as registry, dump_files.writing(file) as output:
        counts = dumps.dump(registry, output)
    note(f"Dumped {dump_files.summary(counts)} from {registry.database.name}.")
