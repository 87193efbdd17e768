"""What has happened to a snapshot's results since it was made.

Each frozen figure is compared with its result as it is now, so a correction that was taken back is no change.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from app.domain.addresses import Site
from app.domain.errors import Invalid, NotFound, listing
from app.domain.figures import conversion, scaled
from app.domain.names import fold
from app.domain.terms import Status
from app.schemas.base import Notice, Paging
from app.schemas.catalog.benchmarks import Benchmark
from app.schemas.catalog.metrics import Metric
from app.schemas.catalog.search import Kind
from app.schemas.results.changes import FieldChange
from app.schemas.results.result import Result
from app.schemas.suites.frozen import FrozenContext, FrozenFigure
from app.schemas.suites.snapshots import ChangedResult, ChangeKind, SnapshotChanges
from app.services import benchmarks, names
from app.services.registry import Read
from app.services.suites import snapshots
from app.services.suites.snapshot_paths import parse_path
from app.storage import results
from app.storage.suites import snapshots as store

_NAMES = ("method", "benchmark", "metric")


@dataclass(frozen=True, slots=True)
class Changes:
    # The gravest first.
    items: list[ChangedResult]
    notices: list[Notice]

    def count(self, kind: ChangeKind) -> int:
        return len({item.result_id for item in self.items if item.change is kind})


def get_changes(read: Read, id: str, paging: Paging) -> SnapshotChanges:
    summary, _, stored_context = snapshots.get(read, id)
    context = FrozenContext.model_validate_json(stored_context)
    changes = changes_since(read, context.figures)
    try:
        live = {id for id, _ in snapshots.live_answer(read, parse_path(summary.path, Site(""))).figures}
        added = len(live - {figure.result_id for figure in context.figures})
    except (NotFound, Invalid):
        added = None
    shown = paging.cut(changes.items)
    return SnapshotChanges(
        items=shown,
        page=paging.of(len(shown), len(changes.items)),
        snapshot=summary,
        added=added,
        notices=changes.notices,
        **{kind.value: changes.count(kind) for kind in ChangeKind},
    )


def changes_since(read: Read, figures: Sequence[FrozenFigure]) -> Changes:
    now = _results(read, {figure.result_id for figure in figures})
    successors = _results(read, {result.superseded_by for result in now.values() if result.superseded_by})
    boards = benchmarks.resolve(read, {result.benchmark for result in now.values()})
    methods = names.find_many(read, Kind.METHOD, {figure.method_slug for figure in figures})
    items, relabelled = [], []
    for then in figures:
        result = now[then.result_id]
        current = FrozenFigure.of(result, _metric_now(then, result, boards.get(result.benchmark)))
        merged = then.method_slug in methods and methods[then.method_slug].slug == result.method_slug
        if item := _change(then, current, successors.get(result.superseded_by or ""), merged=merged):
            items.append(item)
        if then.direction is not current.direction or _unit_relabelled(then, current):
            relabelled.append(f"{current.benchmark}: {current.metric}")
    logged = store.last_changes(read.connection, {item.result_id for item in items})
    items = [item.replace(at=logged[item.result_id].at, reason=logged[item.result_id].reason) for item in items]
    items.sort(key=lambda item: list(ChangeKind).index(item.change))
    return Changes(items, list(_notices(items, len(now), relabelled)))


def _results(read: Read, ids: set[str]) -> dict[str, Result]:
    return {id: stored.result for id, stored in results.get_many(read.connection, ids).items()}


def _metric_now(then: FrozenFigure, result: Result, benchmark: Benchmark | None) -> Metric:
    """A metric that was renamed or merged is found by its old name. One that is gone is taken as it was."""
    # After a merge is undone, the result has its value under the name that it was reported with.
    keys = [fold(name) for name in (then.metric, then.reported_metric) if name]
    known = [benchmark.metrics_by_name[key] for key in keys if benchmark and key in benchmark.metrics_by_name]
    found = min(known, key=lambda metric: metric.name not in result.values, default=None)
    return found or Metric(name=then.metric, unit=then.unit, direction=then.direction)


def _converted(then: FrozenFigure, now: FrozenFigure) -> bool:
    """Whether the figure is the same on another scale, as after a merge into a board of percentages."""
    factor = conversion(then.unit, now.unit)
    return bool(factor and then.value is not None and scaled(then.value, factor) == now.value)


def _unit_relabelled(then: FrozenFigure, now: FrozenFigure) -> bool:
    return then.unit is not None and then.unit is not now.unit and not _converted(then, now)


def _change(then: FrozenFigure, now: FrozenFigure, successor: Result | None, *, merged: bool) -> ChangedResult | None:
    before, after = ({"value": one.value, **one.details, **one.model_dump(include={*_NAMES})} for one in (then, now))
    fields = [
        FieldChange(field=name, before=before.get(name), after=after.get(name))
        for name in {**before, **after}
        if before.get(name) != after.get(name)
    ]
    harmless = {"benchmark", "metric", "method"} if merged else {"benchmark", "metric"}
    if _converted(then, now):
        harmless |= {"value", "uncertainty"}
    if now.status is not then.status and now.status is not Status.ACTIVE:
        kind = ChangeKind(now.status.value)
    elif fields:
        kind = ChangeKind.RENAMED if all(one.field in harmless for one in fields) else ChangeKind.CORRECTED
    else:
        return None
    values_now = {ChangeKind.RETRACTED: None, ChangeKind.SUPERSEDED: successor and successor.values.get(now.metric)}
    return ChangedResult(
        result_id=then.result_id,
        change=kind,
        benchmark=then.benchmark,
        method=then.method,
        metric=then.metric,
        value=then.value,
        value_now=values_now.get(kind, now.value),
        superseded_by=successor and successor.id,
        fields=fields,
        at=None,
        reason=None,
    )


def _notices(items: Sequence[ChangedResult], total: int, relabelled: Sequence[str]) -> Iterator[Notice]:
    counts = Counter(kind for kind, _ in dict.fromkeys((item.change, item.result_id) for item in items))
    if grave := [f"{count:,} {kind}" for kind, count in counts.items() if kind is not ChangeKind.RENAMED]:
        message = f"Results have changed since this snapshot was made: {', '.join(grave)}, of {total:,}."
        yield Notice(code="changed_since", message=f"{message} The figures here are as they were then.")
    if relabelled:
        message = (
            f"Since this snapshot was made, the unit or direction was changed for {listing(dict.fromkeys(relabelled))}."
        )
        yield Notice(code="metric_changed_since", message=message)
