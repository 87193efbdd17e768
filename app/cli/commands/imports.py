"""`likewise imports`."""

from typing import Any

from app.cli.flags import Json, from_flags, with_flags
from app.cli.local import local_registry
from app.cli.remote import Server, ask
from app.cli.terminal import say
from app.schemas.imports.reports import Import, ImportList, ImportQuery


@with_flags(ImportQuery)
def command(json: Json = False, server: Server = None, **flags: Any) -> None:
    """List the imports that changed something, newest first, with the ids that undo and --replace take."""
    query = from_flags(ImportQuery, **flags)
    if server:
        listed = ask(server, "GET", "/imports", ImportList, params=query.model_dump(exclude_defaults=True))
    else:
        from app.services.imports.importing import list_imports

        with local_registry() as registry, registry.reading() as read:
            listed = list_imports(read, query)
    if json:
        print(listed.model_dump_json())
        return
    width = max((len(done.owner) for done in listed.items), default=0)
    for done in listed.items:
        say(f"{done.id}  {done.at[:16].replace('T', ' ')}  {done.owner:<{width}}  {done.file}: {_outcome(done)}")
    page = listed.page
    if page.number < page.pages:
        say(f"{page.loaded:,} of {page.total:,}. For more: --page {page.number + 1}")
    elif not listed.items:
        say("No imports.")


def _outcome(done: Import) -> str:
    counts = ((name, getattr(done, name)) for name in ("created", "updated", "unchanged", "superseded", "retracted"))
    said = ", ".join(f"{count:,} {name}" for name, count in counts if count) or "no results"
    if done.undone_at:
        return f"{said} (undone)"
    return f"{said} (replaced by {done.replaced_by})" if done.replaced_by else said
