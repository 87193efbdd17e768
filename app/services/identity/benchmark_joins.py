"""Whether two benchmarks can be one, and the benchmark that they make."""

from collections.abc import Container, Mapping, Sequence
from typing import NamedTuple

from app.domain.errors import Conflict
from app.domain.names import fold
from app.domain.terms import DecidedBy
from app.domain.vocabulary import canonical_key
from app.schemas.catalog.benchmarks import Benchmark
from app.schemas.catalog.metrics import Metric
from app.services.catalog.benchmark_edits import overlaid, overlaid_aliases
from app.services.identity import metric_joins
from app.services.identity.metric_joins import Extent, Measured

FILLED_IF_EMPTY = ("description", "does_not_mean", "examples", "licence")


class MeasuredBenchmark(NamedTuple):
    benchmark: Benchmark
    extents: Mapping[str, Extent]

    def measured(self, metric: Metric) -> Measured:
        return Measured(metric, self.benchmark.slug, self.extents.get(metric.name))


def counterpart(benchmark: Benchmark, metric: Metric) -> Metric | None:
    """The benchmark's metric that shares a name or an alias with another benchmark's."""
    spellings = map(fold, (metric.name, *metric.aliases))
    return next((benchmark.metrics_by_name[name] for name in spellings if name in benchmark.metrics_by_name), None)


def join(
    source: MeasuredBenchmark, target: MeasuredBenchmark, *, check_sizes: bool = True, slugs: Sequence[str] = ()
) -> MeasuredBenchmark:
    """The target with the metrics and descriptions that it lacks, or a `Conflict` that says why they are not one."""
    old, kept = source.benchmark, target.benchmark
    if old.examples and kept.examples and old.examples != kept.examples:
        raise Conflict(
            f"'{old.slug}' has {old.examples:,} examples and '{kept.slug}' {kept.examples:,}, so their results "
            "cannot be ranked together. If one of the sizes is wrong, correct it first."
        )
    metrics = {metric.name: target.measured(metric) for metric in kept.metrics}
    taken: dict[str, str] = {}
    for metric in old.metrics:
        if (held := counterpart(kept, metric)) is None:
            metrics[metric.name] = source.measured(metric)
            continue
        if taken.setdefault(held.name, metric.name) != metric.name:
            raise Conflict(f"'{taken[held.name]}' and '{metric.name}' would both be '{held.name}'. Merge them first.")
        for name in metric.aliases:
            if (other := kept.metrics_by_name.get(fold(name), held)) is not held:
                raise Conflict(f"'{name}' would name both '{held.name}' and '{other.name}'. Merge them first.")
        moving = source.measured(_with_target_inputs(metric, old, kept))
        metrics[held.name] = metric_joins.join(moving, metrics[held.name], check_sizes=check_sizes, slugs=slugs)
    joined = kept.replace(
        **{field: getattr(kept, field) or getattr(old, field) for field in FILLED_IF_EMPTY},
        metrics=[measured.metric for measured in metrics.values()],
    )
    return MeasuredBenchmark(joined, {name: m.extent for name, m in metrics.items() if m.extent})


def conversion_notes(source: Benchmark, target: Benchmark) -> list[str]:
    pairs = ((metric, counterpart(target, metric)) for metric in source.metrics)
    return [note for metric, held in pairs if held for note in metric_joins.conversion_note(metric, held)]


def _with_target_inputs(metric: Metric, source: Benchmark, target: Benchmark) -> Metric:
    """A derived metric with its inputs under the names that the target has for them."""
    if (derivation := metric.derivation) is None:
        return metric
    inputs = {"score": source.metric(derivation.score), "length": source.metric(derivation.length)}
    names = {field: (counterpart(target, own) or own).name for field, own in inputs.items()}
    return metric.replace(derivation=derivation.model_copy(update=names))


def with_settings_of(source: Benchmark, target: Benchmark, in_use: Container[str]) -> Benchmark:
    """The target with the source's declarations about settings. Where both declare something, the target's stands."""
    rules = target.rules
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
        roles=roles | target.roles,
        reader_roles=[*target.reader_roles, *(name for name in source.reader_roles if name in roles)],
        required_settings=[*target.required_settings, *required],
        key_aliases=key_aliases,
        value_aliases=overlaid_aliases(source.value_aliases, target.value_aliases, joined_key),
    )
