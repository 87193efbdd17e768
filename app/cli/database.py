"""Commands on the database as a whole."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from app.cli.local import exit_on_termination, local_registry
from app.cli.terminal import note, say

cli = typer.Typer()


@cli.command()
def migrate() -> None:
    """Bring the database to this release's schema."""
    with local_registry(migrated=False) as registry:
        say("Migrated." if registry.migrate() else "Already up to date.")


@cli.command()
def dump(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Gzipped if it ends in .gz; - is standard output.")],
) -> None:
    """Copy everything to a file, as of one moment. The server may keep running."""
    from app.cli import dump_files
    from app.services.operations import dumps

    exit_on_termination(143)
    with local_registry(migrated=False) as registry, dump_files.writing(file) as output:
        counts = dumps.dump(registry, output)
    note(f"Dumped {_summary(counts)} from {registry.database.name}.")


@cli.command()
def restore(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A dump, gzipped or not; - is standard input.")],
) -> None:
    """Fill an empty database from a dump: all of it, or nothing."""
    from app.cli import dump_files
    from app.services.operations import dumps

    with dump_files.reading(file) as source, local_registry(migrated=False) as registry:
        counts = dumps.restore(registry, source)
    say(f"Restored {_summary(counts)} into {registry.database.name}.")


def _summary(counts: Counter[str]) -> str:
    return f"{counts.total():,} rows (benchmarks: {counts['benchmarks']:,}, results: {counts['results']:,})"
