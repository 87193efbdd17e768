"""CSV and TSV, with commas, semicolons, tabs or bars between the cells."""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from operator import getitem

from app.domain.errors import Invalid
from app.importers.cells import is_number
from app.importers.source import Source
from app.importers.tables.grid import EMPTY, Content, Grid, Memory, Row, check_size, cut_short, uncoloured
from app.importers.tables.headers import known_header, names_rows
from app.schemas.imports.options import ImportOptions

# On a tie the first wins: a comma is the likeliest to stand inside a cell.
_DELIMITERS = "\t;,|"
_DECLARED = re.compile(r'"?sep=([^\w"\n])"?[,;\t]*\r?\n', re.IGNORECASE)
# JSON under a comment or in a code fence has commas too.
WRAPPED_JSON = re.compile(r'(?:(?:```|//|/\*|#)[^\n]*\n\s*)+[\[{]\s*[\[{"]')
_SAMPLED_ROWS = 60
# What spreadsheets write to keep a cell as text.
_AS_TEXT = re.compile(r'="(.*)"|\'([-+=@0-9].*)', re.DOTALL)
# Spreadsheets pad rows with empty cells and a quoted cell may hold delimiters, so early checks of width allow more.
_SLACK = 4
_LONG_LINE = 1 << 16
_REMARK = re.compile(r"[#*†]|.*(?:: |\.$)")


def is_csv(source: Source) -> bool:
    if source.name.lower().removesuffix(".gz").endswith((".csv", ".tsv")):
        return True
    # These do not decode as UTF-8, and reading them says so.
    if source.head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) and "\0" in source.head_text:
        return True
    if "\0" in source.head_text or WRAPPED_JSON.match(source.head_text):
        return False
    rows = [row for row in _sample(source.head_text, _delimiter(source.head_text)) if any(row)]
    split = [row for row in rows if len(row) > 1]
    alike = max(Counter(map(len, split)).values(), default=0)
    headed = any(sum(bool(known_header(cell)) for cell in row) for row in split[:10])
    lone_header = len(rows) == 1 and any(map(names_rows, rows[0]))
    return _recognised(split) > 0 and (
        lone_header or 2 * alike > len(rows) > 1 or (headed and 2 * len(split) > len(rows))
    )


def is_tsv(source: Source) -> bool:
    return is_csv(source) and _delimiter(source.head_text) == "\t"


def grids(source: Source, options: ImportOptions) -> Iterator[Grid]:
    delimiter = options.delimiter or _delimiter(source.head_text)
    memory = Memory(source)
    ends_whole = _survey(source, delimiter, memory)
    reader = csv.reader(_lines(source, delimiter), delimiter=delimiter, skipinitialspace=True, strict=True)
    columns: list[_Contents] = []
    rows, line = [], 1
    try:
        for cells in reader:
            if len(cells) > len(columns):
                check_size(1, len(cells) // _SLACK)
                columns += [_Contents(memory) for _ in range(len(cells) - len(columns))]
            rows.append(Row(line, list(map(getitem, columns, cells))))
            line = reader.line_num + 1
    except csv.Error as error:
        if "end of data" in str(error):
            raise cut_short(f"line {line}", "a quote that opens here is never closed") from None
        message = f"Not valid CSV: {error}. A quote inside a quoted cell is written twice"
        raise Invalid.at(f"line {line}", message=message, code="invalid_csv") from None
    columns.clear()
    if not ends_whole:
        _check_ending(rows)
    yield Grid(rows)


def _survey(source: Source, delimiter: str, memory: Memory) -> bool:
    """Refuses a file that is no text or is too large, before any row is built. Says if it ends in a line break."""
    piece, different = "", set[int]()
    for piece in source.pieces():
        if "\0" in piece:
            message = "The file holds NUL characters, so it is not text in this encoding. Name its own with --encoding"
            raise Invalid.at(message=message, code="bad_encoding")
        memory.take_rows(piece.count("\n"), piece.count(delimiter))
        # The limit for a local file grows with it.
        if not source.streamed:
            different.update(map(hash, piece.replace("\n", delimiter).split(delimiter)))
            memory.expect_contents(len(different))
    return uncoloured(piece).endswith("\n")


def _lines(source: Source, delimiter: str) -> Iterator[str]:
    # Padding after a closing quote is harmless, and the strict reader would refuse it.
    padding = re.compile(rf'(?<=[^"]") +(?={re.escape(delimiter)}|$)')
    for number, line in enumerate(source.lines()):
        if number == 0 and _DECLARED.match(line):
            line = "\n"
        if len(line) > _LONG_LINE:
            check_size(1, line.count(delimiter) // _SLACK**2)
        if "\x1b" in line:
            line = uncoloured(line)
        yield padding.sub("", line) if '" ' in line and delimiter != " " else line


class _Contents(dict[str, Content]):
    """The cells of one column by their text. Equal cells share one `Content`, and so are worked out only once."""

    def __init__(self, memory: Memory) -> None:
        self._memory = memory

    def __missing__(self, cell: str) -> Content:
        self._memory.take_content(cell)
        text = cell.strip().strip("\ufeff\u200b")
        if text[:1] in ("=", "'") and (found := _AS_TEXT.fullmatch(text)):
            text = found[1] or found[2] or ""
        content = self[cell] = Content(text) if text else EMPTY
        return content


def _check_ending(rows: list[Row]) -> None:
    """A last line without an end, and shorter than the even rows above it, is what a broken download leaves."""
    widths = {len(row.cells) for row in rows[-6:-1]}
    if len(widths) != 1 or not (last := rows[-1]).texts or len(last.cells) >= (width := widths.pop()):
        return
    if len(last.cells) > 1 or not _REMARK.match(last.texts[0]):
        sign = f"its last line has {len(last.cells)} of {width} cells. If it is whole, end it with a line break"
        raise cut_short(f"line {last.number}", sign)


def _sample(head: str, delimiter: str) -> list[list[str]]:
    rows: list[list[str]] = []
    with suppress(csv.Error):
        reader = csv.reader(io.StringIO(head, newline=None), delimiter=delimiter, skipinitialspace=True)
        rows.extend(islice(reader, _SAMPLED_ROWS))
    return rows


def _recognised(rows: list[list[str]]) -> int:
    """How much makes sense. A known header counts for more than a number, which a wrong split makes too."""
    cells = (cell.strip() for row in rows if len(row) > 1 for cell in row)
    return sum(1 if is_number(cell) else 3 if len(cell) < 40 and _is_header(cell) else 0 for cell in cells)


def _is_header(cell: str) -> bool:
    return not any(mark in cell for mark in _DELIMITERS) and known_header(cell) is not None


# Recognising a file and reading it both ask.
@lru_cache(maxsize=1)
def _delimiter(head: str) -> str:
    if declared := _DECLARED.match(head):
        return declared[1]
    samples = {mark: _sample(head, mark) for mark in _DELIMITERS}
    return max(samples, key=lambda mark: (_recognised(samples[mark]), any(len(row) > 1 for row in samples[mark])))
