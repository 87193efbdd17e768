"""Undoing a merge. Each result goes to the name that it was sent with, and what was corrected since stays so."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from app.domain.errors import Conflict
from app.domain.names import fold
from app.domain.terms import Status
from app.schemas.catalog.benchmarks import Benchmark
from app.schemas.catalog.search import Kind
from app.schemas.identity.merges import MergeRecord, MergeStep, NameKind
from app.schemas.results.result import Result
from app.services import benchmarks, names
from app.services.catalog import listings
from app.services.catalog.benchmark_edits import save
from app.services.identity import merging, method_edits, origins, refiling, withdrawals
from app.services.registry import Edit, Write
from app.services.results import revisions
from app.services.results.revisions import Revision
from app.storage import benchmarks as benchmark_store
from app.storage import changes, results, search
from app.storage import names as name_store
from app.storage.changes import LogEntry
from app.storage.identity import merges as store
from app.storage.identity.merges import StoredStep
from app.storage.results import StoredResult

UNMERGED = "unmerged"


def undo_merge(write: Write, id: str) -> MergeRecord:
    """Undoes all of a merge or, with the reason, none of it. Undoing it again changes nothing."""
    merge = merging.get_merge(write, id)
    if merge.undone_at:
        return merge.replace(restored=0, dry_run=write.dry_run)
    reason, restored = f"Undid {id}.", 0
    # From the last step back, so that none of them is in the way of another.
    for held in reversed(store.steps_of(write.connection, id)):
        restored += _UNDO[held.step.kind](write, held, reason)
        store.remove_step(write.connection, held.seq)
    undone = merge.replace(undone_at=write.now, undone_by=write.actor.name, restored=restored)
    store.rewrite(write.connection, undone)
    write.log(Edit("merge", id, "undone", merge.model_dump_json(), undone.model_dump_json()))
    return undone.replace(dry_run=write.dry_run)


def _unmerge_method(write: Write, held: StoredStep, reason: str) -> int:
    step, connection = held.step, write.connection
    root = name_store.by_slug(connection, Kind.METHOD, [step.subject])[step.subject].merged_into or ""
    before = listings.get_method(write, root)
    _take_name_back(write, step)
    rows = name_store.by_name(connection, Kind.METHOD, step.members)
    if any(row.slug == root for row in rows):
        raise Conflict(
            f"The method '{root}' has since taken the name '{before.name}'. Give it its own name again first."
        )
    leaving = [replace(row, merged_into=None if row.slug == step.subject else step.subject) for row in rows]
    name_store.rewrite(connection, Kind.METHOD, leaving)
    source, kept = (names.get(write, Kind.METHOD, slug) for slug in (step.subject, root))
    if not source.unused:
        search.replace(connection, Kind.METHOD, source.slug, source.name, [row.name for row in leaving])
    spellings = set(map(fold, step.members))

    def refiled(result: Result) -> Result:
        return method_edits.filed_under(
            source if fold(result.reported_method or result.method) in spellings else kept, result
        )

    count = revisions.refresh(write, "method_slug", root, refiled, action=UNMERGED, reason=reason)
    method_edits.log_naming(write, before, UNMERGED, reason)
    # The method that stayed may have been merged on, taking these names along.
    target = step.target
    while later := store.merged_away(connection, NameKind.METHOD, target):
        members = [name for name in later.step.members if fold(name) not in spellings]
        store.rewrite_step(connection, later.seq, later.step.replace(members=members))
        target = later.step.target
    return count


def _take_name_back(write: Write, step: MergeStep) -> None:
    """A method that is renamed to one of its aliases trades names with it. This trades them back."""
    own = name_store.by_slug(write.connection, Kind.METHOD, [step.subject])[step.subject]
    for holder in name_store.by_name(write.connection, Kind.METHOD, [step.name]):
        if holder.slug != own.slug:
            rows = [replace(holder, name=""), replace(own, name=holder.name), replace(holder, name=own.name)]
            name_store.rewrite(write.connection, Kind.METHOD, rows)


def _unmerge_metric(write: Write, held: StoredStep, reason: str) -> int:
    step = held.step
    now, (before, after) = _unmerged_target(write, step), _documents(step)

    def withdrawn(benchmark: Benchmark, _: bool = False) -> Benchmark:
        return withdrawals.without_metric_merge(benchmark, step.name, before, after)

    apart = save(write, now, withdrawn(now), reason, logged_as=UNMERGED, refresh=False)
    _withdraw_from_later_steps(write, held, withdrawn)
    count = 0
    for batch in _with_histories(write, now.slug):
        count += _refile(
            write, [(stored, stored.result, history) for stored, history in batch], step, now, apart, reason
        )
    return count


def _unmerge_benchmark(write: Write, held: StoredStep, reason: str) -> int:
    step, connection = held.step, write.connection
    now, (before, after) = _unmerged_target(write, step), _documents(step)
    _refuse_if_built_on(write, held)
    absorbed = benchmark_store.get_many(connection, step.members)
    leaving, needed = _sort_results(write, step, now)
    others = set(benchmark_store.merged_into_it(connection, now.slug)) - set(step.members)
    needed |= {
        name for s in benchmark_store.get_many(connection, others).values() for name in s.benchmark.metrics_by_name
    }
    sent = dict.fromkeys(
        (refiling.sent_to(result), reading.sent_as)
        for _, result, _ in leaving
        for reading in refiling.readings_of(result).values()
    )
    source = withdrawals.with_metrics_for(absorbed[step.subject].benchmark, now, sent)
    leaving_names = {fold(name) for _, name in sent}

    def withdrawn(benchmark: Benchmark, keep_needed: bool) -> Benchmark:
        kept = needed if keep_needed else ()
        return withdrawals.without_benchmark_merge(benchmark, source, step.members, before, after, kept, leaving_names)

    for slug, stored in absorbed.items():
        if slug == source.slug:
            benchmark_store.save(connection, source, new=False)
        else:
            benchmark_store.save(connection, stored.benchmark, new=False, merged_into=source.slug)
    documents = benchmark_store.document_of(now), benchmark_store.document_of(source)
    write.log(Edit("benchmark", source.slug, UNMERGED, *documents, source.slug, reason))
    write.touch([now.slug, *step.members])
    count = _refile(write, leaving, step, now, source, reason)
    apart = save(write, now, withdrawn(now, True), reason, logged_as=UNMERGED, refresh=False)
    _withdraw_from_later_steps(write, held, withdrawn)
    # Those that stay lose what was derived by the other benchmark's rules.
    revisions.refresh(
        write, "benchmark", now.slug, lambda r: refiling.refile(r, now, apart), action=UNMERGED, reason=reason
    )
    return count


_UNDO = {NameKind.METHOD: _unmerge_method, NameKind.METRIC: _unmerge_metric, NameKind.BENCHMARK: _unmerge_benchmark}
# A stored result, the same with the slug that it was sent to, and its history.
_Traced = tuple[StoredResult, Result, Sequence[LogEntry]]


def _documents(step: MergeStep) -> tuple[Benchmark, Benchmark]:
    assert step.before
    assert step.after
    return step.before, step.after


def _unmerged_target(write: Write, step: MergeStep) -> Benchmark:
    if later := store.merged_away(write.connection, NameKind.BENCHMARK, step.target):
        raise Conflict(
            f"'{step.target}' has since been merged into '{later.step.target}'. Undo {later.merge_id} first.",
            code="later_merge",
        )
    return benchmarks.get(write, step.target)


def _refuse_if_built_on(write: Write, held: StoredStep) -> None:
    """Refuses while a metric that the benchmark's merge brought or changed is part of a later merge of metrics."""
    before, after = _documents(held.step)
    changed = {name for m in after.metrics if m not in before.metrics for name in withdrawals.spellings_of(m)}
    for later in reversed(store.later_on_benchmark(write.connection, held.step.target, held.seq)):
        if later.step.kind is NameKind.METRIC:
            merged = _documents(later.step)[1].metric(later.step.name)
            if changed & withdrawals.spellings_of(merged):
                raise Conflict(
                    f"'{later.step.name}' has since been merged into '{merged.name}' on '{after.slug}', which joins "
                    f"metrics of both benchmarks. Undo {later.merge_id} first.",
                    code="later_merge",
                )


def _withdraw_from_later_steps(
    write: Write, held: StoredStep, withdrawn: Callable[[Benchmark, bool], Benchmark]
) -> None:
    """Rewrites later merges on the benchmark as if this one had never been, so that they too are undone exactly."""
    for later in store.later_on_benchmark(write.connection, held.step.target, held.seq):
        before, after = _documents(later.step)
        step = later.step.replace(before=withdrawn(before, False), after=withdrawn(after, True))
        store.rewrite_step(write.connection, later.seq, step)


def _with_histories(write: Write, slug: str) -> Iterator[list[tuple[StoredResult, list[LogEntry]]]]:
    for batch in results.batches(write.connection, "benchmark", slug):
        histories = changes.histories(write.connection, "result", [stored.result.id for stored in batch])
        yield [(stored, histories[stored.result.id]) for stored in batch]


def _sort_results(write: Write, step: MergeStep, now: Benchmark) -> tuple[list[_Traced], set[str]]:
    """The results that go back, and the folded names of the metrics that the others were sent with."""
    leaving: list[_Traced] = []
    needed: set[str] = set()
    reproduced = {}
    for batch in _with_histories(write, now.slug):
        for stored, history in batch:
            result = stored.result
            if step.untraced and result.reported_benchmark in (None, *step.members[:1]):
                slug = origins.traced_slug(stored, history, step.members)
                result = result.replace(reported_benchmark=slug or result.reported_benchmark)
            if result.reported_benchmark in step.members:
                leaving.append((stored, result, history))
            else:
                needed |= {fold(reading.sent_as) for reading in refiling.readings_of(result).values()}
            if result.reproduces and result.status is not Status.RETRACTED:
                reproduced[result.id] = result.reproduces
    ids = {result.id for _, result, _ in leaving}
    for id, original in reproduced.items():
        if (id in ids) != (original in ids):
            raise Conflict(
                f"Result '{id}' reproduces '{original}', which would be on another benchmark. Correct it first."
            )
    return leaving, needed


def _refile(
    write: Write, traced: Sequence[_Traced], step: MergeStep, old: Benchmark, new: Benchmark, reason: str
) -> int:
    changed = []
    for stored, result, history in traced:
        refiled = refiling.refile(result, old, new, origins.before_entry(history, step.since))
        if refiled != stored.result:
            changed.append(Revision.of(stored, refiled, UNMERGED, reason))
    revisions.store_all(write, changed, {new.slug: new})
    return len(changed)
