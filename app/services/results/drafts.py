"""From a result as sent to a result as stored, or to the reasons that it cannot be."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from app.domain.derived_ids import result_digest
from app.domain.errors import Fault, Location
from app.domain.figures import conversion, figure, scaled
from app.domain.names import digest, fold
from app.domain.terms import Provenance
from app.schemas.base import Notice
from app.schemas.catalog.benchmarks import Benchmark
from app.schemas.fields import LARGEST
from app.schemas.limits import in_force
from app.schemas.results.result import Config, Result, ResultFields, ResultIn
from app.storage.names import StoredName

SUBSET = "subset"
_TOO_LARGE = f"is past {LARGEST} in the metric's unit"
# What a result says besides its method, figures and configuration.
DETAILS = ("paper_id", "origin_paper_id", "locator", "evaluator", "reproduces", "source_url", "date", "notes")


@dataclass(frozen=True, slots=True)
class Submission:
    body: ResultIn
    # Where it is in its request or file, for messages.
    loc: Location = ()
    # How many examples a run or an imported evaluation covered. Fewer than the benchmark has make it a subset.
    examples: int | None = None
    run_id: str | None = None
    # Where a reader found it, and the settings that it took for notes. Neither is part of the derived id.
    position: str | None = None
    note_settings: Sequence[str] = ()


def provenance_of(body: ResultFields) -> Provenance:
    return body.provenance or (Provenance.PAPER_REPORTED if body.paper_id else Provenance.SELF_REPORTED)


def digest_of(submission: Submission) -> str:
    body = submission.body
    details = {name: getattr(body, name) for name in DETAILS}
    details["evaluator"] = body.evaluator and fold(body.evaluator)
    details.update(benchmark=body.benchmark, provenance=provenance_of(body).value, run_id=submission.run_id)
    spreads = {name: spread.model_dump() for name, spread in body.uncertainty.items()}
    content = result_digest(body.method, body.values, body.config, spreads, details)
    # Under an id, the same figures in other units are no retry. Without one they keep the id that they were given.
    if body.id and body.units:
        return digest(repr((content, sorted((fold(name), unit.value) for name, unit in body.units.items()))))
    return content


def method_fields(reported: str, method: StoredName) -> dict[str, str | None]:
    """A result shows its method as it spelled it, until a curator names the method."""
    shown = method.name if method.curated or fold(reported) != fold(method.name) else reported
    return {"method": shown, "method_slug": method.slug, "reported_method": None if shown == reported else reported}


def metric_faults(benchmark: Benchmark, body: ResultIn) -> Iterator[Fault]:
    for field, names in (("values", body.values), ("uncertainty", body.uncertainty), ("units", body.units)):
        yield from name_faults(benchmark, field, names)


def name_faults(benchmark: Benchmark, field: str, names: Iterable[str]) -> Iterator[Fault]:
    seen: dict[str, str] = {}
    for name in names:
        if (metric := benchmark.metrics_by_name.get(fold(name))) is None:
            yield Fault((field, name), benchmark.lacks(name))
        elif seen.setdefault(metric.name, name) != name:
            yield Fault((field, name), f"names the same metric as '{seen[metric.name]}'")


def unit_warnings(benchmark: Benchmark, body: ResultIn) -> Iterator[Notice]:
    for name, unit in body.units.items():
        metric = benchmark.metrics_by_name[fold(name)]
        if unit != metric.unit and not conversion(unit, metric.unit):
            held = f"is {metric.unit}" if metric.unit else "has no unit"
            message = f"'{metric.name}' {held} on '{benchmark.slug}', so values in {unit} are stored as they were sent."
            yield Notice(code="unit_not_converted", message=message)


def draft(submission: Submission, id: str, benchmark: Benchmark, method: StoredName, owner: str) -> Result:
    """The result that a submission describes, in its benchmark's units. Its metrics must be known."""
    body, known = submission.body, benchmark.metrics_by_name
    factors = {
        known[fold(name)].name: factor
        for name, unit in body.units.items()
        if fold(name) in known and (factor := conversion(unit, known[fold(name)].unit))
    }
    values, reported, uncertainty = {}, {}, {}
    for sent, value in body.values.items():
        name = known[fold(sent)].name
        values[name] = scaled(value, factors[name]) if name in factors else value
        if sent != name and fold(sent) != fold(name):
            reported[name] = sent
    for sent, spread in body.uncertainty.items():
        if spread.model_dump():
            name = known[fold(sent)].name
            uncertainty[name] = spread.scaled(factors[name]) if name in factors else spread

    return Result.model_validate(
        {name: getattr(body, name) for name in DETAILS}
        | method_fields(body.method, method)
        | {
            "id": id,
            "benchmark": benchmark.slug,
            "values": values,
            "derived": [],
            "uncertainty": uncertainty,
            "config": with_subset(benchmark, body.config, submission.examples),
            "note_settings": list(submission.note_settings),
            "locator": body.locator or submission.position,
            "provenance": provenance_of(body),
            "run_id": submission.run_id,
            "reported_metrics": reported,
            "supersedes": [],
            "submitted_by": owner,
        }
    )


def with_subset(benchmark: Benchmark, config: Config, examples: int | None) -> Config:
    partial = examples and benchmark.examples and examples < benchmark.examples
    if partial and benchmark.rules.key(SUBSET) not in benchmark.rules.read(config):
        return {**config, SUBSET: examples}
    return config


def result_faults(benchmark: Benchmark, result: Result) -> Iterator[Fault]:
    """What is wrong with a whole result, whether it is new, merged or corrected."""
    values = result.reported_values
    if not values:
        yield Fault(("values",), "must hold at least one metric")
    for name, value in values.items():
        metric = benchmark.metrics_by_name[fold(name)]
        if not metric.admits(value):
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
    if result.provenance in (Provenance.THIRD_PARTY, Provenance.REPRODUCTION) and not result.evaluator:
        yield Fault(("evaluator",), f"is required when the provenance is '{result.provenance}'")
    if result.reproduces and result.provenance is not Provenance.REPRODUCTION:
        yield Fault(("reproduces",), "needs the provenance 'reproduction'")
