"""The sheets of an Excel workbook (.xlsx)."""

import zipfile
import zlib
from collections.abc import Iterator
from io import BytesIO

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from app.importers.source import Source, check_unpacked
from app.importers.tables.grid import EMPTY, Grid, Memory
from app.importers.tables.sheets import Shown, content_of, count_tags, hidden_sheet, reporting_damage, sheet_grid
from app.importers.tables.workbook_styles import survey
from app.schemas.imports.options import ImportOptions
from app.schemas.imports.reports import Skipped


def recognises(source: Source) -> bool:
    return source.head.startswith(b"PK\x03\x04") and (b"xl/" in source.head or source.name.lower().endswith(".xlsx"))


def grids(source: Source, _: ImportOptions) -> Iterator[Grid | Skipped]:
    memory = Memory(source)
    # The library keeps a copy of the whole file.
    memory.take(2 * source.check_upload())
    file = BytesIO(source.open().read())
    with reporting_damage(zipfile.BadZipFile, zlib.error, EOFError, CalamineError, RuntimeError):
        with zipfile.ZipFile(file) as archive:
            check_unpacked(sum(member.file_size for member in archive.infolist()))
            for member in archive.infolist():
                # This also finds a part that is larger than it claims, before the library unpacks it whole.
                with archive.open(member) as part:
                    count_tags(part, memory)
            shown = survey(archive, memory)
        file.seek(0)
        with CalamineWorkbook.from_filelike(file) as workbook:
            for sheet in workbook.sheets_metadata:
                if sheet.visible != SheetVisibleEnum.Visible:
                    yield hidden_sheet(sheet.name)
                elif sheet.typ == SheetTypeEnum.WorkSheet:
                    yield _grid(workbook.get_sheet_by_name(sheet.name), shown[sheet.name], memory)


def _grid(sheet: CalamineSheet, shown: dict[tuple[int, int], Shown], memory: Memory) -> Grid:
    cells = [
        [EMPTY if value == "" else content_of(value, shown.get((y, x))) for x, value in enumerate(row)]
        for y, row in enumerate(sheet.to_python(skip_empty_area=False))
    ]
    # The library gives these cells as empty, or leaves them out.
    for (y, x), look in shown.items():
        if look is Shown.NO_VALUE:
            cells += [[] for _ in range(y + 1 - len(cells))]
            cells[y] += [EMPTY] * (x + 1 - len(cells[y]))
            cells[y][x] = content_of(None, look)
    return sheet_grid(sheet.name, cells, sheet.merged_cell_ranges or [], memory)
