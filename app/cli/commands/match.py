"""`likewise match`."""

from collections import Counter
from typing import Annotated, Any
from urllib.parse import quote

import typer

from app.cli.flags import Json, from_flags, with_flags
from app.cli.local import local_registry
from app.cli.merge_report import print_merge
from app.cli.remote import Server, ask
from app.cli.terminal import say
from app.domain.access import OPERATOR
from app.domain.errors import LikewiseError, listing
from app.domain.identity.matching import Confidence
from app.domain.phrases import counted
from app.schemas.identity.matches import Match, MatchChoice, MatchList, MatchQuery
from app.schemas.identity.merges import MergeRecord

_PAGE_SIZE = 1000


@with_flags(MatchQuery)
def command(
    apply: Annotated[
        list[str] | None,
        typer.Option(metavar="sure|likely|ID", help="Merge the sure matches, the sure and likely, or these ids."),
    ] = None,
    dismiss: Annotated[list[str] | None, typer.Option(metavar="ID", help="Do not propose this match again.")] = None,
    reason: Annotated[str | None, typer.Option(help="Kept in the change log with --apply.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show what --apply would merge.")] = False,
    json: Json = False,
    server: Server = None,
    **flags: Any,
) -> None:
    """List the methods, benchmarks and metrics that seem to be one, or merge them."""
    query = from_flags(MatchQuery, **flags | {"page_size": flags["page_size"] or _PAGE_SIZE})
    if (apply or dismiss) and any(flags.values()):
        raise LikewiseError(
            "--kind, --confidence and paging only narrow the list. To apply some matches, give their ids."
        )
    if dismiss and (apply or dry_run):
        raise LikewiseError("--dismiss goes with neither --apply nor --dry-run.")
    if apply:
        merge = _apply(_choice(apply, reason), server, dry_run=dry_run)
        print(merge.model_dump_json()) if json else print_merge(merge)
    elif dismiss:
        for match in _dismiss(dismiss, server):
            print(match.model_dump_json()) if json else say(f"Dismissed {match.id}: {listing(match.names)}.")
    else:
        listed = _list(query, server)
        print(listed.model_dump_json()) if json else _print_matches(listed)


def _choice(chosen: list[str], reason: str | None) -> MatchChoice:
    levels = [level for level in Confidence if level in chosen]
    ids = [id for id in chosen if id not in levels]
    return from_flags(MatchChoice, confidence=levels[-1] if levels else None, ids=ids, reason=reason)


def _list(query: MatchQuery, server: str | None) -> MatchList:
    if server:
        return ask(server, "GET", "/matches", MatchList, params=query.model_dump(mode="json", exclude_none=True))
    from app.services.identity.matches import list_matches

    with local_registry() as registry, registry.reading() as read:
        return list_matches(read, query)


def _apply(choice: MatchChoice, server: str | None, *, dry_run: bool) -> MergeRecord:
    if server:
        return ask(server, "POST", "/matches/apply", MergeRecord, json=choice.model_dump(), params={"dry_run": dry_run})
    from app.services.identity.matches import apply_matches

    with local_registry() as registry, registry.writing(OPERATOR, dry_run=dry_run) as write:
        return apply_matches(write, choice)


def _dismiss(ids: list[str], server: str | None) -> list[Match]:
    if server:
        return [ask(server, "POST", f"/matches/{quote(id, safe='')}/dismiss", Match) for id in ids]
    from app.services.identity.matches import dismiss_matches

    with local_registry() as registry, registry.writing(OPERATOR) as write:
        return dismiss_matches(write, ids)


def _print_matches(listed: MatchList) -> None:
    for match in listed.items:
        place = f" on {match.benchmark}" if match.benchmark else ""
        say(f"{match.id}  {match.confidence:<8}  {match.kind} {listing(match.names[:-1])} into '{match.into}'{place}")
        say(f"{'':24}{' '.join(match.reasons)} {counted(match.results, 'result')}.")
    for blocked in listed.blocked:
        place = f" on {blocked.benchmark}" if blocked.benchmark else ""
        say(f"Not proposed: {blocked.kind} {listing(blocked.names)}{place}. {blocked.reason} If these units are right:")
        for line in blocked.commands:
            say(f"  {line}")
    page = listed.page
    if not page.total:
        say("No matches.")
        return
    counts = ", ".join(f"{n:,} {level}" for level, n in Counter(match.confidence for match in listed.items).items())
    shown = f"Page {page.number:,} of {page.pages:,} ({page.total:,} matches; --page gives the rest): " * (
        page.pages > 1
    )
    say(f"{shown}{counts or 'none'}. To merge them: likewise match --apply sure, --apply likely, or --apply ID")
