"""What each column of one table holds. It starts from each column by itself; `planning.py` then relates them."""

from collections.abc import Sequence
from operator import attrgetter, itemgetter

from app.domain.directions import known_direction
from app.domain.terms import Direction
from app.importers.tables.columns import Cells, Column, read_column
from app.importers.tables.grid import Row
from app.importers.tables.headers import SPLITS, unit_in, words
from app.importers.tables.layout import Table
from app.schemas.imports.options import ImportOptions
from app.schemas.imports.table_options import ColumnKind, ColumnsAre
from app.schemas.limits import in_force

SECTION, SETUP, HEADING = "section", "setup", "heading"


class Plan:
    """After the table's own columns come two more: each row's section, and the table's heading."""

    def __init__(self, table: Table, rows: Sequence[Row], options: ImportOptions) -> None:
        self.rows, self.options, self.width = rows, options, len(table.headers)
        units = [*(unit_in(" ".join(tiers)) for tiers in table.headers), "", ""]
        self.cells = [
            Cells(map(itemgetter(index), map(attrgetter("cells"), rows)), unit) for index, unit in enumerate(units)
        ]
        self.columns = [read_column(index, tiers, self.cells[index]) for index, tiers in enumerate(table.headers)]
        section = ColumnKind.SETTING if self.cells[self.width].texts else ColumnKind.IGNORE
        self.columns.append(Column(self.width, (SECTION,), section, SECTION))
        self.columns.append(Column(self.width + 1, (HEADING,), ColumnKind.IGNORE))
        # What the headers of the columns of numbers name.
        self.columns_are = options.columns_are
        # The `--column` options that name a column of this table.
        self.chosen: set[str] = set()
        # Whether a header or `--column` says which column names the benchmark.
        self.has_benchmark_header = False

    def put(self, column: Column) -> None:
        self.columns[column.index] = column

    def holding(self, *kinds: ColumnKind) -> list[Column]:
        return [column for column in self.columns if column.holds in kinds]

    def texts(self, column: Column) -> set[str]:
        """The different texts in a column, without those that mean "missing"."""
        return self.cells[column.index].texts

    def pairs(self, one: Column, other: Column) -> set[tuple[str, str]]:
        """The different pairs of texts that the rows have in two columns."""
        return {(row.cells[one.index].text, row.cells[other.index].text) for row in self.rows}

    @property
    def numbers(self) -> list[Column]:
        """The columns of values that do hold numbers."""
        return [c for c in self.holding(ColumnKind.VALUE) if self.cells[c.index].numeric or self.cells[c.index].numbers]

    @property
    def has_only_sizes(self) -> bool:
        """Whether all its numbers are sizes or counts, such as those of a dataset's splits."""
        return all(
            known_direction(c.header) is Direction.NEUTRAL or (words(c.header) in SPLITS and self.cells[c.index].whole)
            for c in self.numbers
        )

    @property
    def obstacle(self) -> str | None:
        """Why no result can be read from the table, with the option that would help."""
        options, named = self.options, {column.holds for column in self.columns}
        if not self.rows:
            return "The table has a header but no rows. Add a row for each result."
        if not self.numbers:
            return "The table has no column of numbers."
        if not (options.method or ColumnKind.METHOD in named or self.columns_are is ColumnsAre.METHODS):
            return (
                "No column names the method. Give --method NAME, --column HEADER=method or, "
                "if the columns are methods, --columns-are methods."
            )
        if not (options.benchmark or ColumnKind.BENCHMARK in named or self.columns_are is ColumnsAre.BENCHMARKS):
            headed = " --column heading=benchmark," if self.cells[-1].texts else ""
            return (
                f"No column names the benchmark. Give --benchmark NAME,{headed} --column HEADER=benchmark or, "
                "if each column is a benchmark or a method, --columns-are benchmarks or --columns-are methods."
            )
        limits, columns = in_force.get(), [column.index for column in self.numbers]
        filled = (sum(row.cells[index].is_number for index in columns) for row in self.rows)
        if self.columns_are is ColumnsAre.METRICS and all(count > limits.max_result_metrics for count in filled):
            return (
                f"Each row has more metrics than {limits.describe('max_result_metrics')}. "
                "If each column is a benchmark or a method, give --columns-are benchmarks or --columns-are methods."
            )
        return None
