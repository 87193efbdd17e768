"""The sheets of an Excel workbook, each cell as the sheet shows it: a percentage as 76.5%, a date as a date."""

import datetime
import zipfile
import zlib
from collections.abc import Iterator
from decimal import Decimal
from io import BytesIO
from typing import Any
from xml.parsers import expat

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from app.domain.errors import Invalid
from app.importers.source import Source, check_unpacked
from app.importers.tables.grid import EMPTY, Content, Grid, Row, check_size
from app.importers.tables.workbook_styles import Shown, survey
from app.schemas.imports.options import ImportOptions
from app.schemas.imports.reports import Skipped
from app.schemas.limits import in_force

_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    expat.ExpatError,
    CalamineError,
    LookupError,
    ValueError,
    RuntimeError,
)
# A sheet keeps this many digits; any beyond are the noise of binary fractions.
_DIGITS = 15


def recognises(source: Source) -> bool:
    return source.head.startswith(b"PK\x03\x04") and (b"xl/" in source.head or source.name.lower().endswith(".xlsx"))


def grids(source: Source, _: ImportOptions) -> Iterator[Grid | Skipped]:
    data = source.open().read(in_force.get().max_unpacked_bytes + 1)
    check_unpacked(len(data))
    try:
        with zipfile.ZipFile(BytesIO(data)) as archive:
            check_unpacked(sum(member.file_size for member in archive.infolist()))
            # This also finds a part that is larger than it claims, before the library unpacks it whole.
            if damaged := archive.testzip():
                raise zipfile.BadZipFile(f"its part {damaged} is corrupt")
            shown = survey(archive)
        with CalamineWorkbook.from_filelike(BytesIO(data)) as workbook:
            for sheet in workbook.sheets_metadata:
                if sheet.visible != SheetVisibleEnum.Visible:
                    yield Skipped(where=f"sheet '{sheet.name}'", reason="The sheet is hidden.")
                elif sheet.typ == SheetTypeEnum.WorkSheet:
                    yield _grid(workbook.get_sheet_by_name(sheet.name), shown[sheet.name])
    except _DAMAGE as error:
        raise Invalid.at(message=f"The workbook is damaged or cut short: {error}", code="bad_archive") from None


def _grid(sheet: CalamineSheet, shown: dict[tuple[int, int], Shown]) -> Grid:
    values = sheet.to_python(skip_empty_area=False)
    cells = [[_content(value, shown.get((y, x))) for x, value in enumerate(row)] for y, row in enumerate(values)]
    for (y, x), look in shown.items():
        if look is Shown.NO_VALUE:
            cells += [[] for _ in range(y + 1 - len(cells))]
            cells[y] += [EMPTY] * (x + 1 - len(cells[y]))
            cells[y][x] = Content(look.value)
    merged, covered = sheet.merged_cell_ranges or [], 0
    for (top, left), (bottom, right) in merged:
        for row in cells[top : bottom + 1]:
            check_size(covered := covered + len(row[left : right + 1]), 1)
            if left < min(len(row), len(cells[top])):
                row[left : right + 1] = [cells[top][left]] * len(row[left : right + 1])
    rows = [Row(number, row) for number, row in enumerate(cells, start=1)]
    return Grid(rows, f"sheet '{sheet.name}', row", headings=[sheet.name], spans=bool(merged))


def _content(value: Any, shown: Shown | None) -> Content:
    if isinstance(value, str):
        return Content(value.strip()) if value.strip() else EMPTY
    if isinstance(value, bool):
        return Content(str(value).lower())
    if isinstance(value, int | float):
        number = Decimal(f"{value:.{_DIGITS}g}").scaleb(2 if shown is Shown.PERCENT else 0)
        text = f"{number:f}" if abs(number.adjusted()) < _DIGITS else f"{number:e}"
        return Content(text + ("%" if shown in (Shown.PERCENT, Shown.PERCENT_SIGN) else ""), exact=True)
    if isinstance(value, datetime.date):
        return Content(value.isoformat()[: len("2026-06") if shown is Shown.MONTH else None])
    return Content(str(value))
