"""Declaring a benchmark: making it, or finding that it exists and adding only what it lacks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from app.domain.errors import listing
from app.domain.names import fold, with_suffix
from app.domain.terms import Outcome
from app.schemas.base import Notice
from app.schemas.catalog.benchmarks import Benchmark, BenchmarkIn, BenchmarkReceipt, Links
from app.schemas.catalog.search import Kind
from app.services import benchmarks
from app.services.catalog.benchmark_edits import metric_differences, new_metric, remake, save, subject_of
from app.services.registry import Write
from app.storage import benchmarks as store
from app.storage import names
from app.storage.benchmarks import StoredBenchmark

_PLAIN_FIELDS = ("description", "does_not_mean", "examples", "licence", "key_aliases", "value_aliases")


@dataclass(frozen=True, slots=True)
class Declared:
    benchmark: Benchmark
    # The slug that the declaration names. It differs from the benchmark's after a merge, and result ids depend on it.
    address: str
    outcome: Outcome
    warnings: list[Notice]


def create_benchmark(write: Write, body: BenchmarkIn) -> BenchmarkReceipt:
    declared = declare(write, body)
    fields = {name: getattr(declared.benchmark, name) for name in Benchmark.model_fields}
    return BenchmarkReceipt(**fields, outcome=declared.outcome, warnings=declared.warnings)


def declare(write: Write, body: BenchmarkIn, reader_roles: Sequence[str] = ()) -> Declared:
    """`reader_roles` are the keys of `body.roles` that no person declared."""
    stored = store.get(write.connection, body.slug) if body.slug else _by_subject(write, body)
    if stored is None or stored.unused:
        return _create(write, body, stored.benchmark if stored else None, reader_roles)
    held = benchmarks.get(write, stored.merged_into) if stored.merged_into else stored.benchmark
    missing = [new_metric(metric) for metric in body.metrics if fold(metric.name) not in held.metrics_by_name]
    warnings = differences(held, body, stored.benchmark)
    after = save(write, held, held.replace(metrics=[*held.metrics, *missing])) if missing else held
    return Declared(after, stored.benchmark.slug, Outcome.UPDATED if missing else Outcome.UNCHANGED, warnings)


def _on_dataset(write: Write, dataset: str) -> list[StoredBenchmark]:
    known = names.by_name(write.connection, Kind.DATASET, [dataset])
    return store.on_dataset(write.connection, known[0].slug) if known else []


def _by_subject(write: Write, body: BenchmarkIn) -> StoredBenchmark | None:
    found = store.made_as(write.connection, body.task, body.dataset) or [
        stored
        for stored in _on_dataset(write, body.dataset)
        if fold(stored.benchmark.task or "") == fold(body.task or "")
    ]
    return min(found, key=lambda stored: stored.benchmark.slug != body.address, default=None)


def _create(write: Write, body: BenchmarkIn, unused: Benchmark | None, reader_roles: Sequence[str]) -> Declared:
    """`unused` is the benchmark that an undone import left under this name. Only its address is kept."""
    on_dataset = _on_dataset(write, body.dataset)
    siblings = [stored.benchmark.slug for stored in on_dataset if not stored.merged_into and not stored.unused]
    slug = unused.slug if unused else body.address
    while not unused and not body.slug and store.get(write.connection, slug):
        slug = with_suffix(body.address, repr((slug, fold(body.task or ""), fold(body.dataset))))
    fields = dict(body) | subject_of(write, body.task, body.dataset)
    fields |= {
        "slug": slug,
        "metrics": [new_metric(metric) for metric in body.metrics],
        "links": Links(**dict(body.links)),
    }
    new = Benchmark(**fields, reader_roles=list(reader_roles), owner=write.actor.name)
    created = remake(write, unused, new) if unused else save(write, None, new)
    warnings = []
    if siblings:
        message = f"'{slug}' is a new benchmark, though the dataset '{body.dataset}' already has {listing(siblings)}."
        warnings.append(Notice(code="dataset_has_benchmark", message=message))
    elif slug != body.address:
        message = f"'{slug}' is a new benchmark, since '{body.address}' has another name. If they are one, merge them."
        warnings.append(Notice(code="slug_taken", message=message))
    return Declared(created, slug, Outcome.CREATED, warnings)


def differences(held: Benchmark, body: BenchmarkIn, named: Benchmark | None = None) -> list[Notice]:
    """A warning for each thing that a declaration says otherwise. `named` is what it names, if that was merged."""
    found = (*_field_differences(named or held, held, body), *_role_and_metric_differences(held, body))
    return [not_overwritten(held, difference) for difference in found]


def not_overwritten(held: Benchmark, difference: str) -> Notice:
    return Notice(code="benchmark_differs", message=f"'{held.slug}' exists and was not overwritten: {difference}.")


def _field_differences(named: Benchmark, held: Benchmark, body: BenchmarkIn) -> Iterator[str]:
    for field in ("task", "dataset"):
        if (stated := getattr(body, field)) and fold(stated) != fold(getattr(named, field) or ""):
            yield f"its {field} is not '{stated}'"
    for field in _PLAIN_FIELDS:
        if (stated := getattr(body, field)) and stated != getattr(held, field):
            yield f"its {field} differs"
    if any(url not in (None, getattr(held.links, name)) for name, url in body.links):
        yield "its links differ"
    if body.primary_metric and held.metrics_by_name.get(fold(body.primary_metric)) is not held.metric():
        yield f"its primary_metric is '{held.metric().name}'"
    if body.required_settings and {held.rules.key(key) for key in body.required_settings} != held.rules.required.keys():
        yield f"its required_settings are {listing(held.required_settings)}"


def _role_and_metric_differences(held: Benchmark, body: BenchmarkIn) -> Iterator[str]:
    for key, role in body.roles.items():
        if (actual := held.rules.role(held.rules.key(key))[0]) != role:
            yield f"the role of '{key}' is {actual}, not {role}"
    for metric in body.metrics:
        if known := held.metrics_by_name.get(fold(metric.name)):
            for field in metric_differences(known, metric):
                actual, stated = getattr(known, field), getattr(metric, field)
                yield f"the {field} of '{known.name}' is {'not set' if actual is None else actual}, not {stated}"
