"""`likewise merge`."""

from typing import Annotated

import typer

from app.cli.flags import Json, from_flags
from app.cli.local import local_registry
from app.cli.merge_report import print_merge
from app.cli.remote import Server, ask
from app.domain.access import OPERATOR
from app.schemas.identity.merges import MergeIn, MergeRecord, NameKind


def command(
    kind: Annotated[NameKind, typer.Argument(help="What to merge.")],
    name: Annotated[str, typer.Argument(help="The name, alias or slug of the one that is merged away.")],
    into: Annotated[str, typer.Option(metavar="NAME", help="The one that stays.")],
    benchmark: Annotated[
        str | None, typer.Option(metavar="NAME", help="Merge a metric here only, not on every benchmark that has both.")
    ] = None,
    reason: Annotated[str | None, typer.Option(help="Kept in the change log.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show what would be merged, and store nothing.")] = False,
    json: Json = False,
    server: Server = None,
) -> None:
    """Merge two methods, benchmarks or metrics. `likewise undo` takes it back."""
    body = from_flags(MergeIn, kind=kind, name=name, into=into, benchmark=benchmark, reason=reason)
    if server:
        merge = ask(server, "POST", "/merges", MergeRecord, json=body.model_dump(), params={"dry_run": dry_run})
    else:
        from app.services.identity.merging import merge_by_name

        with local_registry() as registry, registry.writing(OPERATOR, dry_run=dry_run) as write:
            merge = merge_by_name(write, body)
    if json:
        print(merge.model_dump_json())
    else:
        print_merge(merge)
