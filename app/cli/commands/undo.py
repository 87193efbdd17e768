"""`likewise undo`."""

from typing import Annotated
from urllib.parse import quote

import typer

from app.cli.flags import Json
from app.cli.local import local_registry
from app.cli.merge_report import print_merge
from app.cli.remote import Server, ask
from app.cli.terminal import cut_short, say
from app.domain.access import OPERATOR
from app.domain.errors import listing
from app.schemas.identity.merges import MERGE_PREFIX, MergeRecord
from app.schemas.imports.reports import UndoReport

_LISTED = 25


def command(
    import_id: Annotated[str, typer.Argument(metavar="ID", help="The id of an import or of a merge.")],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what it would do, and change nothing.")] = False,
    json: Json = False,
    server: Server = None,
) -> None:
    """Take back an import or a merge."""
    id, is_merge = import_id, import_id.startswith(MERGE_PREFIX)
    report: MergeRecord | UndoReport
    if server:
        path = f"/{'merges' if is_merge else 'imports'}/{quote(id, safe='')}/undo"
        parameters = {"dry_run": True} if dry_run else {}
        if is_merge:
            report = ask(server, "POST", path, MergeRecord, params=parameters)
        else:
            report = ask(server, "POST", path, UndoReport, params=parameters)
    else:
        from app.services.identity.undo import undo_merge
        from app.services.imports.undo import undo_import

        with local_registry() as registry, registry.writing(OPERATOR, dry_run=dry_run) as write:
            report = undo_merge(write, id) if is_merge else undo_import(write, id)
    if json:
        print(report.model_dump_json())
    elif isinstance(report, MergeRecord):
        print_merge(report)
    else:
        _print(report)


def _print(report: UndoReport) -> None:
    counts = f"{report.retracted:,} retracted, {report.reverted:,} reverted, {len(report.skipped):,} skipped"
    say(f"Import {report.id}: {counts}.{' Dry run: nothing was changed.' * report.dry_run}")
    if report.restored:
        say(f"  Back from the version that it replaced: {report.restored:,}")
    if report.kept:
        say(f"  Kept, since another import or a request also sent them: {report.kept:,}")
    if report.unlisted:
        say(f"  Benchmarks that leave the lists: {listing(report.unlisted)}")
    for line in cut_short([f"{skipped.where}: {skipped.reason}" for skipped in report.skipped], _LISTED):
        say(f"  {line}")
