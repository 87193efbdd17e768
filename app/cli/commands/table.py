"""`likewise table`."""

from pathlib import Path
from typing import Annotated, Any
from urllib.parse import quote

import typer

from app.cli.documents import choose_format, write_document
from app.cli.flags import Json, from_flags, with_flags
from app.cli.local import local_registry, local_site
from app.cli.remote import Server, ask, ask_text
from app.cli.terminal import note, printable
from app.domain.access import OPERATOR
from app.domain.addresses import Site
from app.domain.errors import Invalid
from app.schemas.base import Paging
from app.schemas.catalog.papers import Paper
from app.schemas.suites.suites import SuiteIn, SuiteReceipt, SuiteTable
from app.schemas.suites.table import Table, TableContent, TableQuery, TableView

_FORMATS = ("md", "csv", "tex", "bib", "svg", "json")


@with_flags(TableQuery)
def command(
    suite: Annotated[str | None, typer.Option(metavar="SLUG", help="Show a saved suite.")] = None,
    save: Annotated[str | None, typer.Option(metavar="TITLE", help="Also save this table as a suite.")] = None,
    format: Annotated[str | None, typer.Option(help=f"{', '.join(_FORMATS)}. By default, as --output ends.")] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write to a file.")] = None,
    json: Json = False,
    server: Server = None,
    **flags: Any,
) -> None:
    """Print methods against benchmarks, where each column is one comparable group."""
    format = choose_format(_FORMATS, format, output, json=json)
    query = from_flags(TableQuery, **flags)
    if suite and (save or query.model_fields_set & set(TableContent.model_fields)):
        raise Invalid.at("--suite", message="has its own rows and columns, and can only be sorted, rounded or paged")
    if save:
        _save(from_flags(SuiteIn, title=save, **query.model_dump(exclude=set(Paging.model_fields))), server)
    whole = not query.model_fields_set & set(Paging.model_fields)
    view = TableView(**query.model_dump(include=set(TableView.model_fields))) if suite else query
    document = _from_server(server, suite, view, format, whole) if server else _from_here(suite, view, format, whole)
    write_document(document, output)


def _save(body: SuiteIn, server: str | None) -> None:
    if server:
        receipt = ask(server, "POST", "/suites", SuiteReceipt, json=body.model_dump(mode="json"))
    else:
        from app.services.suites.suites import create_suite

        with local_registry() as registry, registry.writing(OPERATOR) as write:
            receipt = create_suite(write, body)
    note(f"Saved as /suites/{receipt.slug}")


def _from_here(suite: str | None, view: TableView, format: str | None, whole: bool) -> str:
    from app.exporters.suites.table_formats import TABLE_WRITERS
    from app.exporters.suites.table_terminal import terminal_table
    from app.services.suites.table_exports import suite_export, table_export

    with local_registry() as registry, registry.reading() as read:
        site = local_site(registry)
        if isinstance(view, TableQuery):
            export = table_export(read, view, site, whole=whole)
        else:
            export = suite_export(read, suite or "", view, site, whole=whole)
    if format == "json":
        return f"{export.table.model_dump_json()}\n"
    return TABLE_WRITERS[f".{format}"].write(export) if format else printable(terminal_table(export))


def _from_server(server: str, suite: str | None, view: TableView, format: str | None, whole: bool) -> str:
    from app.exporters.suites.table_export import TableExport
    from app.exporters.suites.table_terminal import terminal_table

    path = f"/suites/{quote(suite, safe='')}" if suite else "/table"
    parameters = view.parameters() if whole else view.parameters(page=view.page)
    if format not in (None, "json"):
        return ask_text(server, "GET", f"{path}.{format}", params=parameters)
    table = _every_page(server, path, SuiteTable if suite else Table, parameters, whole=whole)
    if format:
        return f"{table.model_dump_json()}\n"
    if isinstance(table, SuiteTable):
        decimals = table.decimals if view.decimals is None else view.decimals
        view = view.model_copy(update={"decimals": decimals, "percent": view.percent or table.percent})
    title = table.title if isinstance(table, SuiteTable) else None
    sources = {cell.source for row in table.rows for cell in row.cells if cell and cell.source == cell.paper_id}
    papers = {id: ask(server, "GET", f"/papers/{id}", Paper, params={"page_size": 1}) for id in sources if id}
    return printable(terminal_table(TableExport(table, view, papers, Site(server), path, title=title)))


def _every_page(server: str, path: str, answer: type[Table], parameters: dict[str, Any], *, whole: bool) -> Table:
    table = ask(server, "GET", path, answer, params=parameters)
    rows = list(table.rows)
    for page in range(2, table.page.pages + 1) if whole else ():
        rows += ask(server, "GET", path, answer, params=parameters | {"page": page}).rows
    if len(rows) == len(table.rows):
        return table
    return table.replace(rows=rows, page=Paging.model_construct(page=1, page_size=len(rows)).of(len(rows), len(rows)))
