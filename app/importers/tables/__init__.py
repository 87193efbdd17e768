"""Tables as people make them. Each syntax gives grids of cells, and `reader.py` reads them all alike."""

from collections.abc import Callable, Iterable

from app.importers.findings import Format
from app.importers.source import Source
from app.importers.tables import delimited, latex, lists, markdown, ods, workbook, xls
from app.importers.tables.grid import Grid
from app.importers.tables.reader import read_tables
from app.schemas.imports.options import ImportOptions
from app.schemas.imports.reports import Skipped


def _format(
    name: str, recognises: Callable[[Source], bool], grids: Callable[[Source, ImportOptions], Iterable[Grid | Skipped]]
) -> Format:
    return Format(
        name, recognises, lambda source, options: read_tables(grids(source, options), options), many_results=True
    )


FORMATS = (
    _format("ods", ods.recognises, ods.grids),
    _format("xls", xls.recognises, xls.grids),
    _format("xlsx", workbook.recognises, workbook.grids),
    _format("json", lists.is_json, lists.json_grids),
    _format("markdown", markdown.recognises, markdown.grids),
    _format("latex", latex.recognises, latex.grids),
    _format("yaml", lists.is_yaml, lists.yaml_grids),
    _format("tsv", delimited.is_tsv, delimited.grids),
    _format("csv", delimited.is_csv, delimited.grids),
)
