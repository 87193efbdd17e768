"""A benchmark without what one merge brought to it. Whatever else has changed since that merge stays."""

from collections.abc import Collection, Sequence
from typing import Any

from app.domain.errors import Conflict
from app.domain.figures import conversion
from app.domain.names import fold
from app.schemas.catalog.benchmarks import Benchmark
from app.schemas.catalog.metrics import Metric
from app.services.identity.benchmark_joins import FILLED_IF_EMPTY, counterpart

_ADOPTED = (*FILLED_IF_EMPTY, "roles", "reader_roles", "required_settings", "key_aliases", "value_aliases")
# What a metric takes from the one that is merged into it, where it has none.
_INHERITED = (("direction", "direction_assumed"), ("derivation",), ("unit",))


def spellings_of(metric: Metric) -> set[str]:
    return {fold(name) for name in (metric.name, *metric.aliases)}


def without_metric_merge(now: Benchmark, name: str, before: Benchmark, after: Benchmark) -> Benchmark:
    """`now` with the metric `name` apart again. `before` and `after` are the benchmark around its merge."""
    source, holder = before.metric(name), now.metrics_by_name.get(fold(name))
    freed, merged = spellings_of(source), after.metric(name)
    if holder is None or spellings_of(holder) <= freed:
        return now
    # The metric that stayed may since have been renamed to one of the names that leave.
    kept_name = merged.name if fold(holder.name) in freed else holder.name
    rest = holder.replace(
        name=kept_name,
        aliases=[alias for alias in holder.aliases if fold(alias) not in freed | {fold(kept_name)}],
        sent_units=[sent for sent in holder.sent_units if fold(sent.name) not in freed],
    )
    if fold(kept_name) == fold(merged.name):
        _refuse_if_relabelled(source, merged, holder)
        rest = _without_inherited(rest, before.metric(merged.name), merged)
    later_units = [s for s in holder.sent_units if s.benchmark and fold(s.name) in freed and s not in source.sent_units]
    metrics = [rest if metric is holder else _with_old_inputs(metric, before, after) for metric in now.metrics]
    metrics.insert(
        _old_position(source, before, metrics), source.replace(sent_units=[*source.sent_units, *later_units])
    )
    primary = before.primary_metric if now.primary_metric == after.primary_metric else now.primary_metric
    return now.replace(metrics=metrics, primary_metric=primary)


def _old_position(source: Metric, before: Benchmark, metrics: Sequence[Metric]) -> int:
    """Just after the nearest of the metrics that came before it."""
    for earlier in reversed(before.metrics[: before.metrics.index(source)]):
        for index, metric in enumerate(metrics):
            if fold(metric.name) == fold(earlier.name):
                return index + 1
    return 0


def _with_old_inputs(metric: Metric, before: Benchmark, after: Benchmark) -> Metric:
    old, new = (side.metrics_by_name.get(fold(metric.name)) for side in (before, after))
    return metric.replace(derivation=old.derivation) if old and new and metric.derivation == new.derivation else metric


def _without_inherited(now: Metric, before: Metric, after: Metric) -> Metric:
    for fields in _INHERITED:
        if all(getattr(now, field) == getattr(after, field) for field in fields):
            now = now.replace(**{field: getattr(before, field) for field in fields})
    if now.sent_units and now.unit is None:
        raise Conflict(f"'{now.name}' has its unit from this merge, and a later one converted to it. Undo that first.")
    return now


def _refuse_if_relabelled(source: Metric, merged: Metric, now: Metric) -> None:
    if conversion(source.unit, merged.unit) and now.unit is not merged.unit:
        raise Conflict(
            f"The merge converted '{source.name}' to {merged.unit}, and '{now.name}' has since been given another "
            f"unit. Set it to {merged.unit} again first."
        )


def without_benchmark_merge(
    now: Benchmark,
    source: Benchmark,
    slugs: Collection[str],
    before: Benchmark,
    after: Benchmark,
    needed: Collection[str] = (),
    leaving: Collection[str] = (),
) -> Benchmark:
    """`now` without what `source`, at `slugs`, brought to it.

    `needed` are the folded names of metrics that the results that stay were sent with, and `leaving` those of the rest.
    """
    metrics = []
    for metric in now.metrics:
        old, new = counterpart(before, metric), counterpart(after, metric)
        sent_units = [sent for sent in metric.sent_units if sent.benchmark not in slugs]
        if old and new:
            if (own := counterpart(source, new)) and fold(metric.name) == fold(new.name):
                _refuse_if_relabelled(own, new, metric)
            brought = spellings_of(new) - spellings_of(old) - {fold(metric.name), *needed}
            aliases = [alias for alias in metric.aliases if fold(alias) not in brought]
            rest = metric.replace(aliases=aliases, sent_units=[s for s in sent_units if fold(s.name) not in brought])
            metrics.append(_without_inherited(rest, old, new))
        elif (names := spellings_of(metric)).intersection(needed) or not (new or names.intersection(leaving)):
            metrics.append(metric.replace(sent_units=sent_units))
    kept = {metric.name for metric in metrics}
    inputs = {name for m in metrics if m.derivation for name in (m.derivation.score, m.derivation.length)}
    metrics += [metric for metric in now.metrics if metric.name in inputs - kept]
    primary = now.primary_metric if now.primary_metric in kept | inputs else None
    fields = {field: _reverted(*(getattr(side, field) for side in (now, before, after))) for field in _ADOPTED}
    return now.replace(metrics=metrics, primary_metric=primary, **fields)


def _reverted(now: Any, before: Any, after: Any) -> Any:
    """`now` without the change from `before` to `after`, entry by entry."""
    if now == after:
        return before
    if isinstance(now, list):
        return [item for item in now if item in before or item not in after]
    if isinstance(now, dict):
        entries = {key: _reverted(value, (before or {}).get(key), (after or {}).get(key)) for key, value in now.items()}
        return {key: value for key, value in entries.items() if value is not None}
    return now


def with_metrics_for(source: Benchmark, merged: Benchmark, sent: Collection[tuple[str, str]]) -> Benchmark:
    """A benchmark that is apart again, with the metrics that were first sent to it while it was merged.

    `sent` holds each slug and metric name that its results were sent with.
    """
    added: dict[str, Metric] = {}
    for slug, name in sent:
        if fold(name) not in source.metrics_by_name and (held := merged.metrics_by_name.get(fold(name))):
            unit = held.unit_sent(slug, name)
            bounds = {} if unit is held.unit else {"min": None, "max": None}
            own = held.replace(name=name, unit=unit, aliases=[], sent_units=[], derivation=None, **bounds)
            added.setdefault(fold(name), own)
    return source.replace(metrics=[*source.metrics, *added.values()])
