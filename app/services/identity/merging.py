"""Merges. One holds a step for each name that it merged away, and is undone as a whole."""

import secrets
from collections.abc import Sequence

from app.domain.errors import Invalid, NotFound
from app.domain.names import fold
from app.domain.nearest import nearest_names
from app.schemas.base import Paging
from app.schemas.catalog.benchmarks import Benchmark
from app.schemas.catalog.metrics import Metric, MetricMerge
from app.schemas.catalog.names import Merge, MethodDetail
from app.schemas.catalog.search import Kind
from app.schemas.identity.merges import MERGE_PREFIX, MergeIn, MergeList, MergeRecord, NameKind
from app.services import benchmarks, names
from app.services.catalog import listings
from app.services.identity import steps
from app.services.identity.steps import Made
from app.services.registry import Edit, Read, Write
from app.storage import benchmarks as benchmark_store
from app.storage.identity import matches
from app.storage.identity import merges as store


def record(write: Write, made: Sequence[Made], reason: str | None) -> MergeRecord:
    """Stores the steps that were just made as one merge."""
    merge = MergeRecord(
        id=MERGE_PREFIX + secrets.token_hex(6) if made and not write.dry_run else None,
        merged=len(made),
        names=[one.summary for one in made],
        at=write.now,
        actor=write.actor.name,
        reason=reason,
        dry_run=write.dry_run,
    )
    if merge.id:
        store.add(write.connection, merge, [one.step for one in made])
        write.log(Edit("merge", merge.id, "merged", None, merge.model_dump_json(), reason=reason))
    return merge


def list_merges(read: Read, paging: Paging) -> MergeList:
    return MergeList.of(*store.page(read.connection, paging), paging)


def get_merge(read: Read, id: str) -> MergeRecord:
    if found := store.get(read.connection, id):
        return found
    raise NotFound(f"No merge has the id '{id}'. GET /merges lists them.", code="unknown_merge")


def merge_by_name(write: Write, body: MergeIn) -> MergeRecord:
    """Merges what two names stand for. Where they already stand for one thing, it changes nothing."""
    if fold(body.name) == fold(body.into) and body.kind is NameKind.METRIC:
        raise Invalid.at("body", "into", message="is this same metric")
    made = []
    if body.kind is NameKind.METHOD:
        source, target = (names.named(write, Kind.METHOD, name) for name in (body.name, body.into))
        if source != target:
            made.append(steps.merge_method(write, source, target, body.reason))
    elif body.kind is NameKind.BENCHMARK:
        old, kept = (benchmarks.named(write, name) for name in (body.name, body.into))
        if old.slug != kept.slug:
            made.append(steps.merge_benchmark(write, old, kept, body.reason))
    else:
        for benchmark in _having_both(write, body):
            if benchmark.metric(body.name) is not benchmark.metric(body.into):
                made.append(steps.merge_metric(write, benchmark, body.name, body.into, body.reason))
    return record(write, made, body.reason)


def _having_both(read: Read, body: MergeIn) -> list[Benchmark]:
    if body.benchmark:
        return [benchmarks.named(read, body.benchmark)]
    listed = matches.listed_benchmarks(read.connection)
    for name in (body.name, body.into):
        if not any(fold(name) in benchmark.metrics_by_name for benchmark in listed):
            nearest = nearest_names(name, (metric.name for benchmark in listed for metric in benchmark.metrics))
            raise NotFound(f"No benchmark has a metric '{name}'.{nearest}", code="unknown_metric")
    if both := [b for b in listed if fold(body.name) in b.metrics_by_name and fold(body.into) in b.metrics_by_name]:
        return both
    raise NotFound(f"No benchmark has both '{body.name}' and '{body.into}'.", code="unknown_metric")


def merge_method(write: Write, slug: str, merge: Merge) -> MethodDetail:
    target = names.find(write, Kind.METHOD, merge.into)
    if target is None:
        raise Invalid.at("body", "into", message=f"No method is called '{merge.into}'", code="unknown_method")
    made = []
    if slug == target.slug or names.filter_slug(write, Kind.METHOD, slug) != target.slug:
        source = names.get(write, Kind.METHOD, slug)
        if source == target:
            raise Invalid.at("body", "into", message="is this same method")
        made.append(steps.merge_method(write, source, target, merge.reason))
    return listings.get_method(write, target.slug).replace(merge_id=record(write, made, merge.reason).id)


def merge_benchmark(write: Write, slug: str, merge: Merge) -> Benchmark:
    target = benchmarks.named_in(write, merge.into, "body", "into")
    made = []
    if slug not in benchmark_store.merged_into_it(write.connection, target.slug):
        source = benchmarks.get(write, slug)
        if source.slug == target.slug:
            raise Invalid.at("body", "into", message="is this same benchmark")
        # Here and below, these routes have always merged metrics without a unit, whatever their values.
        made.append(steps.merge_benchmark(write, source, target, merge.reason, check_sizes=False))
    return benchmarks.get(write, target.slug).replace(merge_id=record(write, made, merge.reason).id)


def merge_metric(write: Write, slug: str, merge: MetricMerge) -> Metric:
    benchmark = benchmarks.get(write, slug)
    made = []
    if benchmark.metric(merge.metric) is not benchmark.metric(merge.into):
        made.append(steps.merge_metric(write, benchmark, merge.metric, merge.into, merge.reason, check_sizes=False))
    return benchmarks.get(write, slug).metric(merge.into).replace(merge_id=record(write, made, merge.reason).id)
