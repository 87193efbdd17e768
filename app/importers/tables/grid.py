"""What every table syntax is read into: rows of text, each with its place in the file."""

import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from operator import attrgetter

from app.domain.errors import Invalid, TooLarge
from app.importers.cells import is_missing, is_number, single_spaced
from app.importers.source import Source, check_unpacked
from app.importers.tables.labels import without_icons
from app.schemas.limits import in_force

# What each place of a table's full rectangle counts for.
_CELL_BYTES = 32
# About what a row takes in memory, each place in it, and each different cell with what is worked out from it.
_ROW_BYTES, _PLACE_BYTES, _CONTENT_BYTES = 240, 20, 240
# A parser keeps several objects for each piece of markup.
_MARKUP_BYTES = 1500
# Stands where markup began or ended, so that `85<small>3</small>` cannot close up into 853.
EDGE = "\ue000"
_BETWEEN_DIGITS = re.compile(f"(?<=[0-9]){EDGE}+(?=[0-9])")
_SCRIPT = re.compile(r"([_^])\{([^{}]*)\}")
_ONE_LETTER = re.compile(r"(?<![A-Za-z])[A-Z]$")
_IS_NUMBER = attrgetter("is_number")
_COLOURS = re.compile("\x1b\\[[0-9;]*m")


@dataclass(slots=True, eq=False)
class Content:
    """One cell. Equal cells of a large table share one of these, so it is never changed."""

    text: str = ""
    url: str | None = None
    footnote: str | None = None
    # The file holds it as a number, so its point is a decimal point whatever the cells around it use.
    exact: bool = False
    is_number: bool = field(init=False)
    _name: str | None = field(init=False, default=None)

    def __post_init__(self) -> None:
        self.is_number = is_number(self.text)

    @property
    def line(self) -> str:
        """The text on one line, and with `BERT_{base}^{†}` as `BERT_base†`."""
        return " ".join((_SCRIPT.sub(_unbraced, self.text) if "{" in self.text else self.text).split())

    @property
    def name(self) -> str:
        """The method, benchmark or metric that it names, without icons. Empty if it is missing."""
        if self._name is None:
            name = without_icons(self.line)
            # A baseline may be called "None".
            self._name = name if not is_missing(name) or name.casefold() == "none" else ""
        return self._name


def _unbraced(script: re.Match[str]) -> str:
    # `F_{1}` is F1.
    index = script[1] == "_" and _ONE_LETTER.search(script.string, max(script.start() - 2, 0), script.start())
    plain = not any(map(str.isalnum, script[2])) or (index and (script[2].isdecimal() or script[2] == "L"))
    return script[2] if plain else script[1] + script[2]


EMPTY = Content()


@dataclass(slots=True)
class Row:
    # Its line, or its row in a sheet.
    number: int
    # A cell that spans several places is repeated in each.
    cells: list[Content]
    # It starts in bold or italics, as the title of a section does.
    emphasised: bool = False

    def at(self, index: int) -> Content:
        return self.cells[index] if index < len(self.cells) else EMPTY

    @property
    def texts(self) -> list[str]:
        """Those of its cells that are not empty."""
        return [cell.text for cell in self.cells if cell.text]

    @property
    def extent(self) -> int:
        """How many cells it has, without the empty ones at its end."""
        extent = len(self.cells)
        while extent and not self.cells[extent - 1].text:
            extent -= 1
        return extent

    @property
    def has_numbers(self) -> bool:
        return any(map(_IS_NUMBER, self.cells))


@dataclass(frozen=True, slots=True)
class Grid:
    rows: Sequence[Row]
    # What a row's number counts, for messages.
    counted_in: str = "line"
    # The headings, sheet name or caption that it stands under, the nearest last.
    headings: Sequence[str] = ()
    # The paragraph just above it.
    lead: str = ""
    # The syntax says that the first row is the header.
    headed: bool = False
    # The syntax can make a cell span columns, so an empty header cell is not the rest of its neighbour.
    spans: bool = False
    # Each row stands by itself, as in a list: there are no sections, totals or names carried down.
    itemised: bool = False

    def where(self, row: Row) -> str:
        return f"{self.counted_in} {row.number}"


class Memory:
    """Counts what a file's tables take in memory as they are built, and refuses the file once past the limit."""

    def __init__(self, source: Source) -> None:
        self._source, self._held = source, 0

    def take(self, size: int) -> None:
        self._held += size
        self._source.check_memory(self._held)

    def expect_contents(self, count: int) -> None:
        """Refuses the file now if this many different cells would not fit."""
        self._source.check_memory(self._held + count * _CONTENT_BYTES)

    def take_rows(self, rows: int, places: int) -> None:
        """For rows with this many places between them, whether or not those are empty."""
        self.take(rows * _ROW_BYTES + places * _PLACE_BYTES)

    def take_markup(self, text: str, signs: str) -> None:
        """For parsing a text in which each of these signs may start a cell, a tag or a command."""
        self.take(sum(map(text.count, signs)) * _MARKUP_BYTES)

    def take_content(self, text: str) -> None:
        self.take(_CONTENT_BYTES + sys.getsizeof(text))


def check_size(height: int, width: int) -> None:
    """Refuses a table that a small file describes and that would fill the memory once it is laid out."""
    limits = in_force.get()
    check_unpacked(height * width * _CELL_BYTES)
    if width > limits.max_batch_items:
        raise TooLarge(f"A table has more columns than {limits.describe('max_batch_items')}.")


def check_tables(tables: int, skipped: int, places: int) -> None:
    """Refuses a file with too many tables, rows that belong to none, or places in all its tables together."""
    check_unpacked(places * _CELL_BYTES)
    limits = in_force.get()
    if max(tables, skipped) > limits.max_batch_items:
        raise TooLarge(f"The file has more tables, or rows outside them, than {limits.describe('max_batch_items')}.")


def without_edges(text: str) -> str:
    """The text of a cell once its markup is gone, with numbers that only markup parted still apart."""
    lines = _BETWEEN_DIGITS.sub(" | ", text).replace(EDGE, "").split("\n")
    return "\n".join(filter(None, map(single_spaced, lines)))


def uncoloured(text: str) -> str:
    """Text without the colour codes that come with a table saved from a terminal."""
    return _COLOURS.sub("", text)


def cut_short(where: str, sign: str) -> Invalid:
    return Invalid.at(where, message=f"The file seems to be cut short: {sign}", code="truncated")
