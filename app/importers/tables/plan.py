"""How a table's columns are read together: which of them name the method and the benchmark, and which are settings."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from app.domain.directions import known_direction
from app.domain.errors import Invalid
from app.domain.names import fold
from app.domain.terms import Direction, Role
from app.importers.tables import headers
from app.importers.tables.columns import CHOSEN, Cells, Column, read_column
from app.importers.tables.grid import Row
from app.importers.tables.labels import describes_setup, metric_label
from app.importers.tables.layout import Table
from app.importers.tables.spreads import with_spreads_attached
from app.schemas.imports.options import ImportOptions
from app.schemas.imports.table_options import ColumnKind, ColumnsAre

SECTION, SETUP, HEADING = "section", "setup", "heading"
_WEAKER_THAN_MODEL = headers.NAMES[ColumnKind.METHOD].index("model id")


class Plan:
    """The reading of each column. After the table's own come two more: each row's section, and the table's heading."""

    def __init__(self, table: Table, rows: Sequence[Row], options: ImportOptions) -> None:
        self._rows, self._options, self._width = rows, options, len(table.headers)
        self._cells = [Cells([row.cells[index] for row in rows]) for index in range(self._width + 2)]
        self.columns = [read_column(index, tiers, self._cells[index]) for index, tiers in enumerate(table.headers)]
        self.columns += [
            Column(
                self._width,
                (SECTION,),
                ColumnKind.SETTING if self._cells[self._width].texts else ColumnKind.IGNORE,
                SECTION,
            ),
            Column(self._width + 1, (HEADING,), ColumnKind.IGNORE),
        ]
        self.chosen = {pair for pair in options.column if self._choose(pair)}
        self._settle_names()
        self._name_rows()
        self._settle_values()
        self.columns = with_spreads_attached(self.columns, self._cells)
        self._settle_groupings()
        self._free_categories()
        self._free_metric_notes()

    def holding(self, *kinds: ColumnKind) -> list[Column]:
        return [column for column in self.columns if column.holds in kinds]

    def texts(self, column: Column) -> set[str]:
        return self._cells[column.index].texts

    @property
    def has_numbers(self) -> bool:
        return any(
            self._cells[column.index].numeric or self._cells[column.index].numbers
            for column in self.holding(ColumnKind.VALUE)
        )

    @property
    def lack(self) -> str | None:
        """Why no result can be read from the table."""
        options, named = self._options, {column.holds for column in self.columns}
        if not self.has_numbers:
            return "The table has no column of numbers."
        if not (options.method or ColumnKind.METHOD in named or options.columns_are is ColumnsAre.METHODS):
            return (
                "No column names the method. Give --method NAME, --column HEADER=method or, "
                "if the columns are methods, --columns-are methods."
            )
        if not (options.benchmark or ColumnKind.BENCHMARK in named or options.columns_are is ColumnsAre.BENCHMARKS):
            headed = " --column heading=benchmark," if self._cells[-1].texts else ""
            return (
                f"No column names the benchmark. Give --benchmark NAME,{headed} --column HEADER=benchmark or, "
                "if each column is a benchmark or a method, --columns-are benchmarks or --columns-are methods."
            )
        return None

    def keep_apart_by_heading(self) -> None:
        """Tables that go to one benchmark, and that the file keeps apart, stay apart."""
        heading = self.columns[-1]
        if heading.claim != CHOSEN and self._options.benchmark and not self._had_benchmark:
            self._put(heading.as_setting())

    def _put(self, column: Column) -> None:
        self.columns[column.index] = column

    def _choose(self, pair: str) -> bool:
        name, _, word = pair.rpartition("=")
        own = self.columns[: self._width]
        found = [c for c in own if fold(name) in (fold(c.header), f"#{c.index + 1}")] or [
            c for c in self.columns[self._width :] if fold(name) == c.header and self.texts(c)
        ]
        for column in found:
            holds = (
                ColumnKind.VALUE
                if word == ColumnKind.METRIC and self._cells[column.index].numeric
                else ColumnKind(word)
            )
            column = replace(column, holds=holds, claim=CHOSEN, role=None, reason="--column leaves it out.")
            if holds in (ColumnKind.SETTING, ColumnKind.NOTE):
                role = Role.NOTE if holds is ColumnKind.NOTE else None
                column = replace(column.as_setting(), role=role)
            self._put(column)
        return bool(found)

    def _losers(self, holds: ColumnKind) -> list[Column]:
        """All but the best of the columns that claim one thing. The user may choose several."""
        claims = sorted(self.holding(holds), key=lambda column: column.claim)
        return [column for column in claims[1:] if column.claim != CHOSEN]

    def _settle_names(self) -> None:
        options = self._options
        for column in self._losers(ColumnKind.METHOD):
            # Beside a method, a model is what the method was given.
            part = column.claim >= _WEAKER_THAN_MODEL and not headers.role_in_tables(column.header)
            spare = part and headers.ends_with(column.header, ("name", "model version", "model id"))
            self._put(replace(column.as_setting(Role.METHOD if part else None), spare_name=spare))
        for column in self._losers(ColumnKind.BENCHMARK):
            is_task = headers.words(column.header).startswith("task") and not self.holding(ColumnKind.TASK)
            self._put(replace(column, holds=ColumnKind.TASK) if is_task else column.as_setting())
        for column in self._losers(ColumnKind.METRIC):
            self._put(column.as_setting())
        for column in self._losers(ColumnKind.DATE):
            self._put(column.as_setting(Role.NOTE))
        self._had_benchmark = bool(self.holding(ColumnKind.BENCHMARK))
        if options.columns_are is ColumnsAre.METHODS:
            for column in self.holding(ColumnKind.METHOD):
                # The corner of such a table often says "Model" of the header beside it.
                self._put(replace(column, holds=ColumnKind.SETTING, key=column.title))
        for column in self.holding(ColumnKind.METHOD) if options.method else ():
            if len(self.texts(column)) > 1:
                raise Invalid.at(
                    message=f"--method would give one name to the methods of the column '{column.title}'. "
                    f"Leave it out, or add --column '{column.title}=setting'"
                )

    def _name_rows(self) -> None:
        """Gives the first column of text whatever no header or option names."""
        options = self._options
        by_method = options.columns_are is ColumnsAre.METHODS
        unplaced = [
            c
            for c in self.holding(ColumnKind.SETTING)
            if c.index < self._width and c.claim != CHOSEN and c.role is None and self.texts(c)
        ]
        blank = [column for column in unplaced if not column.tiers]
        first = [c for c in unplaced if not self._cells[c.index].numeric and not self._placed_before(c)]
        # Of two unnamed columns, the first groups the rows and the second names them.
        label = max(blank, key=lambda column: len(self.texts(column)), default=None) or next(iter(first), None)
        if not (by_method or options.method or self.holding(ColumnKind.METHOD)):
            if label and (
                not label.tiers or (self._has_scores() and not self.holding(ColumnKind.BENCHMARK, ColumnKind.METRIC))
            ):
                self._put(replace(label, holds=ColumnKind.METHOD))
        elif label and (by_method or (options.method and not label.tiers)) and not self.holding(ColumnKind.BENCHMARK):
            if not options.benchmark and options.columns_are is not ColumnsAre.BENCHMARKS:
                self._put(replace(label, holds=ColumnKind.BENCHMARK))
            elif not self.holding(ColumnKind.METRIC):
                self._put(replace(label, holds=ColumnKind.METRIC))
        for column in self.holding(ColumnKind.BENCHMARK, ColumnKind.TASK):
            replaced = options.benchmark or (
                options.task if column.holds is ColumnKind.TASK else options.columns_are is ColumnsAre.BENCHMARKS
            )
            if (
                replaced
                and by_method
                and column.holds is ColumnKind.BENCHMARK
                and not (options.metric or self.holding(ColumnKind.METRIC))
            ):
                self._put(replace(column, holds=ColumnKind.METRIC))
            elif replaced and len({fold(text) for text in self.texts(column)}) > 1:
                self._put(column.as_setting())

    def _placed_before(self, column: Column) -> bool:
        return any(other.holds is not ColumnKind.IGNORE for other in self.columns[: column.index])

    def _has_scores(self) -> bool:
        return any(
            known_direction(c.header).sign or not self._cells[c.index].whole for c in self.holding(ColumnKind.VALUE)
        )

    def _settle_values(self) -> None:
        """Beside a metric's name and its value, other numbers describe the row unless they are known measures."""
        values = sorted(self.holding(ColumnKind.VALUE), key=lambda column: column.claim)
        if not (self.holding(ColumnKind.METRIC) and values and is_plain_value(values[0])):
            return
        for column in self.columns[: self._width]:
            holds = headers.BESIDE_A_VALUE.get(headers.words(column.header))
            if column.claim == CHOSEN or column is values[0] or not self._cells[column.index].numeric:
                continue
            if holds and (holds is not ColumnKind.LEVEL or self.holding(ColumnKind.LOW)):
                self._put(replace(column, holds=holds))
            elif column.holds is ColumnKind.VALUE and known_direction(column.header) is Direction.UNKNOWN:
                self._put(column.as_setting(None if self._cells[column.index].whole else Role.NOTE))

    def _settle_groupings(self) -> None:
        """Sections and unnamed columns usually sort methods into families, which is no reason to rank them apart."""
        groupings = [
            c for c in self.holding(ColumnKind.SETTING) if c.claim != CHOSEN and (not c.tiers or c.index == self._width)
        ]
        naming = [c.index for c in self.holding(ColumnKind.METHOD, ColumnKind.BENCHMARK, ColumnKind.METRIC)]
        for count, column in enumerate(groupings, start=1):
            under: defaultdict[tuple[str, ...], set[str]] = defaultdict(set)
            for row in self._rows:
                if text := row.cells[column.index].text:
                    under[tuple(row.cells[index].text for index in naming)].add(text)
            setup = any(map(describes_setup, self.texts(column))) or any(len(texts) > 1 for texts in under.values())
            key = (SETUP if setup else SECTION) + (f" {count}" if count > 1 else "")
            self._put(replace(column, key=key, role=None if setup else Role.NOTE))

    def _pairs(self, one: Column, other: Column) -> set[tuple[str, str]]:
        return {(row.cells[one.index].text, row.cells[other.index].text) for row in self._rows}

    def _free_categories(self) -> None:
        """A category that several benchmarks fall under says nothing of any one result."""
        for benchmark in self.holding(ColumnKind.BENCHMARK)[:1]:
            for column in self.holding(ColumnKind.SETTING):
                named = column.claim != CHOSEN and headers.words(column.header) in headers.CATEGORIES
                if named and len(self.texts(column)) < len(self.texts(benchmark)) == len(
                    self._pairs(benchmark, column)
                ):
                    self._put(replace(column, role=Role.NOTE))

    def _free_metric_notes(self) -> None:
        """A note that only says more of the metric, such as its address, must not part one result's values."""
        for metric in self.holding(ColumnKind.METRIC)[:1]:
            for column in self.holding(ColumnKind.SETTING):
                pairs = self._pairs(metric, column)
                paired = 1 < len(self.texts(column)) == len(self.texts(metric)) == len(pairs) < len(self._rows)
                if paired and not column.tells_rows_apart:
                    self._put(replace(column, holds=ColumnKind.COMMENT))


def is_plain_value(column: Column) -> bool:
    """Its header says that it holds the values, and not which."""
    known = headers.known_header(metric_label(column.header).name)
    return not column.tiers or (known is not None and known[0] is ColumnKind.VALUE)
