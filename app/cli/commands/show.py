"""`likewise show`."""

from typing import Annotated, Any

import typer

from app.cli.board_text import board_lines
from app.cli.documents import choose_format
from app.cli.flags import Json, from_flags, with_flags
from app.cli.local import local_registry, local_site
from app.cli.method_filter import require_method
from app.cli.remote import Server, ask, ask_text, slug_on
from app.cli.terminal import say
from app.schemas.boards.board import Board, BoardQuery
from app.schemas.catalog.benchmarks import Benchmark

_PAGE_SIZE = 1000
_FORMATS = ("json", "md", "csv", "tex", "bib", "jsonl", "svg")


@with_flags(BoardQuery)
def command(
    benchmark: Annotated[str, typer.Argument(help="The benchmark's name or slug.")],
    format: Annotated[str | None, typer.Option(help=f"Print it as {', '.join(_FORMATS)}.")] = None,
    json: Json = False,
    page: Annotated[int | None, typer.Option(help="Which page to print.")] = None,
    page_size: Annotated[int | None, typer.Option(help=f"By default {_PAGE_SIZE:,} results.")] = None,
    server: Server = None,
    **flags: Any,
) -> None:
    """Print a board."""
    format = choose_format(_FORMATS, format, None, json=json)
    # Without paging, the formats that have no pages hold the whole board.
    paged = page is not None or page_size is not None or format in (None, "json", "md", "svg")
    default_size = _PAGE_SIZE if paged else None
    query = from_flags(BoardQuery, **flags, page=page, page_size=default_size if page_size is None else page_size)
    require_method(query.method, server)
    if format:
        print(_document(benchmark, query, format, server, paged=paged).rstrip("\n"))
    else:
        for line in board_lines(*_board(benchmark, query, server)):
            say(line)


def _board(name: str, query: BoardQuery, server: str | None) -> tuple[Benchmark, Board]:
    if server:
        slug = slug_on(server, "benchmark", name)
        board = ask(server, "GET", f"/sota/{slug}", Board, params=query.parameters())
        return ask(server, "GET", f"/benchmarks/{slug}", Benchmark), board
    from app.services import benchmarks
    from app.services.boards import board_reading

    with local_registry() as registry, registry.reading() as read:
        benchmark = benchmarks.named(read, name)
        return benchmark, board_reading.get_board(read, benchmark.slug, query)


def _document(name: str, query: BoardQuery, format: str, server: str | None, *, paged: bool) -> str:
    if server:
        parameters = query.parameters(page=query.page) if paged else query.parameters()
        return ask_text(server, "GET", f"/sota/{slug_on(server, 'benchmark', name)}.{format}", params=parameters)
    if format == "json":
        return _board(name, query, None)[1].model_dump_json()
    from app.exporters.boards.formats import WRITERS
    from app.services import benchmarks
    from app.services.boards.exports import export_of

    with local_registry() as registry, registry.reading() as read:
        site = local_site(registry)
        export = export_of(read, benchmarks.named(read, name).slug, query, site, paged=paged)
    if format == "svg":
        from app.web.charts.dots import dots_file
        from app.web.rendering import render_file

        return render_file("charts/dots.svg", **dots_file(export))
    return next(writer for writer in WRITERS if writer.suffix == f".{format}").write(export)
