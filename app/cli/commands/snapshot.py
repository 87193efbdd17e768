"""`likewise snapshot`."""

from typing import Annotated

import typer

from app.cli.flags import Json, from_flags
from app.cli.local import local_registry, local_site
from app.cli.remote import Server, ask
from app.cli.terminal import say
from app.domain.access import OPERATOR
from app.domain.terms import Outcome
from app.schemas.suites.snapshots import SnapshotIn, SnapshotReceipt


def command(
    path: Annotated[str, typer.Argument(help="Such as '/sota/piqa?metric=acc', '/table?…' or /suites/SLUG.")],
    title: Annotated[str | None, typer.Option(help="The title to cite it by.")] = None,
    json: Json = False,
    server: Server = None,
) -> None:
    """Freeze a board, table or suite under an address that can be cited."""
    from app.exporters.suites.snapshot_bibtex import snapshot_entry

    body = from_flags(SnapshotIn, path=path, title=title)
    if server:
        receipt = ask(server, "POST", "/snapshots", SnapshotReceipt, json=body.model_dump())
    else:
        from app.services.suites import snapshots

        with local_registry() as registry:
            site = local_site(registry)
            with registry.reading() as read:
                frozen = snapshots.freeze(read, body, site)
            with registry.writing(OPERATOR) as write:
                receipt = snapshots.save(write, frozen, site)
    if json:
        print(receipt.model_dump_json())
        return
    say(f"{'Frozen' if receipt.outcome is Outcome.CREATED else 'Already frozen'} as {receipt.url}")
    if receipt.url.startswith("/"):
        say("With LIKEWISE_PUBLIC_URL set, the citation holds the whole address.")
    say(f"\n{snapshot_entry(receipt, receipt.url)}")
