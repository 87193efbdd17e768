"""Warns when a file's fractions would join a board's percentages, or the reverse. It never converts anything."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from statistics import median

from app.domain.directions import is_score
from app.domain.figures import figure
from app.domain.names import fold
from app.domain.terms import Unit
from app.schemas.base import Notice
from app.schemas.catalog.benchmarks import Benchmark
from app.schemas.catalog.metrics import Metric
from app.schemas.results.result import Result, ResultIn
from app.services import benchmarks
from app.services.registry import Read
from app.storage import result_samples

# Without a unit, a loss of 0.9 beside one of 2.1 is no sign of another scale.
_LEAST_LIKELY_PERCENTAGE = 5
_TO_PERCENT = "To convert them, first set the unit of the board to percent, then give --unit FRACTION."
_TO_FRACTIONS = "To convert them, first set the unit of the board to fraction, then give --unit PERCENT."


@dataclass(slots=True)
class _Range:
    low: float
    high: float
    unit_stated: bool = True

    def __str__(self) -> str:
        return figure(self.low) if self.low == self.high else f"{figure(self.low)} to {figure(self.high)}"

    @property
    def like_fractions(self) -> bool:
        return self.low >= 0 and 0 < self.high <= 1


@dataclass
class ScaleCheck:
    # The import's options name a unit, which a board that had none takes on, with the values that it already has.
    declares_unit: bool = False
    # By board, then by metric.
    _ranges: defaultdict[str, dict[str, _Range]] = field(default_factory=lambda: defaultdict(dict))

    def see(self, body: ResultIn, result: Result) -> None:
        """Takes note of a result that the import made."""
        ranges, all_stated = self._ranges[result.benchmark], len(body.units) == len(body.values)
        for name, value in result.values.items():
            if (seen := ranges.get(name)) is None:
                if name in result.derived:
                    continue
                seen = ranges[name] = _Range(value, value)
            if value < seen.low:
                seen.low = value
            elif value > seen.high:
                seen.high = value
            if seen.unit_stated and not all_stated:
                seen.unit_stated = fold(name) in map(fold, body.units)

    def notices(self, read: Read, since: int) -> list[Notice]:
        """`since` is the `seq` of the last result that was stored before the import."""
        return [notice for board in benchmarks.each(read, self._ranges) for notice in self._about(read, board, since)]

    def _about(self, read: Read, board: Benchmark, since: int) -> Iterator[Notice]:
        slug = board.slug
        in_doubt = {name: seen for name, seen in self._ranges[slug].items() if self._in_doubt(board.metric(name), seen)}
        earlier = result_samples.earliest(read.connection, slug, since) if since and in_doubt else []
        for name, seen in in_doubt.items():
            on_board = [entry.values[name] for entry in earlier if name in entry.values]
            if mismatch := _mismatch(board.metric(name), seen, on_board):
                yield Notice(code="scale_mismatch", message=f"'{name}' on '{slug}' is {seen} here, {mismatch}")

    def _in_doubt(self, metric: Metric, seen: _Range) -> bool:
        if metric.unit is None:
            return is_score(metric.name)
        return metric.unit in (Unit.PERCENT, Unit.FRACTION) and (self.declares_unit or not seen.unit_stated)


def _mismatch(metric: Metric, seen: _Range, on_board: list[float]) -> str | None:
    if not seen.unit_stated:
        if metric.unit is Unit.PERCENT and seen.like_fractions and (not on_board or median(on_board) > 1):
            return "and its board is in percent. If these are fractions, give --unit FRACTION to convert them."
        if metric.unit is Unit.FRACTION and 1 < seen.high <= 100:
            return "and its board is in fractions. If these are percentages, give --unit PERCENT to convert them."
    if not on_board:
        return None
    board = _Range(min(on_board), max(on_board))
    like_percentages = median(on_board) > _LEAST_LIKELY_PERCENTAGE and board.high <= 100
    if metric.unit is not Unit.PERCENT and seen.like_fractions and like_percentages:
        return f"and {board} on its board, so fractions may be joining percentages. {_TO_PERCENT}"
    if metric.unit is not Unit.FRACTION and board.like_fractions and _LEAST_LIKELY_PERCENTAGE < seen.high <= 100:
        return f"and {board} on its board, so percentages may be joining fractions. {_TO_FRACTIONS}"
    return None
