"""The `tabular` environments of a LaTeX file, each under its caption."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping
from dataclasses import replace

from app.domain.errors import Invalid
from app.importers.source import Source
from app.importers.tables.grid import EMPTY, Content, Grid, Memory, Row, cut_short
from app.importers.tables.latex_cells import CellReader, group_end
from app.importers.tables.spans import SpannedRow, lay_out
from app.schemas.imports.options import ImportOptions

# How many arguments in braces come before each environment's rows.
_TABULARS = {"tabular": 1, "tabular*": 2, "tabularx": 2, "tabulary": 2, "longtable": 1, "NiceTabular": 1, "tblr": 1}
_BEGIN = re.compile(rf"\\begin ?\{{({'|'.join(map(re.escape, _TABULARS))})\}}")
_FLOAT = re.compile(r"\\(?:begin|end) ?\{(?:(?:wrap|sub|sideways)?table\*?|minipage)\}")
_CAPTION = re.compile(r"\\caption(?:of\{table\})?\*?\s*(?:\[[^\[\]]*\])?\s*(?=\{)")
_COMMENT = re.compile(r"(\\.)|%[^\n]*")
_EMPHASIS = re.compile(r"\\(?:textbf|textit|textsc|emph|bf|it|underline|multicolumn)\b")
_BRACED = r"\{((?:[^{}]|\{[^{}]*\})*)\}"
_REPEAT = re.compile(rf"\*\{{([0-9]{{1,2}})\}}{_BRACED}")
_SPECIFIED = re.compile(rf"[@!](?=\{{(?P<between>(?:[^{{}}]|\{{\}})*)\}})|{_BRACED}|\[[^\[\]]*\]|(?P<column>[A-Za-z])")
_OPTION = re.compile(r"\s*(?:\[[^\[\]]*\]\s*)?")
_TOKEN = re.compile(
    r"(?P<row>(?:\\\\\*?|\\tabularnewline\b)(?:[ \t]*\[-?[0-9.]*[ a-z\\]+\])?)"
    r"|(?P<open>\\begin ?\{[^{}]*\}|\{)|(?P<close>\\end ?\{[^{}]*\}|\})|(?P<cell>&)|\\."
)
_RULES = re.compile(
    r"(?:\s|\\(?:(?:top|mid|bottom)rule|hline|hdashline|addlinespace|morecmidrules|end(?:first)?head|end(?:last)?foot)"
    r"\b(?:\[[0-9.]+[a-z/0-9. ]*\])?"
    r"|\\(?:cmidrule|cline|cdashline|hhline)(?:\[[^\[\]]*\])?(?:\([^()]*\))? ?\{[^{}]*\})*"
)


def recognises(source: Source) -> bool:
    return source.name.lower().endswith(".tex") or bool(_BEGIN.search(source.head_text))


def grids(source: Source, _: ImportOptions) -> Iterator[Grid]:
    memory = Memory(source)
    memory.take_markup(source.text, "&\\")
    return _Document(source.text, memory).grids()


class _Document:
    def __init__(self, text: str, memory: Memory) -> None:
        self._memory = memory
        self._text = text = _COMMENT.sub(lambda found: found[1] or "", text)
        self._line_ends = [found.start() for found in re.finditer("\n", text)]
        self._floats = [found.start() for found in _FLOAT.finditer(text)]
        self._captions = [found.end() for found in _CAPTION.finditer(text)]
        self._cells = CellReader(text)

    def _line(self, position: int) -> int:
        return bisect_left(self._line_ends, position) + 1

    def grids(self) -> Iterator[Grid]:
        position = 0
        while begin := _BEGIN.search(self._text, position):
            position = begin.end()
            for _ in range(_TABULARS[begin[1]]):
                start = _after(_OPTION, self._text, position)
                position = group_end(self._text, start) or len(self._text)
            joints = _joints(self._text[start + 1 : position - 1]) if position < len(self._text) else {}
            rows, position = self._rows(begin, position)
            laid = [_joined(row, joints) for row in lay_out(rows, self._memory, placeholders=True)]
            yield Grid(laid, headings=self._caption(begin.start()), spans=True)

    def _rows(self, begin: re.Match[str], start: int) -> tuple[list[SpannedRow], int]:
        text, depth = self._text, 0
        rows: list[SpannedRow] = []
        cells: list[str] = []
        first = start = _after(_RULES, text, start)
        for token in _TOKEN.finditer(text, start):
            kind = token.lastgroup
            depth += (kind == "open") - (kind == "close")
            if token.start() < start or depth > 0 or (depth == 0 and kind not in ("cell", "row")):
                continue
            if depth < 0 and token.group().replace(" ", "") != f"\\end{{{begin[1]}}}":
                message = f"Not valid LaTeX: this {token.group()} closes nothing in the table"
                raise Invalid.at(f"line {self._line(token.start())}", message=message, code="invalid_latex")
            cells.append(text[start : token.start()])
            start = token.end()
            if kind != "cell":
                spans = [self._cells.read(cell) for cell in cells]
                rows.append(SpannedRow(self._line(first), spans, bool(_EMPHASIS.search(cells[0]))))
                first = start = _after(_RULES, text, start)
                cells = []
            if depth < 0:
                return rows, token.end()
        raise cut_short(f"line {self._line(begin.start())}", f"this {begin[1]}, or a brace in it, is never closed")

    def _caption(self, position: int) -> list[str]:
        """The first sentence of the nearest caption in the same float."""
        index = bisect_right(self._floats, position)
        low = self._floats[index - 1] if index else 0
        high = self._floats[index] if index < len(self._floats) else len(self._text)
        nearest = bisect_left(self._captions, position)
        for start in self._captions[max(nearest - 1, 0) : nearest + 1]:
            if low < start < high and (end := group_end(self._text, start)):
                caption = self._cells.read(self._text[start:end]).content.line
                return [re.split(r"(?<=[a-z0-9)]{2})\. (?=[A-Z])", caption)[0].removesuffix(".")] if caption else []
        return []


def _joints(specification: str) -> dict[int, str]:
    """The columns that `r@{.}l` or `r@{$\\pm$}l` prints as one number with the column before, each with its sign."""
    written = _REPEAT.sub(lambda found: found[2] * int(found[1]), specification)
    joints, count = {}, 0
    for part in _SPECIFIED.finditer(written):
        if part["column"]:
            count += 1
        elif count and (between := part["between"]) and (between == "." or "\\pm" in between):
            joints[count] = "." if between == "." else " ± "
    return joints


def _joined(row: Row, joints: Mapping[int, str]) -> Row:
    cells = list(row.cells)
    for index in sorted(joints, reverse=True):
        if index < len(cells) and cells[index].text and cells[index] is not cells[index - 1]:
            cells[index - 1 : index + 1] = Content(cells[index - 1].text + joints[index] + cells[index].text), EMPTY
    return replace(row, cells=cells)


def _after(pattern: re.Pattern[str], text: str, position: int) -> int:
    found = pattern.match(text, position)
    return found.end() if found else position
