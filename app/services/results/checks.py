"""Why a result cannot be stored. Each function yields the faults that it finds."""

from collections.abc import Iterable, Iterator, Mapping

from app.domain.errors import Fault
from app.domain.figures import figure
from app.domain.names import fold
from app.domain.terms import Provenance
from app.schemas.catalog.benchmarks import Benchmark
from app.schemas.fields import LARGEST
from app.schemas.limits import in_force
from app.schemas.results.result import Result, ResultFields
from app.storage.results import StoredResult

_TOO_LARGE = f"is past {LARGEST} in the metric's unit"
_NEED_AN_EVALUATOR = (Provenance.THIRD_PARTY, Provenance.REPRODUCTION)


def name_faults(benchmark: Benchmark, field: str, names: Iterable[str]) -> Iterator[Fault]:
    seen: dict[str, str] = {}
    for name in names:
        if (metric := benchmark.metrics_by_name.get(fold(name))) is None:
            yield Fault((field, name), benchmark.lacks(name))
        elif seen.setdefault(metric.name, name) != name:
            yield Fault((field, name), f"names the same metric as '{seen[metric.name]}'")


def result_faults(benchmark: Benchmark, result: Result) -> Iterator[Fault]:
    """What is wrong with a whole result, whether it is new, merged or corrected."""
    values, known = result.reported_values, benchmark.metrics_by_name
    if not values:
        yield Fault(("values",), "must hold at least one metric")
    for name, value in values.items():
        if (metric := known.get(fold(name))) is None:
            yield Fault(("values", name), benchmark.lacks(name))
        elif not metric.admits(value):
            bounds = [f"{word} {figure(b)}" for word, b in (("min", metric.min), ("max", metric.max)) if b is not None]
            yield Fault(("values", name), f"{figure(value)} is outside the metric's bounds ({', '.join(bounds)})")
        elif abs(value) > LARGEST:
            yield Fault(("values", name), _TOO_LARGE)
    for name, spread in result.uncertainty.items():
        if name not in values:
            yield Fault(("uncertainty", name), "there is no reported value for this metric")
        elif any(size and abs(size) > LARGEST for size in vars(spread).values()):
            yield Fault(("uncertainty", name), _TOO_LARGE)
    yield from size_faults("values", len(values), "max_result_metrics")
    yield from size_faults("config", len(result.config), "max_result_settings")
    yield from field_faults(benchmark, result)


def size_faults(field: str, size: int, limit: str) -> Iterator[Fault]:
    limits = in_force.get()
    if size > getattr(limits, limit):
        yield Fault((field,), f"{size:,} entries is past {limits.describe(limit)}")


def field_faults(benchmark: Benchmark, result: Result | ResultFields) -> Iterator[Fault]:
    if len(result.config) > 1 and (clash := benchmark.rules.clash(result.config)):
        yield Fault(("config", clash[1]), f"is the same setting as '{clash[0]}', with another value")
    if result.provenance in _NEED_AN_EVALUATOR and not result.evaluator:
        yield Fault(("evaluator",), f"is required when the provenance is '{result.provenance}'")
    if result.reproduces and result.provenance is not Provenance.REPRODUCTION:
        yield Fault(("reproduces",), "needs the provenance 'reproduction'")


def link_faults(result: Result, others: Mapping[str, StoredResult]) -> Iterator[Fault]:
    if result.reproduces:
        original = others.get(result.reproduces)
        if original is None or result.reproduces == result.id or original.result.benchmark != result.benchmark:
            yield Fault(("reproduces",), f"'{result.reproduces}' is not another result of '{result.benchmark}'")
