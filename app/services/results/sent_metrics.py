"""How a benchmark reads the metrics that a result names: their present names, and the conversion of their units."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from app.domain.errors import Fault
from app.domain.figures import conversion
from app.domain.names import fold
from app.schemas.base import Notice
from app.schemas.catalog.benchmarks import Benchmark
from app.schemas.results.result import ResultIn
from app.services.results.checks import name_faults


@dataclass(frozen=True, slots=True)
class SentMetrics:
    # The present name of each metric, by the name that was sent.
    names: dict[str, str]
    # By present name: what to multiply the figures by, and the name sent where that is an alias.
    factors: dict[str, Decimal]
    reported: dict[str, str]
    faults: list[Fault]
    warnings: list[Notice]


class MetricReader:
    """Works out each set of names and units once. The results of a batch have few such sets."""

    def __init__(self) -> None:
        self._known: dict[object, SentMetrics] = {}

    def read(self, benchmark: Benchmark, body: ResultIn) -> SentMetrics:
        key = body.benchmark, tuple(body.values), tuple(body.uncertainty), tuple(body.units.items())
        if (found := self._known.get(key)) is None:
            found = self._known[key] = _read(benchmark, body)
        return found


def _read(benchmark: Benchmark, body: ResultIn) -> SentMetrics:
    known = benchmark.metrics_by_name
    names = {sent: m.name if (m := known.get(fold(sent))) else sent for sent in (*body.values, *body.uncertainty)}
    fields = (("values", body.values), ("uncertainty", body.uncertainty), ("units", body.units))
    faults = [fault for field, sent in fields for fault in name_faults(benchmark, field, sent)]
    return SentMetrics(
        names,
        _conversions(benchmark, body),
        {names[sent]: sent for sent in body.values if fold(sent) != fold(names[sent])},
        faults,
        [] if faults else list(_unit_warnings(benchmark, body)),
    )


def _conversions(benchmark: Benchmark, body: ResultIn) -> dict[str, Decimal]:
    """A name that was merged away still stands for its old unit."""
    known = benchmark.metrics_by_name
    stated = {known[fold(name)].name: unit for name, unit in body.units.items() if fold(name) in known}
    factors = {}
    for sent in (*body.values, *body.uncertainty):
        if metric := known.get(fold(sent)):
            unit = stated.get(metric.name) or metric.unit_sent(body.benchmark, sent)
            if unit is not metric.unit and (factor := conversion(unit, metric.unit)):
                factors[metric.name] = factor
    return factors


def _unit_warnings(benchmark: Benchmark, body: ResultIn) -> Iterator[Notice]:
    for name, unit in body.units.items():
        metric = benchmark.metrics_by_name[fold(name)]
        if unit != metric.unit and not conversion(unit, metric.unit):
            held = f"is {metric.unit}" if metric.unit else "has no unit"
            message = f"'{metric.name}' {held} on '{benchmark.slug}', so values in {unit} are stored as they were sent."
            yield Notice(code="unit_not_converted", message=message)
