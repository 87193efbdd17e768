"""`likewise token`."""

from typing import Annotated

import typer

from app.cli.flags import from_flags
from app.cli.local import local_registry
from app.cli.terminal import say
from app.domain.access import OPERATOR, TokenRole
from app.schemas.operations.tokens import TokenIn, TokenPatch

command = typer.Typer(help="Make, list and end tokens.", no_args_is_help=True, rich_markup_mode=None)

Which = Annotated[
    str, typer.Argument(metavar="ID_OR_NAME", help="A token's id or secret, or a name for all its tokens.")
]


@command.command()
def create(
    name: Annotated[str, typer.Argument(help="Who will own what is written with it.")],
    role: Annotated[TokenRole, typer.Option(help="What it may do.")],
    expires_in_days: Annotated[float | None, typer.Option(help="By default it does not expire.")] = None,
) -> None:
    """Make a token and print it. It cannot be shown again."""
    from app.services.operations import tokens

    with local_registry() as registry, registry.writing(OPERATOR) as write:
        issued = tokens.create_token(write, from_flags(TokenIn, name=name, role=role, expires_in_days=expires_in_days))
    say(issued.token)


@command.command("list")
def list_tokens() -> None:
    """List the tokens, without their secrets."""
    from app.services.operations import tokens

    with local_registry() as registry, registry.reading() as read:
        for token in tokens.everyone(read):
            end = f"revoked {token.revoked_at}" if token.revoked_at else f"expires {token.expires_at or 'never'}"
            say(f"{token.id}  {token.role:<11}  {end:<32}  {token.name}")


@command.command()
def expire(which: Which, in_days: Annotated[float, typer.Option(help="By default, now.")] = 0) -> None:
    """Set when a token expires."""
    from app.services.operations import tokens

    patch = from_flags(TokenPatch, expires_in_days=in_days)
    with local_registry() as registry, registry.writing(OPERATOR) as write:
        changed = [tokens.expire_token(write, id, patch) for id in tokens.ids_of(write, which)]
    for token in changed:
        say(f"{token.id} ({token.name}) expires {token.expires_at}.")


@command.command()
def revoke(which: Which) -> None:
    """End a token for good."""
    from app.services.operations import tokens

    with local_registry() as registry, registry.writing(OPERATOR) as write:
        revoked = [tokens.revoke_token(write, id) for id in tokens.ids_of(write, which)]
    for token in revoked:
        say(f"{token.id} ({token.name}) is revoked.")
