"""Giving a direction to a well-known benchmark's board that would otherwise be unranked."""

from typing import NamedTuple

from app.domain.directions import REVERSING
from app.domain.identity.known_benchmarks import known_benchmark
from app.domain.identity.spellings import tokens_of
from app.domain.names import fold
from app.domain.terms import Direction
from app.schemas.base import Notice
from app.schemas.catalog.benchmarks import Benchmark

# These count what went wrong, or something beside the score, so the benchmark's usual direction says nothing of them.
_NO_SCORE = {
    *REVERSING,
    *("incorrect", "wrong", "fail", "failed", "failure", "failures", "errors", "not", "unresolved", "unsolved"),
    *("refusal", "refusals", "refused", "invalid", "malformed", "timeouts", "rank", "position", "contamination"),
}


class Assumed(NamedTuple):
    benchmark: Benchmark
    notice: Notice


def with_known_direction(benchmark: Benchmark) -> Assumed | None:
    """The benchmark with the usual direction on its one metric that has none, if no metric has any."""
    known = known_benchmark(benchmark.dataset)
    undirected = [metric for metric in benchmark.metrics if metric.direction is Direction.UNKNOWN]
    if known is None or len(undirected) != 1 or any(metric.direction.sign for metric in benchmark.metrics):
        return None
    (metric,) = undirected
    if not _NO_SCORE.isdisjoint(tokens_of(fold(metric.name))):
        return None
    directed = metric.replace(direction=known.direction, direction_assumed=True)
    message = (
        f"On '{benchmark.slug}', {known.direction} '{metric.name}' is assumed to be better, as it is for the usual "
        f"score of {known.name}. If it is not, set its direction."
    )
    metrics = [directed if other is metric else other for other in benchmark.metrics]
    return Assumed(benchmark.replace(metrics=metrics), Notice(code="direction_assumed", message=message))
