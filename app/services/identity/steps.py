"""Merging one method, benchmark or metric into another. Each merge gives the step that can undo it."""

from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

from app.domain.errors import Conflict
from app.domain.terms import Status
from app.schemas.catalog.benchmarks import Benchmark
from app.schemas.catalog.search import Kind
from app.schemas.identity.merges import MergedName, MergeStep, NameKind
from app.schemas.results.result import Result
from app.services import benchmarks
from app.services.boards import grouping
from app.services.catalog import listings
from app.services.catalog.benchmark_edits import check_stored, save
from app.services.identity import benchmark_joins, method_edits, metric_joins, refiling
from app.services.identity.benchmark_joins import MeasuredBenchmark
from app.services.identity.metric_joins import load_extents
from app.services.registry import Edit, Write
from app.services.results import revisions
from app.storage import benchmarks as benchmark_store
from app.storage import changes, search
from app.storage import names as name_store
from app.storage.names import StoredName

MERGED = "merged"


class Made(NamedTuple):
    step: MergeStep
    summary: MergedName


def merge_method(write: Write, source: StoredName, target: StoredName, reason: str | None) -> Made:
    since, before = changes.last_seq(write.connection), listings.get_method(write, target.slug)
    absorbed = [source, *name_store.aliases_of(write.connection, Kind.METHOD, source.slug)]
    name_store.rewrite(write.connection, Kind.METHOD, [replace(row, merged_into=target.slug) for row in absorbed])
    search.replace(write.connection, Kind.METHOD, source.slug, source.name, [])
    count = method_edits.move_results(write, source.slug, target, MERGED, reason)
    method_edits.log_naming(write, before, MERGED, reason)
    step = MergeStep(
        kind=NameKind.METHOD,
        subject=source.slug,
        target=target.slug,
        name=source.name,
        members=[row.name for row in absorbed],
        since=since,
    )
    return Made(step, MergedName(kind=NameKind.METHOD, name=source.name, into=target.name, results=count))


def merge_metric(
    write: Write, benchmark: Benchmark, name: str, into: str, reason: str | None, *, check_sizes: bool = True
) -> Made:
    since, slug = changes.last_seq(write.connection), benchmark.slug
    source, target = benchmark.metric(name), benchmark.metric(into)
    held = MeasuredBenchmark(benchmark, load_extents(write, slug))
    joined = metric_joins.join(held.measured(source), held.measured(target), check_sizes=check_sizes).metric
    metrics = [joined if metric is target else metric for metric in benchmark.metrics if metric is not source]
    after = save(write, benchmark, benchmark.replace(metrics=metrics), reason, logged_as=MERGED, refresh=False)
    count = _refile_all(write, benchmark, after, reason)
    step = MergeStep(
        kind=NameKind.METRIC, subject=slug, target=slug, name=source.name, since=since, before=benchmark, after=after
    )
    summary = MergedName(
        kind=NameKind.METRIC,
        name=source.name,
        into=target.name,
        benchmark=slug,
        results=count,
        conversions=metric_joins.conversion_note(source, target),
    )
    return Made(step, summary)


def merge_benchmark(
    write: Write, source: Benchmark, target: Benchmark, reason: str | None, *, check_sizes: bool = True
) -> Made:
    since = changes.last_seq(write.connection)
    slugs = [source.slug, *sorted(benchmark_store.merged_into_it(write.connection, source.slug))]
    moving, staying = (MeasuredBenchmark(side, load_extents(write, side.slug)) for side in (source, target))
    joined = benchmark_joins.join(moving, staying, check_sizes=check_sizes, slugs=slugs).benchmark
    joined = benchmark_joins.with_settings_of(source, joined, grouping.load(write, target).labels)
    after = save(write, target, joined, reason, action=MERGED)
    count = _refile_all(write, source, after, reason)
    for stored in benchmark_store.get_many(write.connection, slugs).values():
        benchmark_store.save(write.connection, stored.benchmark, new=False, merged_into=after.slug)
    documents = benchmark_store.document_of(source), benchmark_store.document_of(after)
    write.log(Edit("benchmark", source.slug, MERGED, *documents, source.slug, reason))
    write.touch([after.slug, *slugs])
    benchmarks.relist(write, [after.slug])
    step = MergeStep(
        kind=NameKind.BENCHMARK,
        subject=source.slug,
        target=target.slug,
        name=source.title,
        members=slugs,
        since=since,
        before=target,
        after=after,
    )
    notes = benchmark_joins.conversion_notes(source, target)
    return Made(
        step, MergedName(kind=step.kind, name=source.title, into=target.title, results=count, conversions=notes)
    )


def _refile_all(write: Write, old: Benchmark, new: Benchmark, reason: str | None) -> int:
    def refiled(result: Result) -> Result:
        figures = defaultdict(set)
        for name, reading in refiling.moved_readings(result, old, new):
            figures[name].add((reading.value, reading.uncertainty))
        # A retracted result keeps one of its two figures, and its history the other.
        if result.status is not Status.RETRACTED and any(len(differing) > 1 for differing in figures.values()):
            raise Conflict(
                f"Result '{result.id}' on '{old.slug}' has different figures for the two metrics. Correct it first."
            )
        return refiling.refile(result, old, new)

    return revisions.refresh(
        write, "benchmark", old.slug, refiled, lambda result: check_stored(new, result), action=MERGED, reason=reason
    )
