"""What all spreadsheet formats share: each cell as the sheet shows it, a percentage as 76.5% and a date as a date."""

import datetime
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from decimal import Decimal
from enum import Enum
from functools import partial
from typing import IO
from xml.parsers import expat

from app.domain.errors import Invalid
from app.importers.tables.grid import EMPTY, Content, Grid, Memory, Row
from app.schemas.imports.reports import Skipped

Attributes = dict[str, str]
# The first and the last place of a merged cell, each by row and column from 0.
Merged = tuple[tuple[int, int], tuple[int, int]]

_LITERALS = re.compile(r'"[^"]*"|\\.|\[[^\[\]]*\]|[_*].')
# A sheet keeps this many digits; any beyond are the noise of binary fractions.
_DIGITS = 15
# A tag costs time rather than memory. Counting it as bytes bounds both by one limit.
_TAG_BYTES = 48


class Shown(Enum):
    # 0.765 is shown as 76.5%.
    PERCENT = "percent"
    # 76.5 is shown as 76.5%.
    PERCENT_SIGN = "percent sign"
    MONTH = "month"
    NO_VALUE = "(an error, or a formula that was never calculated)"


def shown_by(code: str) -> Shown | None:
    """How one of Excel's number formats, such as `0.0%`, changes what a cell says."""
    active = _LITERALS.sub("", code).lower()
    if "%" in code:
        return Shown.PERCENT if "%" in active else Shown.PERCENT_SIGN
    return Shown.MONTH if "y" in active and "d" not in active else None


def content_of(value: object, shown: Shown | None = None) -> Content:
    if shown is Shown.NO_VALUE:
        return Content(shown.value)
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


def sheet_grid(name: str, cells: list[list[Content]], merged: Iterable[Merged], memory: Memory) -> Grid:
    """A sheet's rows, with each merged cell repeated in every place that it covers."""
    spans, width = False, max(map(len, cells), default=0)
    for (top, left), (bottom, right) in merged:
        spans, end = True, min(right + 1, width)
        if top < len(cells) and left < len(cells[top]):
            for row in cells[top : bottom + 1]:
                memory.take_rows(0, 1 + max(end - left, end - len(row), 0))
                row += [EMPTY] * (end - len(row))
                row[left:end] = [cells[top][left]] * (end - left)
    rows = [Row(number, row) for number, row in enumerate(cells, start=1)]
    return Grid(rows, f"sheet '{name}', row", headings=[name], spans=spans)


def hidden_sheet(name: str) -> Skipped:
    return Skipped(where=f"sheet '{name}'", reason="The sheet is hidden.")


@contextmanager
def reporting_damage(*errors: type[BaseException]) -> Iterator[None]:
    """Refuses the file on any of these errors, or on those that a malformed part raises in any reader."""
    errors += (expat.ExpatError, LookupError, ValueError, OverflowError)
    try:
        yield
    except errors as error:
        raise Invalid.at(message=f"The workbook is damaged or cut short: {error}", code="bad_archive") from None


def count_tags(file: IO[bytes], memory: Memory) -> None:
    """Refuses a part with too much XML, much sooner than parsing it would."""
    for piece in iter(partial(file.read, 1 << 20), b""):
        memory.take(len(piece) + piece.count(b"<") * _TAG_BYTES)


def scan_xml(
    file: IO[bytes],
    start: Callable[[str, Attributes], None],
    text: Callable[[str], None] | None = None,
    end: Callable[[str], None] | None = None,
) -> None:
    """Passes a part's tags, without their prefixes, and its text to these functions."""

    def refuse(*_: object) -> None:
        raise ValueError("one of its parts declares entities")

    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler = lambda tag, attributes: start(tag.rpartition(":")[2], attributes)
    parser.EndElementHandler = (lambda tag: end(tag.rpartition(":")[2])) if end else None
    parser.CharacterDataHandler = text
    parser.EntityDeclHandler = refuse
    parser.ParseFile(file)


def unprefixed(attributes: Attributes) -> Attributes:
    return {name.rpartition(":")[2]: value for name, value in attributes.items()}
