"""The tables of a Markdown page, written with bars or in HTML, each under its headings."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from markdown_it import MarkdownIt
from markdown_it.rules_block.table import escapedSplit
from markdown_it.token import Token

from app.importers.source import Source
from app.importers.tables import html
from app.importers.tables.grid import EDGE, EMPTY, Content, Grid, Memory, Row, cut_short, uncoloured, without_edges
from app.importers.tables.latex_cells import CellReader
from app.schemas.imports.options import ImportOptions

_RULE = re.compile(r"^(?=[^\n]*\|)(?=[^\n]*-)[-|: \t>]+\r?$", re.MULTILINE)
_HTML_TABLE = re.compile(
    r"^[ \t]*(?:<(?:div|center|p|details)\b[^<>\n]*>[ \t]*)*<table\b", re.MULTILINE | re.IGNORECASE
)
_FRONT_MATTER = re.compile(r"---\n[\w-]+:.*?\n---\n", re.DOTALL)
_FOOTNOTE = re.compile(r"^\[\^([\w-]{1,40})\]:(.*)$", re.MULTILINE)
_FOOTNOTE_MARK = re.compile(r" ?\[\^([\w-]{1,40})\]")
_PLAIN = re.compile(r"[A-Za-z0-9 .,%+()/:-]*")
_MATHS = re.compile(r"\$(?:[0-9.]+|[^$\\^_]*[\\^_][^$]*)\$")
_LATEX = CellReader("")
_LONGEST_MARKUP = 5000

# Cells are parsed one by one. Nothing is rendered, so HTML is only ever read for its text.
_BLOCKS = MarkdownIt("commonmark").enable("table").disable("inline")
_INLINE = MarkdownIt("commonmark").enable("strikethrough")


def recognises(source: Source) -> bool:
    named = source.name.lower().endswith((".md", ".markdown"))
    return named or bool(_RULE.search(source.head_text) or _HTML_TABLE.search(source.head_text))


def grids(source: Source, _: ImportOptions) -> Iterator[Grid]:
    text, memory = uncoloured(source.text), Memory(source)
    memory.take_markup(text, "\n|<")
    if front := _FRONT_MATTER.match(text):
        text = "\n" * front.group().count("\n") + text[front.end() :]
    footnotes = {name: note.strip() for name, note in _FOOTNOTE.findall(text)}
    yield from _Page(_FOOTNOTE.sub("", text), footnotes, memory).grids()


class _Page:
    def __init__(self, text: str, footnotes: Mapping[str, str], memory: Memory) -> None:
        self._memory = memory
        self._lines = text.split("\n")
        self._footnotes = footnotes
        self._references: dict[str, object] = {}
        self._tokens = _BLOCKS.parse(text, self._references)
        self._headings: dict[str, str] = {}
        self._lead = ""

    def grids(self) -> Iterator[Grid]:
        done = 0
        for index, token in enumerate(self._tokens):
            if not token.map or token.map[0] < done:
                continue
            start, end = token.map
            if token.type == "heading_open":
                title = self._content(self._tokens[index + 1].content).line
                self._headings = {tag: text for tag, text in self._headings.items() if tag < token.tag}
                self._headings[token.tag], self._lead = title, ""
            elif token.type == "table_open":
                done = self._resumed(end)
                yield self._bars(start, done)
            elif token.type == "html_block" and "<table" in token.content.lower():
                found, done = html.grids(self._lines, start, self._memory)
                yield from (replace(grid, headings=[*self._under(), *grid.headings]) for grid in found)
            elif token.type in ("fence", "code_block", "paragraph_open", "html_block"):
                yield from self._unparsed(token, start, end)

    def _under(self) -> list[str]:
        return [text for text in self._headings.values() if text]

    def _unparsed(self, token: Token, start: int, end: int) -> Iterator[Grid]:
        """Console output pasted as code, and tables whose rule has too few or too many cells, are tables too."""
        if token.content.startswith("<!--"):
            return
        rules = [n for n in range(start + 1, end) if _RULE.match(self._lines[n]) and _is_row(self._lines[n - 1])]
        stop = start
        for rule in rules:
            if rule > stop:
                self._lead = " ".join(self._lines[stop : rule - 1]).strip() or self._lead
                stop = next((n for n in range(rule + 1, end) if not _is_row(self._lines[n])), end)
                yield self._bars(rule - 1, stop)
        if not rules:
            self._lead = " ".join(self._lines[start:end])

    def _resumed(self, end: int) -> int:
        """The end of a table that goes on after blank lines or comments, where Markdown itself would stop."""
        for index in range(end, len(self._lines)):
            line = self._lines[index].strip()
            heads = index + 1 < len(self._lines) and _RULE.match(self._lines[index + 1])
            if line.startswith("|") and not heads:
                end = index + 1
            elif line and not (line.startswith("<!--") and line.endswith("-->")):
                break
        return end

    def _bars(self, start: int, end: int) -> Grid:
        # markdown-it drops the cells that a row has too many, so rows are split again to see them.
        rows = [self._row(n) for n in range(start, end) if n != start + 1 and not _is_blank(self._lines[n])]
        unended = end == len(self._lines) and len(rows) > 1 and _is_row(self._lines[-1])
        closed = [self._lines[row.number - 1].rstrip().endswith("|") for row in rows]
        if unended and all(closed[:-1]) and (len(rows[-1].cells) < len(rows[0].cells) or not closed[-1]):
            raise cut_short(f"line {end}", "its last row is not finished. If it is, end it with a line break")
        return Grid(rows, headings=self._under(), lead=self._lead, headed=True)

    def _row(self, index: int) -> Row:
        line = self._lines[index].strip()
        cells = escapedSplit(line.lstrip("> ") if line.lstrip("> ").startswith("|") else line)
        cells = cells[(not cells[0]) : len(cells) - (not cells[-1])]
        first = next((cell.strip() for cell in cells if cell.strip()), "")
        emphasised = first.startswith(("*", "_", "<b>", "<i>", "<strong>", "<em>"))
        return Row(index + 1, [self._content(cell.strip()) for cell in cells], emphasised)

    def _content(self, markup: str) -> Content:
        if _PLAIN.fullmatch(markup) or len(markup) > _LONGEST_MARKUP:
            return Content(markup) if markup else EMPTY
        notes = [self._footnotes.get(name) or f"[^{name}]" for name in _FOOTNOTE_MARK.findall(markup)]
        tokens = _INLINE.parseInline(_FOOTNOTE_MARK.sub("", markup), self._references)[0].children or []
        cell = html.content_of(_as_html(tokens))
        # Mathematics that is left after Markdown's own markup is LaTeX.
        text = without_edges(_MATHS.sub(lambda found: EDGE + _LATEX.read(found.group()).content.text + EDGE, cell.text))
        return replace(cell, text=text, footnote="\n".join(notes) or None)


def _is_row(line: str) -> bool:
    return "|" in line


def _is_blank(line: str) -> bool:
    return not line.strip() or line.lstrip().startswith("<!--")


def _as_html(tokens: Sequence[Token]) -> str:
    return str(_INLINE.renderer.render(tokens, _INLINE.options, {}))
