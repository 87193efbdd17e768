"""The sheets of an OpenDocument spreadsheet (.ods), as LibreOffice saves them.

python-calamine does not tell a percentage from a number or give merged cells, and it lays out whatever a file says to
repeat. Finding those out takes a pass over the XML, and that pass reads the values too.
"""

import datetime
from collections.abc import Iterator
from dataclasses import dataclass, field

from app.importers.archive import Archive, is_zip
from app.importers.source import Source
from app.importers.tables.grid import EMPTY, Content, Grid, Memory
from app.importers.tables.sheets import (
    Attributes,
    Merged,
    Shown,
    content_of,
    count_tags,
    hidden_sheet,
    reporting_damage,
    scan_xml,
    sheet_grid,
)
from app.schemas.imports.options import ImportOptions
from app.schemas.imports.reports import Skipped

_CELLS = ("table-cell", "covered-table-cell")
# What each of these tags stands for in a cell's text.
_SPACING = {"p": "\n", "line-break": "\n", "s": " ", "tab": " "}
# A comment or a drawing on a cell is no part of its text.
_ATTACHED = ("annotation", "frame", "custom-shape")


def recognises(source: Source) -> bool:
    named = source.name.lower().endswith(".ods")
    return is_zip(source) and (named or b"opendocument.spreadsheet" in source.head[:100])


def grids(source: Source, _: ImportOptions) -> Iterator[Grid | Skipped]:
    memory = Memory(source)
    document = _Document(memory)
    with reporting_damage(), Archive(source).open("content.xml") as content:
        count_tags(content.open(), memory)
        scan_xml(content.open(), document.start, document.text, document.end)
    for sheet in document.sheets:
        yield hidden_sheet(sheet.name) if sheet.hidden else sheet_grid(sheet.name, sheet.cells, sheet.merged, memory)


@dataclass(slots=True)
class _Sheet:
    name: str
    hidden: bool
    cells: list[list[Content]] = field(default_factory=list)
    merged: list[Merged] = field(default_factory=list)


class _Document:
    """A sheet ends in a million repeated empty rows, so empty rows and cells are laid out only before a full one."""

    def __init__(self, memory: Memory) -> None:
        self.sheets: list[_Sheet] = []
        self._memory = memory
        self._style, self._hidden_styles = "", set[str]()
        self._y = self._x = self._attached = 0
        self._row: list[Content] = []
        self._row_repeats = 1
        self._cell: Attributes = {}
        self._text: list[str] = []

    def start(self, tag: str, attributes: Attributes) -> None:
        self._attached += tag in _ATTACHED
        if self._attached:
            return
        if tag in _CELLS:
            self._cell, self._text = attributes, []
        elif tag in _SPACING:
            self._text.append(_SPACING[tag])
        elif tag == "table-row":
            self._row, self._x, self._row_repeats = [], 0, _count(attributes, "rows-repeated")
        elif tag == "table":
            hidden = attributes.get("table:style-name") in self._hidden_styles
            self.sheets.append(_Sheet(attributes.get("table:name", ""), hidden))
            self._memory.take_content("")
            self._y = 0
        elif tag == "style":
            self._style = attributes.get("style:name", "")
        elif tag == "table-properties" and attributes.get("table:display") == "false":
            self._hidden_styles.add(self._style)

    def text(self, text: str) -> None:
        if not self._attached:
            self._text.append(text)

    def end(self, tag: str) -> None:
        if self._attached:
            self._attached -= tag in _ATTACHED
        elif tag in _CELLS:
            self._end_cell()
        elif tag == "table-row":
            self._end_row()

    def _end_cell(self) -> None:
        cell, x, y = self._cell, self._x, self._y
        self._x += _count(cell, "columns-repeated")
        content = _content(cell, "".join(self._text).strip())
        if content is EMPTY:
            return
        self._memory.take_content(content.text)
        self._memory.take_rows(0, self._x - len(self._row))
        self._row += [EMPTY] * (x - len(self._row)) + [content] * (self._x - x)
        last = (y + _count(cell, "rows-spanned") - 1, x + _count(cell, "columns-spanned") - 1)
        if last != (y, x):
            self.sheets[-1].merged.append(((y, x), last))

    def _end_row(self) -> None:
        cells, y = self.sheets[-1].cells, self._y
        self._y += self._row_repeats
        if self._row:
            self._memory.take_rows(self._y - len(cells), self._row_repeats * len(self._row))
            cells += [[] for _ in range(y - len(cells))] + [list(self._row) for _ in range(self._row_repeats)]


def _count(attributes: Attributes, what: str) -> int:
    return max(int(attributes.get(f"table:number-{what}", 1)), 1)


def _content(cell: Attributes, text: str) -> Content:
    """`text` is what the cell shows, which may be rounded and follows its author's language."""
    kind = cell.get("office:value-type")
    if cell.get("calcext:value-type") == "error" or ("table:formula" in cell and not kind and not text):
        return content_of(None, Shown.NO_VALUE)
    if kind in ("float", "percentage", "currency"):
        shown = Shown.PERCENT if kind == "percentage" else Shown.PERCENT_SIGN if text.endswith("%") else None
        return content_of(float(cell["office:value"]), shown)
    if kind == "date":
        return content_of(datetime.datetime.fromisoformat(cell["office:date-value"]).date())
    return content_of(cell["office:boolean-value"] if kind == "boolean" else text)
