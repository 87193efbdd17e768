"""`likewise merges`."""

from typing import Any

from app.cli.flags import Json, from_flags, with_flags
from app.cli.local import local_registry
from app.cli.remote import Server, ask
from app.cli.terminal import say
from app.schemas.base import Paging
from app.schemas.identity.merges import MergeList


@with_flags(Paging)
def command(json: Json = False, server: Server = None, **flags: Any) -> None:
    """List merges with their ids, newest first."""
    paging = from_flags(Paging, **flags)
    if server:
        listed = ask(server, "GET", "/merges", MergeList, params=paging.model_dump())
    else:
        from app.services.identity.merging import list_merges

        with local_registry() as registry, registry.reading() as read:
            listed = list_merges(read, paging)
    if json:
        print(listed.model_dump_json())
        return
    for merge in listed.items:
        first, more = merge.names[0], f" and {merge.merged - 1:,} more" * (merge.merged > 1)
        undone = " (undone)" * bool(merge.undone_at)
        say(
            f"{merge.id}  {merge.at[:10]}  {merge.actor}  {first.kind} '{first.name}' into '{first.into}'{more}{undone}"
        )
    if not listed.items or listed.page.pages > 1:
        say(f"Page {listed.page.number:,} of {listed.page.pages:,}." if listed.page.total else "No merges so far.")
