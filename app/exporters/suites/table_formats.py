"""The formats that a table can be had in, besides JSON. Each gets a route for tables and one for suites."""

from app.exporters.suites import table_bibtex, table_csv, table_latex, table_markdown, table_svg
from app.exporters.suites.table_export import TableWriter

TABLE_WRITERS: dict[str, TableWriter] = {
    module.WRITER.suffix: module.WRITER for module in (table_markdown, table_csv, table_latex, table_bibtex, table_svg)
}
