"""`likewise export`."""

import sys
from collections.abc import Iterator
from contextlib import closing, nullcontext
from itertools import chain
from pathlib import Path
from typing import Annotated, Any

import typer

from app.cli.flags import from_flags, with_flags
from app.cli.local import local_registry
from app.cli.remote import Server, answering
from app.schemas.results.result import ResultFilter


@with_flags(ResultFilter)
def command(
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="By default, standard output.")
    ] = None,
    server: Server = None,
    **flags: Any,
) -> None:
    """Write every value as CSV, one to a row, with its group, uncertainty, source and settings."""
    wanted = from_flags(ResultFilter, **flags)
    if server:
        parameters = wanted.model_dump(mode="json", exclude_defaults=True)
        with answering(server, "GET", "/results.csv", params=parameters) as response:
            _write(response.iter_bytes(), output)
        return
    from app.services.boards.results_export import export_results

    # If writing fails, the export's cursor must close before its connection does.
    with local_registry() as registry, registry.reading() as read, closing(export_results(read, wanted)) as text:
        _write(map(str.encode, text), output)


def _write(pieces: Iterator[bytes], output: Path | None) -> None:
    # A refusal comes with the first piece, and must not empty an earlier export.
    first = next(pieces, b"")
    with output.open("wb") if output else nullcontext(sys.stdout.buffer) as file:
        file.writelines(chain([first], pieces))
