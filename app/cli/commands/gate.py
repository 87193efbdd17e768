"""`likewise gate`."""

from contextlib import ExitStack
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from app.cli.files import FoundFile, files_in
from app.cli.flags import Json, from_flags, with_flags
from app.cli.local import local_registry
from app.cli.remote import Server, ask
from app.cli.terminal import complain, say
from app.domain.errors import LikewiseError
from app.exporters import gate_report
from app.schemas.analysis.gates import Gate, GateQuery, GateVerdict

_STATUS = {GateVerdict.PASSED: 0, GateVerdict.REGRESSED: 1, GateVerdict.INCONCLUSIVE: 2}


class Format(StrEnum):
    TEXT = "text"
    MD = "md"


@with_flags(GateQuery)
def command(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="The new evaluation: files, or folders.")],
    format: Annotated[Format, typer.Option(help="md suits a pull request.")] = Format.TEXT,
    json: Json = False,
    server: Server = None,
    **flags: Any,
) -> None:
    """Compare a new evaluation with a stored one, and store nothing.

    Exits 1 if anything regressed, and otherwise 2 if anything could not be compared.
    """
    try:
        gate = _run(files, from_flags(GateQuery, **flags), server)
    except (LikewiseError, OSError) as error:
        complain(error)
        raise typer.Exit(_STATUS[GateVerdict.INCONCLUSIVE]) from None
    if json:
        print(gate.model_dump_json())
    elif format is Format.MD:
        print(gate_report.as_markdown(gate), end="")
    else:
        _print(gate)
    raise typer.Exit(_STATUS[gate.verdict])


def _run(paths: list[Path], query: GateQuery, server: str | None) -> Gate:
    with ExitStack() as stack:
        opened = [
            stack.enter_context(found.opened(compressed=bool(server)))
            for found in files_in(paths)
            if found.named or _holds_results(found)
        ]
        if not opened:
            raise LikewiseError("No file with results was found.")
        if server:
            parameters = query.model_dump(mode="json", exclude_defaults=True)
            return ask(server, "POST", "/gates", Gate, params=parameters, files=[("file", file) for file in opened])
        from app.services.analysis.gates import run_gate
        from app.services.imports.importing import Upload

        with local_registry() as registry, registry.reading() as read:
            return run_gate(read, [Upload(name, file, local=True) for name, file in opened], query)


def _holds_results(found: FoundFile) -> bool:
    """A folder may hold logs and other files too."""
    from app.importers.formats import format_of
    from app.importers.source import Source

    with found.without_examples().opened() as (name, file):
        try:
            format_of(Source(name, file, streamed=True), None)
        except LikewiseError as error:
            return error.code != "unknown_format"
    return True


def _print(gate: Gate) -> None:
    table = [gate_report.HEADER, *gate_report.rows(gate)] if gate.items else []
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for row in table:
        say("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())
    for line in ("", *gate_report.notes(gate), gate_report.summary(gate)):
        say(line)
