"""A table or a suite, with all that a writer needs to make a document of it."""

from app.domain.addresses import Site
from app.exporters.suites.table_export import TableExport
from app.schemas.catalog.papers import Paper
from app.schemas.suites.table import Table, TableQuery, TableView
from app.services.registry import Read
from app.services.suites import suites, tables
from app.storage import papers as paper_store


def table_export(read: Read, query: TableQuery, site: Site, *, whole: bool) -> TableExport:
    table = tables.get_table(read, query, whole=whole)
    return TableExport(table, query, papers_of(read, table), site, "/table", query.parameters())


def suite_export(read: Read, slug: str, view: TableView, site: Site, *, whole: bool) -> TableExport:
    suite = suites.get_suite(read, slug, view, whole=whole)
    style, path = suites.query_of(suite, view), f"/suites/{suite.slug}"
    papers = papers_of(read, suite)
    return TableExport(suite, style, papers, site, path, view.parameters(), suite.title, suite.description)


def papers_of(read: Read, table: Table) -> dict[str, Paper]:
    cited = {row.origin_paper_id for row in table.rows} | {c.paper_id for row in table.rows for c in row.cells if c}
    return paper_store.get_many(read.connection, {id for id in cited if id})
