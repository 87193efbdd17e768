"""The numbers, dates and links of one result, with an account of those that cannot be used."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any

from pydantic import TypeAdapter, ValidationError

from app.domain.errors import TooLarge
from app.domain.runs.example_scores import ExampleScores
from app.importers.cells import Cell, Unreadable, decimal_mark, quoted, read_cell
from app.importers.dates import read_date
from app.importers.findings import Measure
from app.schemas.fields import LARGEST, Text, Url
from app.schemas.imports.reports import Skipped
from app.schemas.limits import in_force

# Standard errors and labels stand beside the metrics.
_EXCESS = 10
_URL: TypeAdapter[str] = TypeAdapter(Url)
_TEXT: TypeAdapter[str] = TypeAdapter(Text)


def cell_of(raw: Any, decimal: str | None = None) -> Cell | Unreadable | None:
    """A JSON or YAML value as a number. `decimal` settles a comma only: in these formats a point is a decimal point."""
    if raw is None:
        return None
    if isinstance(raw, str):
        return read_cell(raw, decimal if "," in raw else None)
    if isinstance(raw, bool) or not isinstance(raw, int | float | Decimal):
        return Unreadable("The value is not one number.")
    return Cell(float(raw)) if -LARGEST <= raw <= LARGEST else Unreadable("The value is not a finite number.")


def number_of(raw: Any) -> float | None:
    cell = cell_of(raw)
    return cell.value if isinstance(cell, Cell) else None


def decimal_of(raws: Iterable[Any]) -> str | None:
    return decimal_mark(str(raw) for raw in raws if isinstance(raw, str | float | Decimal))


def check_metric_count(count: int) -> None:
    """Refuses a file with far more values in one place than a result may have, before each is read."""
    limits = in_force.get()
    if count > _EXCESS * limits.max_result_metrics:
        raise TooLarge(f"The file gives a result more metrics than {limits.describe('max_result_metrics')}.")


@dataclass(slots=True)
class Values:
    """Reads the values at one place in a file. What it cannot use is in `skipped` afterwards."""

    where: str
    skipped: list[Skipped] = field(default_factory=list)
    marks: list[str] = field(default_factory=list)
    _read: int = 0

    def skip(self, what: str, reason: str) -> None:
        self.skipped.append(Skipped(where=f"{self.where}, {quoted(what)}", reason=reason))

    def measure(self, metric: str, raw: Any, decimal: str | None = None) -> Measure | None:
        self._read += 1
        check_metric_count(self._read)
        cell = cell_of(raw, decimal)
        if not isinstance(cell, Cell):
            self.skip(metric, cell.reason if cell else "The value is missing.")
            return None
        if cell.mark:
            self.marks.append(f"{metric} is marked {cell.mark}")
        return Measure(metric, cell.value, cell.unit, uncertainty=cell.uncertainty)

    def with_examples(self, measure: Measure, scores: ExampleScores | str) -> Measure:
        """The measure with its per-example scores. A text is the reason that it has none, and is listed."""
        if isinstance(scores, str):
            self.skip(measure.metric or "", f"The figure is kept without its per-example scores. {scores}")
            return measure
        return replace(measure, example_scores=scores)

    @property
    def notes(self) -> str | None:
        return "; ".join(self.marks) or None

    def date(self, text: str | None) -> str | None:
        date = read_date(text or "")
        if isinstance(date, Unreadable):
            self.skip("date", date.reason)
            return None
        return date

    def url(self, text: str | None) -> str | None:
        return self._checked(_URL, "link", text)

    def description(self, text: str | None) -> str | None:
        return self._checked(_TEXT, "description", text)

    def _checked(self, kind: TypeAdapter[str], what: str, text: str | None) -> str | None:
        """A bad link or description is left out, so that it does not take its result with it."""
        if not text or text.isspace():
            return None
        try:
            return kind.validate_python(text.strip())
        except ValidationError as error:
            self.skip(what, f"The {what} is left out: {error.errors()[0]['msg'].removeprefix('Value error, ')}.")
            return None
