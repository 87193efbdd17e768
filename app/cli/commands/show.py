"""`likewise show`."""

from typing import TYPE_CHECKING, Annotated
from urllib.parse import quote

import typer

from app.cli.flags import from_flags
from app.cli.local import local_registry
from app.cli.remote import Server, ask
from app.cli.terminal import printable, say

if TYPE_CHECKING:
    from app.schemas.boards.board import Board

_PAGE_SIZE = 1000


def command(
    slug: Annotated[str, typer.Argument(help="The benchmark's slug.")],
    metric: Annotated[str | None, typer.Option(help="By default, its primary metric.")] = None,
    where: Annotated[
        list[str] | None, typer.Option(metavar="KEY:VALUE", help="Only results with this setting.")
    ] = None,
    ignore: Annotated[list[str] | None, typer.Option(metavar="KEY", help="Do not split on this setting.")] = None,
    top: Annotated[int | None, typer.Option(help="The first N results of each group.")] = None,
    page: Annotated[int | None, typer.Option(help=f"Pages hold {_PAGE_SIZE:,} results.")] = None,
    server: Server = None,
) -> None:
    """Print a board."""
    from app.schemas.boards.board import Board, BoardQuery

    query = from_flags(BoardQuery, metric=metric, where=where, ignore=ignore, top=top, page=page, page_size=_PAGE_SIZE)
    if server:
        board = ask(server, "GET", f"/sota/{quote(slug, safe='')}", Board, params=query.parameters())
    else:
        from app.services import benchmarks
        from app.services.boards import board_reading

        with local_registry() as registry, registry.reading() as read:
            board = board_reading.get_board(read, benchmarks.named_in(read, slug).slug, query)
    _print(board)


def _print(board: "Board") -> None:
    from rich.console import Console
    from rich.table import Column, Table

    from app.domain.figures import aligned
    from app.exporters.wording import COMPARABILITY, DIRECTIONS, group_title, spread_words

    console, metric = Console(markup=False, highlight=False, emoji=False), board.metric
    say(board.benchmark.title)
    say(f"{metric.name} ({metric.unit or 'unit unknown'}). {DIRECTIONS[metric.direction]}.")
    for group in board.groups:
        say(f"\n{group_title(group)}\n{group.comparability}: {COMPARABILITY[group.comparability]}")
        table = Table(
            Column(justify="right"),
            Column(overflow="fold"),
            Column(justify="right", no_wrap=True),
            "",
            box=None,
            show_header=False,
        )
        for row, value in zip(group.results, aligned([row.value for row in group.results]), strict=True):
            remark = "derived" if metric.name in row.derived else spread_words(row.uncertainty.get(metric.name))
            table.add_row(str(row.rank or "-"), printable(row.method), value, remark)
        console.print(table)
    say("")
    if board.without_metric:
        say(f"Results without a value for this metric: {board.without_metric}.")
    for notice in (*board.caveats, *board.hints):
        say(notice.message)
    if board.page.pages > 1:
        say(f"Page {board.page.number} of {board.page.pages}. --page shows another.")
