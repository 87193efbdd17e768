"""`likewise import`."""

from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from app.cli.files import FoundFile, files_in
from app.cli.flags import from_flags, with_flags
from app.cli.import_reports import Summary, print_report
from app.cli.interpreter import tune
from app.cli.local import local_registry
from app.cli.remote import Server, ask
from app.cli.terminal import complain
from app.domain.errors import LikewiseError, TooLarge
from app.schemas.imports.options import ImportOptions
from app.schemas.imports.reports import ImportReport, Skipped

if TYPE_CHECKING:
    from app.cli.local_imports import Attempt
    from app.services.registry import Registry


@with_flags(ImportOptions)
def command(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Files, or folders of them.")],
    json: Annotated[bool, typer.Option("--json", help="Print one line of JSON for each file.")] = False,
    server: Server = None,
    **flags: Any,
) -> None:
    """Import results. A file is stored whole or not at all, and importing it again changes nothing."""
    with local_registry() if server is None else nullcontext() as registry:
        options = from_flags(ImportOptions, **flags)
        imported = failed = 0
        summary = Summary()
        tune()
        for found, report in _attempts(registry, server or "", files_in(files), options):
            if not isinstance(report, ImportReport):
                # A folder may hold other things than results.
                other = not found.named and getattr(report, "code", "") == "unknown_format"
                failed += not other
                if other and not json:
                    summary.passed_over.append(found.path)
                else:
                    summary.failed += not found.named
                    complain(report, found.path)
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


def _attempts(
    registry: "Registry | None", server: str, files: Iterable[FoundFile], options: ImportOptions
) -> Iterator["Attempt"]:
    if registry:
        from app.cli.local_imports import import_here

        yield from import_here(registry, files, options)
        return
    for found in files:
        try:
            yield found, _send(server, found, options)
        except (LikewiseError, OSError) as error:
            yield found, error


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
