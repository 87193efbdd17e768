"""The import options that say how to read a table."""

from enum import StrEnum
from typing import Annotated, Literal

from pydantic import AfterValidator

from app.schemas.base import Input
from app.schemas.fields import Name, Positive


class DateOrder(StrEnum):
    DMY = "dmy"
    MDY = "mdy"


class ColumnsAre(StrEnum):
    METRICS = "metrics"
    BENCHMARKS = "benchmarks"
    METHODS = "methods"


class ColumnKind(StrEnum):
    """What the cells of a column are."""

    METHOD = "method"
    BENCHMARK = "benchmark"
    TASK = "task"
    METRIC = "metric"
    VALUE = "value"
    SETTING = "setting"
    NOTE = "note"
    COMMENT = "comment"
    DATE = "date"
    PAPER = "paper"
    CODE = "code"
    SOURCE = "source"
    UNIT = "unit"
    DIRECTION = "direction"
    STDERR = "stderr"
    RUN_SD = "run_sd"
    PLUS_MINUS = "plus_minus"
    LOW = "low"
    HIGH = "high"
    LEVEL = "level"
    EXAMPLES = "examples"
    RUNS = "runs"
    IGNORE = "ignore"


def _mapping(text: str) -> str:
    header, _, word = (part.strip() for part in text.rpartition("="))
    if not header or word.lower() not in list(ColumnKind):
        raise ValueError(f"must be Header=one of {', '.join(ColumnKind)}")
    return f"{header}={word.lower()}"


def _delimiter(text: str) -> str:
    if text in ("tab", "\\t"):
        return "\t"
    if len(text) != 1 or text.isalnum() or text in '"\r\n\0':
        raise ValueError("must be one punctuation mark, a space, or the word tab")
    return text


class TableOptions(Input):
    column: list[Annotated[Name, AfterValidator(_mapping)]] = []
    """Header=KIND: what a table's column holds, such as method, benchmark, value, setting, note or ignore."""
    columns_are: ColumnsAre = ColumnsAre.METRICS
    """What the headers of a table's columns of numbers name: metrics, benchmarks or methods."""
    table: list[Name] = []
    """Read only this table of the file, given by its number, heading or sheet."""
    header_row: Positive | None = None
    """The line or row that holds a table's header, where it is not found."""
    delimiter: Annotated[str, AfterValidator(_delimiter)] | None = None
    """What separates the cells of a CSV file, where it is not found: a character, or tab."""
    decimal: Literal["point", "comma"] | None = None
    """A table's decimal mark, point or comma, where its numbers leave that open."""
    date_order: DateOrder | None = None
    """dmy or mdy: how to read 01/02/2026 in a table."""
