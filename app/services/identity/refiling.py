"""Moving a result from one state of a benchmark to another, by the names and units that it was sent with."""

from decimal import Decimal
from typing import NamedTuple

from app.domain.figures import conversion, scaled
from app.domain.names import fold
from app.schemas.catalog.benchmarks import Benchmark
from app.schemas.results.result import Result, Uncertainty
from app.services.results.revisions import normalize_metrics


class Reading(NamedTuple):
    """A result's figure for one metric."""

    sent_as: str
    value: float
    uncertainty: Uncertainty | None

    def scaled(self, factor: Decimal) -> "Reading":
        if factor == 1:
            return self
        return Reading(self.sent_as, scaled(self.value, factor), self.uncertainty and self.uncertainty.scaled(factor))


def sent_to(result: Result) -> str:
    return result.reported_benchmark or result.benchmark


def readings_of(result: Result) -> dict[str, Reading]:
    return {
        name: Reading(result.reported_metrics.get(name, name), value, result.uncertainty.get(name))
        for name, value in result.reported_values.items()
    }


def locate(benchmark: Benchmark, slug: str, sent_as: str) -> tuple[str, Decimal]:
    """The metric that takes a value sent to this slug under this name, and the factor that converts the value."""
    # A result whose import was undone may have a metric that its benchmark has since dropped.
    if (metric := benchmark.metrics_by_name.get(fold(sent_as))) is None:
        return sent_as, Decimal(1)
    return metric.name, conversion(metric.unit_sent(slug, sent_as), metric.unit) or Decimal(1)


def moved_readings(result: Result, old: Benchmark, new: Benchmark) -> list[tuple[str, Reading]]:
    """Each of the result's figures in the unit that `new` has for it, beside its metric there."""
    moved = []
    for reading in readings_of(result).values():
        name, factor = locate(new, sent_to(result), reading.sent_as)
        moved.append((name, reading.scaled(factor / locate(old, sent_to(result), reading.sent_as)[1])))
    return moved


def refile(result: Result, old: Benchmark, new: Benchmark, earlier: Result | None = None) -> Result:
    """The result as `new` has it. `earlier` is the result before the merge that is being undone, if it was there."""
    readings: dict[str, Reading] = {}
    for name, reading in moved_readings(result, old, new):
        # Of two metrics that become one, the figure sent under the name that stays is kept.
        if name not in readings or fold(reading.sent_as) == fold(name):
            readings[name] = reading
    if earlier:
        readings = _recovered(result, readings, earlier, old, new)
    refiled = result.replace(
        benchmark=new.slug,
        reported_benchmark=None if sent_to(result) == new.slug else sent_to(result),
        values={name: reading.value for name, reading in readings.items()},
        derived=[],
        uncertainty={name: reading.uncertainty for name, reading in readings.items() if reading.uncertainty},
        reported_metrics={name: r.sent_as for name, r in readings.items() if fold(r.sent_as) != fold(name)},
    )
    return normalize_metrics(new, refiled)


def _recovered(
    result: Result, readings: dict[str, Reading], earlier: Result, old: Benchmark, new: Benchmark
) -> dict[str, Reading]:
    """Adds what a merge loses: the second of two figures that became one, and a last digit lost in converting."""
    present, slug = readings_of(result), sent_to(result)
    places = {
        before: (*locate(old, slug, before.sent_as), *locate(new, slug, before.sent_as))
        for before in readings_of(earlier).values()
    }
    merged = [(name, before.scaled(factor / own)) for before, (name, factor, _, own) in places.items()]
    recovered: dict[str, Reading] = {}
    for before, (merged_name, merged_factor, name, factor) in places.items():
        if (now := present.get(merged_name)) is None:
            continue
        left = [reading for held_by, reading in merged if held_by == merged_name]
        # A figure that was corrected since stays corrected.
        back = now.scaled(factor / merged_factor)
        same_value = now.value in [reading.value for reading in left]
        same_spread = now.uncertainty in [reading.uncertainty for reading in left]
        if name not in recovered or fold(before.sent_as) == fold(name):
            value = before.value if same_value else back.value
            recovered[name] = Reading(before.sent_as, value, before.uncertainty if same_spread else back.uncertainty)
    return recovered | {name: reading for name, reading in readings.items() if name not in recovered}
