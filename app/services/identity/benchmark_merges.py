"""Merging two benchmarks, or two metrics of one. No value changes, and the old names go on working."""

from app.domain.errors import Conflict, Invalid
from app.domain.names import fold
from app.domain.terms import DecidedBy, Direction
from app.domain.vocabulary import canonical_key
from app.schemas.catalog.benchmarks import Benchmark
from app.schemas.catalog.metrics import Metric, MetricMerge
from app.schemas.catalog.names import Merge
from app.services import benchmarks
from app.services.boards import grouping
from app.services.catalog.benchmark_edits import check_stored, overlaid, overlaid_aliases, save
from app.services.registry import Edit, Write
from app.services.results import revisions
from app.storage import benchmarks as store
from app.storage import results

_FILLED_IF_EMPTY = ("description", "does_not_mean", "examples", "licence")


def merge_metric(write: Write, slug: str, merge: MetricMerge) -> Metric:
    benchmark = benchmarks.get(write, slug)
    source, target = benchmark.metric(merge.metric), benchmark.metric(merge.into)
    if source is target:
        return target
    joined = _joined(source, target)
    for stored in (stored for batch in results.batches(write.connection, "benchmark", slug) for stored in batch):
        result, values = stored.result, stored.result.reported_values
        said = {(values[m.name], result.uncertainty.get(m.name)) for m in (source, target) if m.name in values}
        if len(said) > 1:
            raise Conflict(f"Result '{result.id}' has different figures for the two metrics. Correct it first.")
    metrics = [joined if metric is target else metric for metric in benchmark.metrics if metric is not source]
    return save(write, benchmark, benchmark.replace(metrics=metrics), merge.reason).metric(target.name)


def _joined(source: Metric, target: Metric) -> Metric:
    # Converting would be no cure: scripts that still use the old name would go on sending the old unit.
    if source.unit != target.unit:
        units = f"'{source.name}' is {source.unit or 'without one'}, '{target.name}' {target.unit or 'without one'}"
        raise Conflict(f"Only metrics of one unit can be merged: {units}.")
    if source.direction.sign * target.direction.sign < 0:
        raise Conflict(f"'{source.name}' and '{target.name}' have opposite directions, so they are not one metric.")
    if source.derivation and target.derivation and source.derivation != target.derivation:
        raise Conflict(f"'{source.name}' and '{target.name}' are derived differently, so they are not one metric.")
    known = source if target.direction is Direction.UNKNOWN else target
    aliases = {fold(name): name for name in (*target.aliases, source.name, *source.aliases)}
    return target.replace(
        aliases=[name for key, name in aliases.items() if key != fold(target.name)],
        direction=known.direction,
        direction_assumed=known.direction_assumed,
        derivation=target.derivation or source.derivation,
    )


def merge_benchmark(write: Write, slug: str, merge: Merge) -> Benchmark:
    target = benchmarks.named_in(write, merge.into, "body", "into")
    if slug in store.merged_into_it(write.connection, target.slug):
        return target
    source = benchmarks.get(write, slug)
    if source.slug == target.slug:
        raise Invalid.at("body", "into", message="is this same benchmark")
    if source.examples and target.examples and source.examples != target.examples:
        raise Conflict(
            f"'{slug}' has {source.examples:,} examples and '{target.slug}' {target.examples:,}, so their results "
            "cannot be ranked together. If one of the sizes is wrong, correct it first."
        )
    merged = save(write, target, _widened(write, target, source), merge.reason)
    revisions.refresh(
        write, "benchmark", slug, lambda r: r.replace(benchmark=merged.slug), lambda r: check_stored(merged, r)
    )
    for stored in store.get_many(write.connection, [slug, *store.merged_into_it(write.connection, slug)]).values():
        store.save(write.connection, stored.benchmark, new=False, merged_into=merged.slug)
    before, after = store.document_of(source), store.document_of(merged)
    write.log(Edit("benchmark", slug, "merged", before, after, slug, merge.reason))
    write.touch([merged.slug])
    return benchmarks.get(write, merged.slug)


def _counterpart(target: Benchmark, metric: Metric) -> Metric | None:
    spellings = map(fold, (metric.name, *metric.aliases))
    return next((target.metrics_by_name[name] for name in spellings if name in target.metrics_by_name), None)


def _restated(metric: Metric, source: Benchmark, target: Benchmark) -> Metric:
    """The metric with its inputs under the names that the target has for them."""
    if (derivation := metric.derivation) is None:
        return metric
    inputs = {"score": source.metric(derivation.score), "length": source.metric(derivation.length)}
    names = {field: (_counterpart(target, own) or own).name for field, own in inputs.items()}
    return metric.replace(derivation=derivation.model_copy(update=names))


def _widened(write: Write, target: Benchmark, source: Benchmark) -> Benchmark:
    """The target with what it lacks of the source. Where both say something, the target's word stands."""
    metrics = {metric.name: metric for metric in target.metrics}
    taken: dict[str, str] = {}
    for metric in source.metrics:
        held = _counterpart(target, metric)
        if held and taken.setdefault(held.name, metric.name) != metric.name:
            raise Conflict(f"'{taken[held.name]}' and '{metric.name}' would both be '{held.name}'. Merge them first.")
        metrics[(held or metric).name] = _joined(_restated(metric, source, target), held) if held else metric

    rules, in_use = target.rules, grouping.load(write, target).labels
    # A role is adopted only where it cannot regroup the target's own results.
    roles = {
        name: role
        for name, role in source.roles.items()
        if (key := rules.key(name)) not in in_use and rules.role(key)[1] is not DecidedBy.CURATOR
    }
    required = [name for name in source.required_settings if rules.key(name) not in rules.required]
    key_aliases = overlaid(source.key_aliases, target.key_aliases, canonical_key)
    joined_key = target.replace(key_aliases=key_aliases).rules.key
    return target.replace(
        **{field: getattr(target, field) or getattr(source, field) for field in _FILLED_IF_EMPTY},
        metrics=list(metrics.values()),
        roles=roles | target.roles,
        required_settings=[*target.required_settings, *required],
        key_aliases=key_aliases,
        value_aliases=overlaid_aliases(source.value_aliases, target.value_aliases, joined_key),
    )
