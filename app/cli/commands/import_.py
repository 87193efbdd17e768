"""`likewise import`."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from app.cli.flags import from_flags, with_flags
from app.cli.interpreter import tune
from app.cli.local import local_registry
from app.cli.remote import Server, ask
from app.cli.terminal import complain, printable, say
from app.domain.access import OPERATOR
from app.domain.errors import LikewiseError
from app.domain.names import spell
from app.schemas.imports.options import ImportOptions
from app.schemas.imports.reports import ImportReport

if TYPE_CHECKING:
    from app.services.registry import Registry

_LISTED = 25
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
        tune()
        for path, named in _expand(files):
            try:
                report = _import_here(registry, path, options) if registry else _send(server or "", path, options)
            except (LikewiseError, OSError) as error:
                complain(error, path)
                # A folder may hold other things than results.
                failed += named or getattr(error, "code", "") != "unknown_format"
                continue
            imported += 1
            if json:
                print(report.model_dump_json(), flush=True)
            else:
                _print(path, report)
    if not imported and not failed:
        raise LikewiseError("No file with results was found.")
    raise typer.Exit(1 if failed else 0)


def _expand(paths: list[Path]) -> Iterator[tuple[Path, bool]]:
    """Each file, and whether the user named it."""
    for path in paths:
        if not path.is_dir():
            yield path, True
            continue
        for file in sorted(path.rglob("*")):
            hidden = any(part.startswith(".") and part != ".eval_results" for part in file.relative_to(path).parts)
            if file.is_file() and not hidden:
                yield file, False


def _import_here(registry: "Registry", path: Path, options: ImportOptions) -> ImportReport:
    from app.services.imports.importing import Upload, import_file

    with path.open("rb") as file:
        if not file.seekable():
            raise LikewiseError("This is a pipe, which cannot be read twice. Save it as a file first.")
        with _progress(path) as progress, registry.writing(OPERATOR, dry_run=options.dry_run) as write:
            return import_file(write, Upload(path.name, file, local=True, progress=progress), options)


def _send(server: str, path: Path, options: ImportOptions) -> ImportReport:
    with path.open("rb") as file:
        parameters = options.model_dump(mode="json", exclude_defaults=True)
        return ask(server, "POST", "/imports", ImportReport, params=parameters, files={"file": (path.name, file)})


@contextmanager
def _progress(path: Path) -> Iterator[Callable[[int], None]]:
    """Says nothing of a short import. A long one updates a line on a terminal, and adds lines to a log."""
    size, due, shown = max(path.stat().st_size, 1), time.monotonic() + _LONG_IMPORT_SECONDS, False
    terminal = sys.stderr.isatty()

    def show(done: int) -> None:
        nonlocal due, shown
        if time.monotonic() >= due:
            due, shown = time.monotonic() + (0.2 if terminal else 10), True
            print(f"{printable(path.name)}: {done / size:.0%}", end="\r" if terminal else "\n", file=sys.stderr)

    try:
        yield show
    finally:
        if shown and terminal:
            print("\x1b[K", end="", file=sys.stderr)


def _print(path: Path, report: ImportReport) -> None:
    counts = f"{report.created} created, {report.updated} updated, {report.unchanged} unchanged"
    ending = "Dry run: nothing was stored." if report.dry_run else f"Import id: {report.id}" if report.id else ""
    say(f"{path} ({report.format}): {counts}, {len(report.skipped)} skipped. {ending}".strip())
    _list("Boards", [f"/sota/{slug}" for slug in report.benchmarks])
    if report.dry_run:
        _list("Columns", [f"{c.table}: {c.column}: {c.read_as}".lstrip(": ") for c in report.columns], most=None)
        conditions = ("; ".join(f"{key}: {spell(value)}" for key, value in g.conditions.items()) for g in report.groups)
        _list(
            "Groups",
            [
                f"{g.benchmark}: {held or 'all results'}: {g.imported} of {g.size} from this file, {g.comparability}"
                for g, held in zip(report.groups, conditions, strict=True)
            ],
        )
    _list("Skipped", [f"{skipped.where}: {skipped.reason}" for skipped in report.skipped])
    _list("Warnings", [warning.message for warning in report.warnings])


def _list(heading: str, lines: list[str], most: int | None = _LISTED) -> None:
    if lines:
        shown = lines[:most]
        rest = [f"and {len(lines) - len(shown):,} more (--json lists them all)"] if len(shown) < len(lines) else []
        say("\n    ".join([f"  {heading}:", *shown, *rest]))
