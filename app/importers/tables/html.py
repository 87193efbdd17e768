"""Tables and cells written in HTML, as Markdown pages hold them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from html.parser import HTMLParser

from app.domain.errors import Invalid
from app.importers.tables.grid import EDGE, Content, Grid, Memory, cut_short, without_edges
from app.importers.tables.spans import Span, SpannedRow, lay_out

# A struck-out number is not a result, and a raised one is not another digit.
_OPENING = {"br": "\n", "p": "\n", "div": "\n", "sup": "^{", "sub": "_{", "s": "~~", "del": "~~", "strike": "~~"}
_CLOSING = {"s": "~~", "del": "~~", "strike": "~~"}
# The parser reads an unfinished tag again with each line.
_LONGEST_TAG = 20_000
_EMPHASIS = ("b", "strong", "i", "em")


@dataclass(slots=True)
class _Cell:
    columns: int = 1
    rows: int = 1
    parts: list[str] = field(default_factory=list)
    url: str | None = None
    emphasised: bool = False
    # How many superscripts and subscripts are open. Pages often leave them so.
    scripts: int = 0

    def open(self, tag: str, attributes: dict[str, str | None]) -> None:
        if tag == "a" and (url := attributes.get("href") or "").startswith(("http://", "https://")):
            self.url = self.url or url
        self.emphasised |= tag in _EMPHASIS
        # With nothing before it on its line, a superscript is only small print.
        small = tag in ("sup", "sub") and not self._line_has_text
        self.parts.append(EDGE if small else _OPENING.get(tag, EDGE))
        self.scripts += tag in ("sup", "sub") and not small

    @property
    def _line_has_text(self) -> bool:
        written = (part for part in reversed(self.parts) if part.strip(f" {EDGE}"))
        return next(written, "\n") != "\n"

    def close(self, tag: str) -> None:
        script = tag in ("sup", "sub") and self.scripts > 0
        self.scripts -= script
        self.parts.append("}" if script else _CLOSING.get(tag, EDGE))

    @property
    def content(self) -> Content:
        return Content(without_edges("".join(self.parts) + "}" * self.scripts), self.url)


class _Parser(HTMLParser):
    def __init__(self, first_line: int = 0) -> None:
        super().__init__()
        self.first_line = first_line
        # Each table's caption and rows.
        self.tables: list[tuple[str, list[SpannedRow]]] = []
        self.depth = 0
        self.cell: _Cell | None = None
        self._rows: list[tuple[int, list[_Cell]]] = []
        self._caption = _Cell()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = dict(attrs)
        self.depth += tag == "table"
        if self.depth != 1 or tag not in ("tr", "td", "th", "caption"):
            if self.cell:
                self.cell.open("br" if tag in ("td", "th") else tag, attributes)
        elif tag == "caption":
            self.cell = self._caption
        else:
            if tag == "tr" or not self._rows:
                self._rows.append((self.first_line + self.getpos()[0], []))
            self.cell = None if tag == "tr" else _Cell(_span(attributes, "colspan"), _span(attributes, "rowspan"))
            self._rows[-1][1].extend([self.cell] if self.cell else [])

    def handle_endtag(self, tag: str) -> None:
        if self.depth == 1 and tag in ("td", "th", "caption", "table"):
            self.cell = None
        elif self.cell:
            self.cell.close(tag)
        if tag == "table" and self.depth:
            self.depth -= 1
            if not self.depth:
                self._finish()

    def handle_data(self, data: str) -> None:
        if self.cell:
            self.cell.parts.append(data.replace("\n", " "))

    def _finish(self) -> None:
        rows = [
            SpannedRow(line, [Span(c.content, c.columns, c.rows) for c in cells], any(c.emphasised for c in cells[:1]))
            for line, cells in self._rows
        ]
        self.tables.append((self._caption.content.line, rows))
        self._rows, self._caption = [], _Cell()

    def take(self, markup: str) -> None:
        try:
            self.feed(markup)
        except (AssertionError, ValueError) as error:
            raise Invalid.at(message=f"Not valid HTML: {error}", code="invalid_html") from None


def _span(attributes: dict[str, str | None], name: str) -> int:
    found = re.match(r"\s*([0-9]{1,9})", attributes.get(name) or "")
    return max(int(found[1]), 1) if found else 1


def grids(lines: Sequence[str], start: int, memory: Memory) -> tuple[list[Grid], int]:
    """The tables that begin in the block at this line, and the line after them. Blank lines do not end a table."""
    parser, end = _Parser(start), start
    while end < len(lines) and (parser.depth or lines[end].strip()):
        parser.take(lines[end] + "\n")
        end += 1
        if len(parser.rawdata) > _LONGEST_TAG:
            raise cut_short(f"line {start + parser.getpos()[0]}", "a tag or comment that opens here is never closed")
    if parser.depth:
        raise cut_short(f"line {start + 1}", "a <table> that opens here is never closed")
    return [
        Grid(lay_out(rows, memory, placeholders=False), headings=[caption] if caption else [], spans=True)
        for caption, rows in parser.tables
    ], end


def content_of(markup: str) -> Content:
    """The text and the first link of one cell."""
    parser = _Parser()
    cell = parser.cell = _Cell()
    parser.take(markup)
    parser.close()
    return cell.content
