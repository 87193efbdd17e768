"""Results as one long CSV, with a row for each value."""

import json
from collections.abc import Iterator

from app.domain.boards.row_labels import source_of
from app.domain.names import Scalar, fold
from app.schemas.catalog.benchmarks import Benchmark
from app.schemas.catalog.metrics import Metric
from app.schemas.results.result import Result, Uncertainty

_SPREADS = tuple(Uncertainty.model_fields)
_DETAILS = ("evaluator", "paper_id", "source_url", "locator", "provenance", "date", "run_id", "status")
HEADER = (
    "result_id", "benchmark", "method", "metric", "value", "unit", "direction", "group_id", "derived", *_SPREADS,
    "source", *_DETAILS, "settings",
)  # fmt: skip


def rows_of(result: Result, benchmark: Benchmark, group_id: str) -> Iterator[tuple[Scalar, ...]]:
    source = source_of(result)
    closing = (source, *(getattr(result, name) for name in _DETAILS), json.dumps(result.config, ensure_ascii=False))
    for name, value in result.values.items():
        # A result that has left its board may hold a metric that the benchmark no longer has.
        metric = benchmark.metrics_by_name.get(fold(name)) or Metric(name=name)
        spread = result.uncertainty.get(name)
        yield (
            *(result.id, result.benchmark, result.method, name, value, metric.unit, metric.direction, group_id),
            name in result.derived,
            *(getattr(spread, part, None) for part in _SPREADS),
            *closing,
        )
