"""`likewise check`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from app.cli.files import files_in
from app.cli.flags import Json, from_flags, with_flags
from app.cli.local import local_registry
from app.cli.remote import Server, ask
from app.cli.terminal import cut_short, say
from app.domain.errors import LikewiseError
from app.domain.figures import figure
from app.schemas.analysis.checks import CellVerdict, Check
from app.schemas.imports.options import ImportOptions

_HEADINGS = {
    CellVerdict.DIFFERS: "Differs from the record",
    CellVerdict.OTHER_SETTINGS: "Known under other settings",
    CellVerdict.UNKNOWN: "Not known",
}
_LISTED = 15


@with_flags(ImportOptions, without=("dry_run", "on_conflict", "replace"))
def command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Any table that an import reads.")],
    json: Json = False,
    server: Server = None,
    **flags: Any,
) -> None:
    """Check a table's figures against the record, and store nothing. Exits 1 if any differs."""
    options = from_flags(ImportOptions, **flags)
    if file.is_dir():
        raise LikewiseError(f"{file} is a folder. Name one file.")
    with next(files_in([file])).without_examples().opened() as (name, content):
        if server:
            parameters = options.model_dump(mode="json", exclude_unset=True)
            check = ask(server, "POST", "/checks", Check, params=parameters, files={"file": (name, content)})
        else:
            from app.services.analysis.checks import check_table
            from app.services.imports.importing import Upload

            with local_registry() as registry, registry.reading() as read:
                check = check_table(read, Upload(name, content, local=True), options)
    if json:
        print(check.model_dump_json())
    else:
        _print(check)
    raise typer.Exit(1 if check.counts.differs else 0)


def _print(check: Check) -> None:
    for verdict, heading in _HEADINGS.items():
        cells = [cell for cell in check.cells if cell.verdict is verdict]
        if verdict is CellVerdict.UNKNOWN:
            _section(heading, list(dict.fromkeys(cell.explanation for cell in cells)), _LISTED)
        else:
            lines = [f"{c.where}: {c.method}, {c.benchmark}, {c.value:.{c.decimals}f}. {c.explanation}" for c in cells]
            _section(heading, lines, None)
    stronger = [
        f"{one.benchmark}: {one.method} has {figure(one.value)}; the table's best is {figure(one.best_in_table)}."
        for one in check.left_out
    ]
    _section("Stronger, and left out", stronger, _LISTED)
    _section("Not read", [f"{skipped.where}: {skipped.reason}" for skipped in check.skipped], _LISTED)
    _section("Warnings", [warning.message for warning in check.warnings], _LISTED)
    counts = check.counts
    say(
        f"Agree: {counts.agrees:,}. Differ: {counts.differs:,}. Under other settings: {counts.other_settings:,}. "
        f"Not known: {counts.unknown:,}."
    )


def _section(heading: str, lines: list[str], most: int | None) -> None:
    if lines:
        say("\n  ".join([f"{heading}:", *cut_short(lines, most)]) + "\n")
