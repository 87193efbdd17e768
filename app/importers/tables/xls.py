"""The sheets of a workbook in Excel's format from before 2007 (.xls).

python-calamine does not tell how its cells are shown, and ends the whole process on some damaged files.
"""

import io
import struct
from collections.abc import Iterator

import xlrd
from xlrd.biffh import XLRDError
from xlrd.book import Book
from xlrd.compdoc import CompDocError
from xlrd.sheet import Cell, Sheet

from app.importers.source import Source
from app.importers.tables.grid import EMPTY, Content, Grid, Memory
from app.importers.tables.sheets import Shown, content_of, hidden_sheet, reporting_damage, sheet_grid, shown_by
from app.schemas.imports.options import ImportOptions
from app.schemas.imports.reports import Skipped

# About how much memory the library takes for each byte of a file.
_GROWTH = 8
_DAMAGE = (XLRDError, CompDocError, struct.error, AssertionError, AttributeError, TypeError, RecursionError)


def recognises(source: Source) -> bool:
    return source.head.startswith(b"\xd0\xcf\x11\xe0")


def grids(source: Source, _: ImportOptions) -> Iterator[Grid | Skipped]:
    memory = Memory(source)
    memory.take(_GROWTH * source.check_upload())
    with (
        reporting_damage(*_DAMAGE),
        xlrd.open_workbook(
            file_contents=source.open().read(),
            logfile=io.StringIO(),
            formatting_info=True,
            on_demand=True,
            ragged_rows=True,
        ) as book,
    ):
        for index in range(book.nsheets):
            sheet = book.sheet_by_index(index)
            memory.take_rows(sheet.nrows, 2 * sum(map(sheet.row_len, range(sheet.nrows))))
            yield hidden_sheet(sheet.name) if sheet.visibility else _grid(book, sheet, memory)
            book.unload_sheet(index)


def _grid(book: Book, sheet: Sheet, memory: Memory) -> Grid:
    cells = [
        [EMPTY if value == "" else _content(book, sheet.cell(y, x), memory) for x, value in enumerate(values)]
        for y, values in enumerate(map(sheet.row_values, range(sheet.nrows)))
    ]
    merged = [((top, left), (bottom - 1, right - 1)) for top, bottom, left, right in sheet.merged_cells]
    return sheet_grid(sheet.name, cells, merged, memory)


def _content(book: Book, cell: Cell, memory: Memory) -> Content:
    memory.take_content(str(cell.value))
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return content_of(None, Shown.NO_VALUE)
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return content_of(bool(cell.value))
    code = book.format_map.get(book.xf_list[cell.xf_index or 0].format_key)
    shown = shown_by(code.format_str or "") if code else None
    if cell.ctype == xlrd.XL_CELL_DATE:
        moment = xlrd.xldate_as_datetime(float(cell.value), book.datemode)
        return content_of(moment.date() if float(cell.value) >= 1 else moment.time(), shown)
    return content_of(cell.value, shown)
