"""Changing a benchmark. Every change goes through `save`, which keeps the stored results true to it."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, TypeVar

from app.domain.access import TokenRole
from app.domain.directions import known_direction
from app.domain.errors import Conflict, Forbidden, Invalid
from app.domain.figures import figure
from app.domain.names import benchmark_title, fold
from app.domain.terms import Direction, Outcome, Status
from app.domain.vocabulary import canonical_key
from app.schemas.catalog.benchmarks import Benchmark, BenchmarkPatch, Links
from app.schemas.catalog.metrics import Metric, MetricIn, MetricPatch
from app.schemas.catalog.search import Kind
from app.schemas.results.result import Result
from app.services import benchmarks, names
from app.services.registry import Edit, Write
from app.services.results import revisions
from app.storage import benchmarks as store
from app.storage import results

Value = TypeVar("Value")


def may_edit(write: Write, benchmark: Benchmark) -> bool:
    return write.actor.has(TokenRole.CURATOR) or (
        write.actor.may_change(benchmark.owner)
        and not results.has_other_owners(write.connection, benchmark.slug, benchmark.owner)
    )


def save(
    write: Write,
    before: Benchmark | None,
    after: Benchmark,
    reason: str | None = None,
    *,
    action: str = "refreshed",
    logged_as: str = "updated",
    refresh: bool = True,
) -> Benchmark:
    """Stores a new or changed benchmark, if the writer may, and gives it back with its revision.

    `logged_as` is the action in the benchmark's history, and `action` that in the history of each result that this
    changes. Without `refresh`, the caller brings the results up to date.
    """
    after = _consistent(after)
    if before and store.document_of(before) == store.document_of(after):
        return before
    if before and not may_edit(write, before):
        write.actor.require_owner(before.owner, f"the benchmark '{before.slug}'")
        raise Forbidden(f"Others have results on '{before.slug}', so only a curator may change it.")
    store_and_log(write, before, after, logged_as if before else "created", reason)
    if refresh and before and _parts_that_affect_results(before) != _parts_that_affect_results(after):
        check = partial(check_stored, after)
        revisions.refresh(write, "benchmark", after.slug, check=check, action=action, reason=reason)
    return benchmarks.get(write, after.slug) if before else after.replace(revision=1, updated_at=write.now)


def remake(write: Write, unused: Benchmark, new: Benchmark) -> Benchmark:
    """Makes a benchmark at the address of one that nothing needs any more."""
    store_and_log(write, unused, _consistent(new), "created", None)
    return benchmarks.get(write, new.slug)


def store_and_log(write: Write, before: Benchmark | None, after: Benchmark, action: str, reason: str | None) -> None:
    """`save` without its checks, for a change that no result on the board can notice."""
    store.save(write.connection, after, new=before is None)
    if before:
        benchmarks.relist_subjects(write, after)
    old = store.document_of(before) if before else None
    write.log(Edit("benchmark", after.slug, action, old, store.document_of(after), after.slug, reason))


def _parts_that_affect_results(benchmark: Benchmark) -> object:
    metrics = [
        (m.name, m.aliases, m.min, m.max, m.adjustment)
        for m in benchmark.metrics
        if m.aliases or m.min is not None or m.max is not None or m.derivation
    ]
    return metrics, benchmark.key_aliases, benchmark.value_aliases


def check_stored(benchmark: Benchmark, result: Result) -> None:
    if result.status is Status.RETRACTED or any(fold(name) not in benchmark.metrics_by_name for name in result.values):
        # It left the board with its import, and is checked when it comes back.
        return
    if clash := benchmark.rules.clash(result.config):
        raise Conflict(
            f"Result '{result.id}' gives '{clash[0]}' and '{clash[1]}' different values, so they are not one."
        )
    for name, value in result.reported_values.items():
        if not benchmark.metric(name).admits(value):
            raise Conflict(
                f"Result '{result.id}' has '{name}' {figure(value)}, outside those bounds. Correct it first."
            )


def _consistent(benchmark: Benchmark) -> Benchmark:
    """Checks what its parts say about each other, and spells each reference to a metric as the metric does."""
    for metric in benchmark.metrics:
        for name in (metric.name, *metric.aliases):
            if (other := benchmark.metrics_by_name[fold(name)]) is not metric:
                raise Conflict(f"'{name}' would name both '{metric.name}' and '{other.name}'. Merge them instead.")
        if metric.min is not None and metric.max is not None and metric.min > metric.max:
            raise Invalid.at("min", message=f"is above the max of '{metric.name}'")
    _no_chains("key_aliases", benchmark.key_aliases, canonical_key)
    for aliases in benchmark.value_aliases.values():
        _no_chains("value_aliases", aliases, fold)
    primary = benchmark.primary_metric
    return benchmark.replace(
        primary_metric=primary and _referred(benchmark, primary, "primary_metric").name,
        metrics=[_with_inputs(benchmark, metric) for metric in benchmark.metrics],
    )


def _no_chains(field: str, aliases: Mapping[str, str], key: Callable[[str], str]) -> None:
    renamed = {key(alias) for alias, name in aliases.items() if key(alias) != key(name)}
    for alias, name in aliases.items():
        if key(name) in renamed:
            raise Invalid.at(field, alias, message=f"'{name}' is itself an alias; point to the name that it stands for")


def _referred(benchmark: Benchmark, name: str, *loc: str) -> Metric:
    if metric := benchmark.metrics_by_name.get(fold(name)):
        return metric
    raise Invalid.at(*loc, message=benchmark.lacks(name), code="unknown_metric")


def _with_inputs(benchmark: Benchmark, metric: Metric) -> Metric:
    if (derivation := metric.derivation) is None:
        return metric
    score = _referred(benchmark, derivation.score, "derivation", "score")
    length = _referred(benchmark, derivation.length, "derivation", "length")
    if score.derivation or length.derivation or score is length:
        raise Invalid.at("derivation", message=f"'{metric.name}' needs two different inputs that are not derived")
    if metric.unit and score.unit and metric.unit != score.unit:
        raise Invalid.at("derivation", message=f"'{metric.name}' must be in the unit of '{score.name}', {score.unit}")
    inherits = metric.direction is Direction.UNKNOWN or metric.direction_assumed
    return metric.replace(
        unit=metric.unit or score.unit,
        derivation=derivation.model_copy(update={"score": score.name, "length": length.name}),
        **({"direction": score.direction, "direction_assumed": score.direction_assumed} if inherits else {}),
    )


def _direction(name: str, stated: Direction | None) -> dict[str, Any]:
    direction = stated or known_direction(name)
    return {"direction": direction, "direction_assumed": stated is None and direction is not Direction.UNKNOWN}


def new_metric(body: MetricIn) -> Metric:
    return Metric(**dict(body) | _direction(body.name, body.direction))


def subject_of(write: Write, task: str | None, dataset: str) -> dict[str, Any]:
    """The fields of a benchmark that follow from its task and dataset."""
    return {
        "title": benchmark_title(task, dataset),
        "task": task,
        "task_slug": task and _listed_slug(write, Kind.TASK, task),
        "dataset": dataset,
        "dataset_slug": _listed_slug(write, Kind.DATASET, dataset),
    }


def _listed_slug(write: Write, kind: Kind, name: str) -> str:
    stored = names.ensure_one(write, kind, name)
    names.relist(write, kind, [stored.slug] if stored.unused else [])
    return stored.slug


def patch_benchmark(write: Write, slug: str, patch: BenchmarkPatch) -> Benchmark:
    before = benchmarks.get(write, slug)
    sent = {name: getattr(patch, name) for name in patch.model_fields_set - {"reason"}}
    if sent.get("dataset", before.dataset) is None:
        raise Invalid.at("dataset", message="cannot be cleared")
    key_aliases = overlaid(before.key_aliases, patch.key_aliases, canonical_key)
    key = before.replace(key_aliases=key_aliases).rules.key
    links = before.links.replace(**patch.links.model_dump(exclude_unset=True)) if patch.links else None
    after = before.replace(**sent).replace(
        **subject_of(write, sent.get("task", before.task), sent.get("dataset", before.dataset)),
        roles=overlaid(before.roles, patch.roles, key),
        reader_roles=[name for name in before.reader_roles if key(name) not in map(key, patch.roles)],
        key_aliases=key_aliases,
        value_aliases=overlaid_aliases(before.value_aliases, patch.value_aliases, key),
        required_settings=sent.get("required_settings", before.required_settings) or [],
        links=links or (Links() if "links" in sent else before.links),
    )
    return save(write, before, after, patch.reason)


def overlaid(
    held: Mapping[str, Value], changes: Mapping[str, Value | None], key: Callable[[str], str]
) -> dict[str, Value]:
    merged = {key(name): (name, value) for name, value in held.items()}
    for name, value in changes.items():
        if value is None:
            merged.pop(key(name), None)
        else:
            merged[key(name)] = merged.get(key(name), (name,))[0], value
    return dict(merged.values())


def overlaid_aliases(
    held: Mapping[str, Mapping[str, str]], changes: Mapping[str, Mapping[str, str | None]], key: Callable[[str], str]
) -> dict[str, dict[str, str]]:
    """Value aliases, with one entry for each setting however its key is spelled."""
    merged: dict[str, dict[str, str]] = {}
    for setting, aliases in (*held.items(), *changes.items()):
        earlier = next((found for name, found in merged.items() if key(name) == key(setting)), {})
        merged = overlaid(merged, {setting: overlaid(earlier, aliases, fold) or None}, key)
    return merged


def add_metric(write: Write, slug: str, body: MetricIn) -> tuple[Metric, Outcome]:
    """Sending a metric that exists is a retry only if nothing differs."""
    before = benchmarks.get(write, slug)
    if held := before.metrics_by_name.get(fold(body.name)):
        if differing := metric_differences(held, body):
            raise Conflict(
                f"'{held.name}' exists with another {' and '.join(differing)}. PATCH the metric to change it."
            )
        return held, Outcome.UNCHANGED
    return save(write, before, before.replace(metrics=[*before.metrics, new_metric(body)])).metric(
        body.name
    ), Outcome.CREATED


def metric_differences(held: Metric, body: MetricIn) -> list[str]:
    differing = [field for field, stated in body if stated not in (None, getattr(held, field))]
    new_aliases = {fold(alias) for alias in body.aliases} - {fold(name) for name in (held.name, *held.aliases)}
    return [field for field in differing if field != "name" and (field != "aliases" or new_aliases)]


def patch_metric(write: Write, slug: str, name: str, patch: MetricPatch) -> Metric:
    before = benchmarks.get(write, slug)
    held = before.metric(name)
    new_name = patch.name or held.name
    sent = {field: getattr(patch, field) for field in patch.model_fields_set - {"reason"}}
    if "direction" in sent:
        sent |= _direction(new_name, patch.direction)
    aliases = {fold(alias): alias for alias in (*held.aliases, held.name, *(patch.aliases or ()))}
    others = [alias for key, alias in aliases.items() if key != fold(new_name)]
    changed = held.replace(**sent | {"name": new_name, "aliases": others})
    metrics = [changed if metric is held else _following(metric, held, changed) for metric in before.metrics]
    action = "refreshed" if new_name == held.name else "renamed"
    after = save(write, before, before.replace(metrics=metrics), patch.reason, action=action)
    if new_name != held.name and fold(new_name) == fold(held.name):
        revisions.refresh(write, "benchmark", slug, reason=patch.reason)
    return after.metric(new_name)


def _following(metric: Metric, old: Metric, new: Metric) -> Metric:
    """An adjusted score goes on sharing the unit and direction of its raw score."""
    if metric.derivation is None or metric.derivation.score != old.name:
        return metric
    if metric.direction is old.direction is not new.direction:
        metric = metric.replace(direction=new.direction, direction_assumed=new.direction_assumed)
    return metric.replace(unit=new.unit) if metric.unit is old.unit else metric
