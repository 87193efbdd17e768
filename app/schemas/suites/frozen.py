"""What a snapshot keeps beside its answer.

Every later release must read these, and the `Board`, `Table` and `SuiteTable` in the answer, as they were written:
a field that is added to any of them needs a default.
"""

from typing import Any, Self

from app.domain.terms import Direction, Status, Unit
from app.schemas.base import Output
from app.schemas.catalog.benchmarks import Benchmark
from app.schemas.catalog.metrics import Metric
from app.schemas.catalog.papers import Paper
from app.schemas.results.result import Result

_DETAILS = {"provenance", "evaluator", "paper_id", "source_url", "date"}


class FrozenFigure(Output):
    """One value of one result, to compare with the result as it is later."""

    result_id: str
    benchmark: str
    method: str
    method_slug: str
    metric: str
    reported_metric: str | None
    unit: Unit | None
    direction: Direction
    value: float | None
    status: Status
    # Its settings, uncertainty and source, by the names that the change log gives them.
    details: dict[str, Any]

    @classmethod
    def of(cls, result: Result, metric: Metric) -> Self:
        details = result.model_dump(mode="json", include=_DETAILS, exclude_none=True)
        details |= {f"config.{key}": value for key, value in result.config.items()}
        if spread := result.uncertainty.get(metric.name):
            details["uncertainty"] = spread.model_dump()
        return cls(
            result_id=result.id,
            benchmark=result.benchmark,
            method=result.method,
            method_slug=result.method_slug,
            metric=metric.name,
            reported_metric=result.reported_metrics.get(metric.name),
            unit=metric.unit,
            direction=metric.direction,
            value=result.values.get(metric.name),
            status=result.status,
            details=details,
        )


class FrozenContext(Output):
    figures: list[FrozenFigure]
    papers: list[Paper]
    # A board's benchmark and query, or how a table is printed.
    benchmark: Benchmark | None = None
    parameters: dict[str, Any] = {}
    description: str | None = None
