"""From a result as sent to a result as stored."""

from collections.abc import Sequence
from operator import attrgetter

from msgspec import Struct

from app.domain.derived_ids import result_digest
from app.domain.errors import Location
from app.domain.figures import scaled
from app.domain.names import digest, fold
from app.domain.terms import Provenance
from app.schemas.catalog.benchmarks import Benchmark
from app.schemas.results.result import Config, Result, ResultFields, ResultIn
from app.services.results.sent_metrics import SentMetrics
from app.storage.names import StoredName

SUBSET = "subset"
# What a result says besides its method, figures and configuration.
DETAILS = ("paper_id", "origin_paper_id", "locator", "evaluator", "reproduces", "source_url", "date", "notes")
_details_of = attrgetter(*DETAILS)


class Submission(Struct, frozen=True, gc=False):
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
    # What `digest_of` gives, where it was worked out ahead.
    digest: str | None = None


def provenance_of(body: ResultFields) -> Provenance:
    return body.provenance or (Provenance.PAPER_REPORTED if body.paper_id else Provenance.SELF_REPORTED)


def digest_of(submission: Submission) -> str:
    if submission.digest:
        return submission.digest
    body = submission.body
    details = dict(
        zip(DETAILS, _details_of(body), strict=True),
        evaluator=body.evaluator and fold(body.evaluator),
        benchmark=body.benchmark,
        provenance=provenance_of(body),
        run_id=submission.run_id,
    )
    spreads = {name: spread.model_dump() for name, spread in body.uncertainty.items()} if body.uncertainty else {}
    content = result_digest(body.method, body.values, body.config, spreads, details)
    # Under an id, the same figures in other units are no retry. Without one they keep the id that they were given.
    if body.id and body.units:
        return digest(repr((content, sorted((fold(name), unit.value) for name, unit in body.units.items()))))
    return content


def method_fields(reported: str, method: StoredName) -> dict[str, str | None]:
    """A result shows its method as it spelled it, until a curator names the method."""
    shown = method.name if method.curated or fold(reported) != fold(method.name) else reported
    return {"method": shown, "method_slug": method.slug, "reported_method": None if shown == reported else reported}


def draft(
    submission: Submission, id: str, benchmark: Benchmark, metrics: SentMetrics, method: StoredName, owner: str
) -> Result:
    """The result that a submission describes, in its benchmark's units."""
    body, names, factors = submission.body, metrics.names, metrics.factors
    values = {names[sent]: value for sent, value in body.values.items()}
    uncertainty = {names[sent]: spread for sent, spread in body.uncertainty.items() if spread.model_dump()}
    if factors:
        values = {name: scaled(v, factors[name]) if name in factors else v for name, v in values.items()}
        uncertainty = {name: u.scaled(factors[name]) if name in factors else u for name, u in uncertainty.items()}
    notes = submission.note_settings or body.note_settings
    # The empty lists are given because Pydantic would copy their defaults, which takes as long as all the rest.
    return Result.model_validate(
        {
            "id": id,
            "benchmark": benchmark.slug,
            "reported_benchmark": None if body.benchmark == benchmark.slug else body.benchmark,
            **method_fields(body.method, method),
            "values": values,
            "derived": [],
            "uncertainty": uncertainty,
            "reported_metrics": metrics.reported,
            "config": with_subset(benchmark, body.config, submission.examples),
            "note_settings": [key for key in notes if key in body.config] if notes else [],
            **dict(zip(DETAILS, _details_of(body), strict=True)),
            "locator": body.locator or submission.position,
            "provenance": provenance_of(body),
            "run_id": submission.run_id,
            "supersedes": [],
            "submitted_by": owner,
        }
    )


def with_subset(benchmark: Benchmark, config: Config, examples: int | None) -> Config:
    partial = examples and benchmark.examples and examples < benchmark.examples
    if partial and benchmark.rules.key(SUBSET) not in benchmark.rules.read(config):
        return {**config, SUBSET: examples}
    return config
