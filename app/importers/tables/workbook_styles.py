"""What python-calamine does not tell of a workbook: how its cells are shown, and how much room a sheet will take."""

import posixpath
import re
from collections.abc import Callable
from zipfile import ZipFile

from app.importers.tables.grid import Memory
from app.importers.tables.sheets import Attributes, Shown, scan_xml, shown_by, unprefixed

_BUILT_IN = {"9": "0%", "10": "0.00%", "17": "mmm-yy"}
# The library holds a sheet as its own cells and as lists, and then come the rows made of those.
_COPIES = 5
_ADDRESS = re.compile(r"\$?([A-Za-z]{1,3})\$?([0-9]{1,9})")


def survey(archive: ZipFile, memory: Memory) -> dict[str, dict[tuple[int, int], Shown]]:
    """For each sheet by name, the cells that are not shown as they are stored, by row and column from 0."""
    parts = {name.lower().replace("\\", "/"): name for name in archive.namelist()}
    links = _elements(archive, parts["xl/_rels/workbook.xml.rels"], "Relationship")
    targets = {link["Id"]: posixpath.normpath(posixpath.join("/xl", link["Target"]))[1:].lower() for link in links}
    styles = _styles(archive, parts["xl/styles.xml"]) if "xl/styles.xml" in parts else {}
    texts = _text_sizes(archive, parts["xl/sharedstrings.xml"]) if "xl/sharedstrings.xml" in parts else []
    sheets = {}
    for listed in _elements(archive, parts["xl/workbook.xml"], "sheet"):
        sheet = _Sheet(styles, texts, memory)
        _scan(archive, parts[targets[listed["id"]]], sheet.start, sheet.text)
        sheets[listed["name"]] = sheet.shown
    return sheets


class _Sheet:
    def __init__(self, styles: dict[str, Shown | None], text_sizes: list[int], memory: Memory) -> None:
        self.shown: dict[tuple[int, int], Shown] = {}
        self._styles, self._text_sizes, self._memory = styles, text_sizes, memory
        self._row = self._column = -1
        self._height = self._width = 0
        self._cell: Attributes = {}
        self._inside = ""

    def start(self, tag: str, attributes: Attributes) -> None:
        self._inside = tag
        if tag == "row":
            self._row, self._column = int(attributes.get("r", self._row + 2)) - 1, -1
        elif tag == "c":
            self._cell, self._column = attributes, self._column + 1
            if "r" in attributes:
                self._row, self._column = _place(attributes["r"])
        elif tag in ("v", "is", "f"):
            # The library lays a sheet out in full, so one cell far away would take all the memory.
            if self._row >= self._height or self._column >= self._width:
                self._grow(max(self._height, self._row + 1), max(self._width, self._column + 1))
            self._memory.take_content("")
            if tag == "f" and self._cell.get("t") != "str":
                self.shown[self._row, self._column] = Shown.NO_VALUE

    def _grow(self, height: int, width: int) -> None:
        self._memory.take_rows(height - self._height, _COPIES * (height * width - self._height * self._width))
        self._height, self._width = height, width

    def text(self, text: str) -> None:
        if self._inside == "v" and text.strip():
            if self._cell.get("t") == "s":
                # Each cell gets copies of its own of a text that the file holds once.
                self._memory.take(_COPIES * self._text_sizes[int(text)])
            self.shown.pop((self._row, self._column), None)
            if look := Shown.NO_VALUE if self._cell.get("t") == "e" else self._styles.get(self._cell.get("s", "0")):
                self.shown[self._row, self._column] = look


def _place(address: str) -> tuple[int, int]:
    if not (found := _ADDRESS.fullmatch(address)):
        raise ValueError(f"{address[:20]!r} is not the address of a cell")
    column = 0
    for letter in found[1].upper():
        column = column * 26 + ord(letter) - ord("A") + 1
    return int(found[2]) - 1, column - 1


def _styles(archive: ZipFile, part: str) -> dict[str, Shown | None]:
    codes, formats, inside = dict(_BUILT_IN), [], ""

    def start(tag: str, attributes: Attributes) -> None:
        nonlocal inside
        if tag in ("numFmts", "cellStyleXfs", "cellXfs", "dxfs"):
            inside = tag
        elif (inside, tag) == ("numFmts", "numFmt"):
            codes[attributes["numFmtId"]] = attributes["formatCode"]
        elif (inside, tag) == ("cellXfs", "xf"):
            formats.append(attributes.get("numFmtId", "0"))

    _scan(archive, part, start)
    return {str(index): shown_by(codes.get(number, "")) for index, number in enumerate(formats)}


def _elements(archive: ZipFile, part: str, wanted: str) -> list[Attributes]:
    found: list[Attributes] = []

    def start(tag: str, attributes: Attributes) -> None:
        if tag == wanted:
            found.append(unprefixed(attributes))

    _scan(archive, part, start)
    return found


def _text_sizes(archive: ZipFile, part: str) -> list[int]:
    """The length of each text that cells share."""
    sizes: list[int] = []

    def text(piece: str) -> None:
        if sizes:
            sizes[-1] += len(piece)

    _scan(archive, part, lambda tag, _: sizes.append(0) if tag == "si" else None, text)
    return sizes


def _scan(
    archive: ZipFile, part: str, start: Callable[[str, Attributes], None], text: Callable[[str], None] | None = None
) -> None:
    with archive.open(part) as file:
        scan_xml(file, start, text)
