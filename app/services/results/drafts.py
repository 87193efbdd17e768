"""From a result as sent to a result as stored."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from app.domain.derived_ids import result_digest
from app.domain.errors import Location
from app.domain.figures import conversion, scaled
from app.domain.names import digest, fold
from app.domain.terms import Provenance
from app.schemas.base import Notice
from app.schemas.catalog.benchmarks import Benchmark
from app.schemas.results.result import Config, Result, ResultFields, ResultIn
from app.services.results.checks import name_faults as name_faults
from app.services.results.checks import result_faults as result_faults
from app.storage.names import StoredName

SUBSET = "subset"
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
    # The id of a stored result that this is another reading of. It is then a retry of that result.
    same_as: str | None = None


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


def unit_warnings(benchmark: Benchmark, body: ResultIn) -> Iterator[Notice]:
    for name, unit in body.units.items():
        metric = benchmark.metrics_by_name[fold(name)]
        if unit != metric.unit and not conversion(unit, metric.unit):
            held = f"is {metric.unit}" if metric.unit else "has no unit"
            message = f"'{metric.name}' {held} on '{benchmark.slug}', so values in {unit} are stored as they were sent."
            yield Notice(code="unit_not_converted", message=message)


def _conversions(benchmark: Benchmark, body: ResultIn) -> dict[str, Decimal]:
    """What to multiply each metric's figures by. A name that was merged away still stands for its old unit."""
    known = benchmark.metrics_by_name
    stated = {known[fold(name)].name: unit for name, unit in body.units.items() if fold(name) in known}
    factors = {}
    for sent in (*body.values, *body.uncertainty):
        if metric := known.get(fold(sent)):
            unit = stated.get(metric.name) or metric.unit_sent(body.benchmark, sent)
            if unit is not metric.unit and (factor := conversion(unit, metric.unit)):
                factors[metric.name] = factor
    return factors


def draft(submission: Submission, id: str, benchmark: Benchmark, method: StoredName, owner: str) -> Result:
    """The result that a submission describes, in its benchmark's units."""
    body, known = submission.body, benchmark.metrics_by_name
    factors = _conversions(benchmark, body)
    values, reported, uncertainty = {}, {}, {}
    for sent, value in body.values.items():
        name = metric.name if (metric := known.get(fold(sent))) else sent
        values[name] = scaled(value, factors[name]) if name in factors else value
        if sent != name and fold(sent) != fold(name):
            reported[name] = sent
    for sent, spread in body.uncertainty.items():
        if spread.model_dump():
            name = metric.name if (metric := known.get(fold(sent))) else sent
            uncertainty[name] = spread.scaled(factors[name]) if name in factors else spread

    return Result.model_validate(
        {name: getattr(body, name) for name in DETAILS}
        | method_fields(body.method, method)
        | {
            "id": id,
            "benchmark": benchmark.slug,
            "reported_benchmark": None if body.benchmark == benchmark.slug else body.benchmark,
            "values": values,
            "derived": [],
            "uncertainty": uncertainty,
            "config": with_subset(benchmark, body.config, submission.examples),
            "note_settings": [key for key in submission.note_settings or body.note_settings if key in body.config],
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
