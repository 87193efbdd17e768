"""A table as text: its headings, rounded figures and marks. Every format prints these, so all show the same."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context, Decimal
from string import ascii_lowercase

from app.domain.figures import decimals, exact
from app.domain.names import spell
from app.domain.phrases import and_list
from app.domain.terms import Direction, Unit
from app.domain.vocabulary import canonical_key
from app.exporters.suites.table_export import TableExport
from app.schemas.suites.table import TableCell, TableColumn, TableRow, TableStyle

GAP, SEPARATED, MEDIAN, DERIVED = "–", "*", "†", "‡"
RECORD, NO_SOURCE = "W/L/T", "no recorded source"
SHADES = 5
_ARROWS = {Direction.HIGHER: "↑", Direction.LOWER: "↓"}
# From this many columns on, a start that all their titles share is said once.
_MANY_COLUMNS = 6
_ROUNDING = Context(prec=40, rounding=ROUND_HALF_UP)


@dataclass(frozen=True, slots=True)
class NumberFormat:
    places: int
    factor: int = 1
    # Whether figures lose digits by default, as those that a program worked out do.
    cuts: bool = False

    def __call__(self, value: float) -> str:
        number = exact(value) * self.factor
        if abs(number) >= 10**15:
            return f"{number:.3e}"
        rounded = _ROUNDING.quantize(number, Decimal(1).scaleb(-self.places))
        return f"{rounded or abs(rounded):f}"

    def signed(self, value: float) -> str:
        """The sign is that of the value, even where it rounds to zero."""
        return f"{'+' if value > 0 else '-' if value else ''}{self(abs(value))}"


@dataclass(frozen=True, slots=True)
class Heading:
    """Of a column, or of the average, which has no `column`."""

    title: str
    metric: str
    arrow: str
    shots: str
    number: NumberFormat
    column: TableColumn | None = None
    # The mark of the source of all its figures, where that is not the table's main one.
    mark: str = ""

    @property
    def metric_and_arrow(self) -> str:
        return f"{self.metric} {self.arrow}".strip()

    @property
    def marked_title(self) -> str:
        return self.title + _after(self.mark)

    def __str__(self) -> str:
        details = ", ".join(part for part in (self.metric_and_arrow, self.shots) if part)
        return (f"{self.title} ({details})" if self.metric else f"{self.title} {details}").strip() + _after(self.mark)


@dataclass(frozen=True, slots=True)
class Figure:
    text: str
    best: bool
    # From 0, unshaded, to `SHADES` for the best of its column.
    shade: int
    delta: str = ""
    separated: bool = False
    marks: str = ""
    cell: TableCell | None = None

    @property
    def aside(self) -> str:
        """What follows the figure in plain text."""
        return _after(self.marks) + (f" ({self.delta}{SEPARATED * self.separated})" if self.delta else "")


@dataclass(frozen=True, slots=True)
class Line:
    row: TableRow
    # One for each heading.
    figures: list[Figure | None]

    @property
    def record(self) -> str:
        row = self.row
        return "baseline" if row.is_baseline else "" if row.wins is None else f"{row.wins}/{row.losses}/{row.ties}"


@dataclass(frozen=True, slots=True)
class Source:
    mark: str
    name: str
    # Set where the source is that paper.
    paper_id: str | None


@dataclass(frozen=True, slots=True)
class TableText:
    title: str
    headings: list[Heading]
    lines: list[Line]
    # The main one first, which has no mark.
    sources: list[Source]
    # What was taken off the start of every column's title.
    stem: str
    has_baseline: bool


def text_of(export: TableExport) -> TableText:
    table, style = export.table, export.style
    by_column = [[row.cells[index] for row in table.rows] for index in range(len(table.columns))]
    sources = _sources(export)
    stem = _stem([column.title for column in table.columns])
    headings, figures = [], []
    numbers = _number_formats(table.columns, [[cell.value for cell in cells if cell] for cells in by_column], style)
    for column, cells, number in zip(table.columns, by_column, numbers, strict=True):
        marks = {sources[cell.source].mark for cell in cells if cell}
        shared = len(marks) == 1
        headings.append(_heading(column, stem, number, marks.pop() if shared else "", table.columns))
        last = max((cell.rank or 0 for cell in cells if cell), default=0)
        figures.append(
            [_figure(c, number, last, "" if shared else sources[c.source].mark) if c else None for c in cells]
        )
    if averaging := table.averaging:
        number = _number_format([row.average for row in table.rows if row.average is not None], averaging.unit, style)
        alike = [h.number.places for h in headings if h.column and h.column.weight and h.number.factor == number.factor]
        number = NumberFormat(max([number.places, *alike[:1]]), number.factor)
        name = "Weighted average" if averaging.weighted else "Average"
        headings.append(Heading(name, "", _ARROWS.get(averaging.direction, ""), "", number))
        last = max((row.average_rank or 0 for row in table.rows), default=0)
        figures.append([_average(row, number, last) for row in table.rows])
    lines = [Line(row, [column[index] for column in figures]) for index, row in enumerate(table.rows)]
    title = export.title or default_title(table.columns)
    return TableText(title, headings, lines, list(sources.values()), stem, table.baseline_label is not None)


def default_title(columns: Sequence[TableColumn]) -> str:
    titles = list(dict.fromkeys(column.title for column in columns))
    if len(titles) >= _MANY_COLUMNS:
        return " ".join(filter(None, ["Results on", str(len(titles)), _stem(titles).strip(" _-:/"), "benchmarks"]))
    return f"Results on {and_list(titles)}" if titles else "No results"


def is_shots(key: str) -> bool:
    return canonical_key(key) == "shots"


def _after(marks: str) -> str:
    return f" [{marks}]" if marks else ""


def _stem(titles: Sequence[str]) -> str:
    """The whole words that many titles all start with."""
    if len(set(titles)) < _MANY_COLUMNS:
        return ""
    starts = [titles[0][: found.end()] for found in re.finditer("[ _:/-]", titles[0])]
    stem = next((start for start in reversed(starts) if all(title.startswith(start) for title in titles)), "")
    # What is left of "Task 1" and "Task 2" would name nothing.
    return stem if all(title.removeprefix(stem)[:1].isalpha() for title in titles) else ""


def _number_format(values: Sequence[float], unit: Unit | None, style: TableStyle) -> NumberFormat:
    factor = 100 if style.percent and unit is Unit.FRACTION else 1
    if style.decimals is not None:
        return NumberFormat(style.decimals, factor)
    largest = exact(max(map(abs, values), default=0.0)) * factor
    # Small figures, such as prices, keep three digits.
    most = 2 if largest > 1 or factor > 1 else min(max(4, 2 - largest.adjusted()), 12)
    reported = max(map(decimals, values), default=0) - (2 if factor > 1 else 0)
    return NumberFormat(max(0, min(reported, most)), factor, reported > most)


def _number_formats(
    columns: Sequence[TableColumn], values: Sequence[Sequence[float]], style: TableStyle
) -> list[NumberFormat]:
    """Among columns of one metric that are cut to 4 decimals, 0.811 is printed as 0.8110."""
    own = [_number_format(held, column.unit, style) for column, held in zip(columns, values, strict=True)]
    cut: dict[object, int] = {}
    for column, number in sorted(zip(columns, own, strict=True), key=lambda pair: pair[1].places):
        if number.cuts:
            cut.setdefault((column.metric, column.unit), number.places)
    return [
        NumberFormat(max(number.places, cut.get((column.metric, column.unit), 0)), number.factor)
        for column, number in zip(columns, own, strict=True)
    ]


def _heading(column: TableColumn, stem: str, number: NumberFormat, mark: str, all: Sequence[TableColumn]) -> Heading:
    shots = next((spell(value) for key, value in column.conditions.items() if is_shots(key)), "")
    details = [shots + "-shot" * shots.isdecimal()] if shots else []
    # Two groups of one board differ in something, which their headings must show.
    twins = [other for other in all if (other.benchmark, other.metric) == (column.benchmark, column.metric)]
    for key in dict.fromkeys(key for twin in twins for key in twin.conditions if not is_shots(key)):
        if len({spell(twin.conditions.get(key)) for twin in twins}) > 1:
            details.append(f"{key}: {spell(column.conditions.get(key)) or 'not recorded'}")
    percent = (column.unit is Unit.PERCENT or number.factor > 1) and "%" not in column.metric
    metric, arrow = column.metric + " %" * percent, _ARROWS.get(column.direction, "")
    return Heading(column.title.removeprefix(stem), metric, arrow, ", ".join(details), number, column, mark)


def _shade(rank: int | None, last: int) -> int:
    return 0 if not rank or last < 2 else SHADES if rank == 1 else round((SHADES - 1) * (last - rank) / (last - 1))


def _figure(cell: TableCell, number: NumberFormat, last: int, source: str) -> Figure:
    marks = source + MEDIAN * (len(cell.result_ids) > 1) + DERIVED * cell.derived
    delta = "" if cell.delta is None else number.signed(cell.delta)
    return Figure(number(cell.value), cell.rank == 1, _shade(cell.rank, last), delta, bool(cell.separated), marks, cell)


def _average(row: TableRow, number: NumberFormat, last: int) -> Figure | None:
    if row.average is None:
        return None
    delta = "" if row.average_delta is None else number.signed(row.average_delta)
    return Figure(number(row.average), row.average_rank == 1, _shade(row.average_rank, last), delta)


def _sources(export: TableExport) -> dict[str | None, Source]:
    """By the name that cells give them, the most used first."""
    counts = Counter(cell.source for row in export.table.rows for cell in row.cells if cell)
    sources = {}
    for index, (name, _) in enumerate(counts.most_common()):
        paper = export.papers.get(name or "")
        shown = (paper.title or f"paper {paper.id}") if paper else name or NO_SOURCE
        sources[name] = Source(_letters(index), shown, paper.id if paper else None)
    return sources


def _letters(number: int) -> str:
    """Nothing for 0, then a to z, aa and so on."""
    return _letters((number - 1) // 26) + ascii_lowercase[(number - 1) % 26] if number else ""
