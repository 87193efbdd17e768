"""Changes to a benchmark as they are typed on a command line, and the patches that they come to."""

from collections import defaultdict
from typing import Any

from app.domain.directions import is_score
from app.domain.errors import Invalid, listing
from app.domain.terms import Direction, Role
from app.schemas.base import Input
from app.schemas.catalog.benchmarks import Benchmark, BenchmarkPatch
from app.schemas.catalog.metrics import Metric, MetricPatch
from app.schemas.fields import Reason
from app.schemas.pairs import DirectionChoice, RoleChoice, UnitChoice


class BenchmarkEdit(Input):
    role: list[RoleChoice] = []
    """Key=ROLE: measurement, condition, method or note."""
    unit: list[UnitChoice] = []
    """UNIT or Metric=UNIT. It relabels the values, and does not convert them."""
    direction: list[DirectionChoice] = []
    """DIRECTION or Metric=DIRECTION: higher, lower, neutral or unknown."""
    reason: Reason | None = None
    """Kept in the change log."""

    def benchmark_patch(self) -> BenchmarkPatch:
        roles = {key: Role(role) for key, _, role in (pair.rpartition("=") for pair in self.role)}
        return BenchmarkPatch(roles=dict(roles), reason=self.reason)

    def metric_patches(self, benchmark: Benchmark) -> dict[str, MetricPatch]:
        changes: defaultdict[str, dict[str, Any]] = defaultdict(dict)
        for field, pairs in (("unit", self.unit), ("direction", self.direction)):
            # One that names its metric comes later, and so prevails.
            for name, _, word in sorted(pair.rpartition("=") for pair in pairs):
                metric = benchmark.metric(name) if name else _only_score(benchmark, field, word)
                changes[metric.name][field] = word
        return {name: MetricPatch(**fields, reason=self.reason) for name, fields in changes.items()}


def _only_score(benchmark: Benchmark, field: str, word: str) -> Metric:
    """The metric that is meant where none is named. A derived one follows its score."""
    reported = [metric for metric in benchmark.metrics if not metric.derivation]
    scores = [m for m in reported if is_score(m.name) and m.direction is not Direction.NEUTRAL] or reported
    if len(scores) > 1:
        names = listing(metric.name for metric in scores)
        raise Invalid.at(f"--{field}", message=f"'{benchmark.slug}' has {names}. Name one: '{scores[0].name}={word}'")
    return scores[0]
