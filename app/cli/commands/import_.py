"""`likewise import`."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from app.cli.files import FoundFile, files_in
from app.cli.flags import from_flags, with_flags
from app.cli.import_reports import Summary, print_report
from app.cli.interpreter import tune
from app.cli.local import local_registry
from app.cli.remote import Server, ask
from app.cli.terminal import complain, printable
from app.domain.access import OPERATOR
from app.domain.errors import LikewiseError, TooLarge
from app.schemas.imports.options import ImportOptions
from app.schemas.imports.reports import ImportReport, Skipped

if TYPE_CHECKING:
    from app.services.registry import Registry

_LONG_IMPORT_SECONDS = 2


@with_flags(ImportOptions)
def command(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Files, or folders of them.")],
    json: Annotated[bool, typer.Option("--json", help="Print one line of JSON for each file.")] = False,
    server: Server = None,
    **flags: Any,
) -> None:
    """Import results. Each file is one transaction, and importing it again changes nothing."""
    with local_registry() if server is None else nullcontext() as registry:
        options = from_flags(ImportOptions, **flags)
        imported = failed = 0
        summary = Summary()
        tune()
        for found in files_in(files):
            try:
                report = _import_here(registry, found, options) if registry else _send(server or "", found, options)
            except (LikewiseError, OSError) as error:
                # A folder may hold other things than results.
                other = not found.named and getattr(error, "code", "") == "unknown_format"
                failed += not other
                if other and not json:
                    summary.passed_over.append(found.path)
                else:
                    summary.failed += not found.named
                    complain(error, found.path)
                continue
            imported += 1
            if json:
                print(report.model_dump_json(), flush=True)
            elif found.named:
                print_report(found.path, report)
            else:
                summary.add(found.path, report)
    if not json:
        summary.print()
    if not imported and not failed:
        raise LikewiseError("No file with results was found.")
    raise typer.Exit(1 if failed else 0)


def _import_here(registry: "Registry", found: FoundFile, options: ImportOptions) -> ImportReport:
    from app.services.imports.importing import Upload, import_file

    with (
        found.opened() as (name, file),
        _progress(found.path) as progress,
        registry.writing(OPERATOR, dry_run=options.dry_run) as write,
    ):
        return import_file(write, Upload(name, file, local=True, progress=progress), options)


def _send(server: str, found: FoundFile, options: ImportOptions) -> ImportReport:
    parameters = options.model_dump(mode="json", exclude_defaults=True)
    try:
        with found.opened(compressed=True) as upload:
            return ask(server, "POST", "/imports", ImportReport, params=parameters, files={"file": upload})
    except LikewiseError as error:
        if error.code != TooLarge.code or found.without_examples() == found:
            raise
        report = _send(server, found.without_examples(), options)
        left_out = Skipped(where="per-example scores", reason=f"They were not sent. {error.detail}")
        return report.model_copy(update={"skipped": [*report.skipped, left_out]})


@contextmanager
def _progress(path: Path) -> Iterator[Callable[[int], None]]:
    """Says nothing of a short import. A long one updates a line on a terminal, and adds lines to a log."""
    size, due, shown = max(path.stat().st_size, 1), time.monotonic() + _LONG_IMPORT_SECONDS, False
    terminal = sys.stderr.isatty()

    def show(done: int) -> None:
        nonlocal due, shown
        if time.monotonic() >= due:
            due, shown = time.monotonic() + (0.2 if terminal else 10), True
            print(f"{printable(path.name)}: {min(done / size, 1):.0%}", end="\r" if terminal else "\n", file=sys.stderr)

    try:
        yield show
    finally:
        if shown and terminal:
            print("\x1b[K", end="", file=sys.stderr)
