"""`likewise undo`."""

from typing import Annotated
from urllib.parse import quote

import typer

from app.cli.local import local_registry
from app.cli.remote import Server, ask
from app.cli.terminal import say
from app.domain.access import OPERATOR
from app.schemas.imports.reports import UndoReport


def command(
    import_id: Annotated[str, typer.Argument(help="The id that the import printed.")],
    json: Annotated[bool, typer.Option("--json", help="Print the report as JSON.")] = False,
    server: Server = None,
) -> None:
    """Retract what an import added, and put back what it changed."""
    if server:
        report = ask(server, "POST", f"/imports/{quote(import_id, safe='')}/undo", UndoReport)
    else:
        from app.services.imports.undo import undo_import

        with local_registry() as registry, registry.writing(OPERATOR) as write:
            report = undo_import(write, import_id)
    if json:
        print(report.model_dump_json())
        return
    say(f"Import {report.id}: {report.retracted} retracted, {report.reverted} reverted, {len(report.skipped)} skipped.")
    for skipped in report.skipped:
        say(f"  {skipped.where}: {skipped.reason}")
