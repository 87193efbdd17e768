"""Storing results. Every new or changed result passes through here, so its row, log entry and revision agree."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from app.domain.derived_ids import fingerprint
from app.domain.entries import known_source
from app.domain.names import fold
from app.domain.settings import Rules, Settings
from app.domain.terms import Status
from app.schemas.catalog.benchmarks import Benchmark
from app.schemas.catalog.search import Kind
from app.schemas.results.result import Result
from app.services import benchmarks, names
from app.services.registry import Edit, Write
from app.storage import papers
from app.storage import results as store
from app.storage.changes import RESULT
from app.storage.results import Link, StoredResult


class Revision(Struct, frozen=True, gc=False):
    """A new result, or a new version of one, with what its history will say."""

    before: StoredResult | None
    after: StoredResult
    action: str
    reason: str | None = None

    @classmethod
    def of(cls, before: StoredResult, result: Result, action: str, reason: str | None = None) -> "Revision":
        """The next version of a stored result."""
        after = replace(before, result=result.replace(version=before.result.version + 1), document="")
        return cls(before, after, action, reason)


def normalize_metrics(benchmark: Benchmark, result: Result) -> Result:
    """The result as its benchmark now has it: metrics under their present names, and derived values worked out.

    A metric that the benchmark dropped when the result's import was undone keeps its name.
    """
    known = benchmark.metrics_by_name
    present = {name: metric.name if (metric := known.get(fold(name))) else name for name in result.values}
    if not benchmark.adjustments and not result.derived and list(present) == list(present.values()):
        return result
    values = {present[name]: value for name, value in result.reported_values.items()}
    reported = {present[name]: result.reported_metrics.get(name, name) for name in result.reported_values}
    derived = {
        name: rule.apply(values[rule.score], values[rule.length])
        for name, rule in benchmark.adjustments.items()
        if name not in values and rule.score in values and rule.length in values
    }
    return result.replace(
        values=values | derived,
        derived=list(derived),
        uncertainty={present[name]: spread for name, spread in result.uncertainty.items()},
        reported_metrics={now: name for now, name in reported.items() if fold(name) != fold(now)},
    )


def fingerprint_of(benchmark: Benchmark, result: Result) -> int:
    source = known_source(result.evaluator, result.paper_id, result.source_url)
    settings = _settings_of(benchmark.rules, msgspec.json.encode(result.config))
    return fingerprint(benchmark.slug, result.method_slug, settings, source)


@lru_cache(maxsize=256)
def _settings_of(rules: Rules, config: bytes) -> Settings:
    """Most results repeat a recent configuration. As JSON it can be a key, and `true` is not `1`."""
    return rules.read(msgspec.json.decode(config))


def store_all(write: Write, revisions: Sequence[Revision], known: Mapping[str, Benchmark] | None = None) -> None:
    """Stores and logs checked results in order. `known` saves loading their benchmarks."""
    results = [revision.after.result for revision in revisions]
    known = known or benchmarks.resolve(write, {result.benchmark for result in results})
    store_with_fingerprints(write, revisions, [fingerprint_of(known[result.benchmark], result) for result in results])


def store_with_fingerprints(write: Write, revisions: Sequence[Revision], prints: Sequence[int]) -> None:
    if not revisions:
        return
    results = [revision.after.result for revision in revisions]
    cited = {result.paper_id for result in results} | {result.origin_paper_id for result in results}
    papers.add_mentioned(write.connection, {id for id in cited if id})
    rows = [store.row_of(revision.after, mark) for revision, mark in zip(revisions, prints, strict=True)]
    new = [row for row, revision in zip(rows, revisions, strict=True) if not revision.before]
    changed = {revision.after.seq: row for row, revision in zip(rows, revisions, strict=True) if revision.before}
    store.add(write.connection, new)
    store.rewrite(write.connection, changed.values())
    _log(write, revisions)
    _update_lists(write, revisions)


def store_statuses(write: Write, revisions: Sequence[Revision]) -> None:
    """A quicker `store_all` for results that leave their boards, each once, and report what they did before."""
    store.rewrite_status(write.connection, [revision.after for revision in revisions])
    _log(write, revisions)


def unlink_successors(write: Write, restored: Sequence[Result], reason: str | None = None) -> None:
    """Takes results that are back on their boards off the `supersedes` of those that had taken their place."""
    ids = {result.id for result in restored}
    successors = store.get_many(write.connection, {result.superseded_by for result in restored if result.superseded_by})
    store_all(
        write,
        [
            Revision.of(
                s, s.result.replace(supersedes=[id for id in s.result.supersedes if id not in ids]), "unlinked", reason
            )
            for s in successors.values()
            if not ids.isdisjoint(s.result.supersedes)
        ],
    )


def _log(write: Write, revisions: Sequence[Revision]) -> None:
    edits = []
    for revision in revisions:
        result, before = revision.after.result, revision.before
        document = (before.document or store.document_of(before.result)) if before else None
        edits.append(Edit(RESULT, result.id, revision.action, document, None, result.benchmark, revision.reason))
    write.log(*edits)
    write.touch(revision.before.result.benchmark for revision in revisions if revision.before)


def _update_lists(write: Write, revisions: Sequence[Revision]) -> None:
    """Lists the benchmarks and methods that now have a result, and unlists a method whose last one moved away."""
    active = [revision for revision in revisions if revision.after.result.status is Status.ACTIVE]
    benchmarks.relist(write, {revision.after.result.benchmark for revision in active})
    # For a new result, `record` has seen to its method.
    names.relist(write, Kind.METHOD, {revision.after.result.method_slug for revision in active if revision.before})
    moved = {
        revision.before.result.method_slug
        for revision in revisions
        if revision.before and revision.before.result.method_slug != revision.after.result.method_slug
    }
    if moved:
        names.unlist(write, Kind.METHOD, store.without_results(write.connection, "method_slug", moved))


def refresh(
    write: Write,
    link: Link,
    value: str,
    change: Callable[[Result], Result] = lambda result: result,
    check: Callable[[Result], None] = lambda _: None,
    *,
    action: str = "renamed",
    reason: str | None = None,
) -> int:
    """Brings the results of a benchmark or method up to date with a change to it, and counts those that changed.

    Each of those gets a new version, and an entry in its history with this action and reason.
    """
    count = 0
    for batch in store.batches(write.connection, link, value):
        changed = [change(stored.result) for stored in batch]
        known = benchmarks.resolve(write, {result.benchmark for result in changed})
        revisions, same = [], []
        for stored, proposed in zip(batch, changed, strict=True):
            result = normalize_metrics(known[proposed.benchmark], proposed)
            check(result)
            if result == stored.result:
                # An alias of a setting changes the fingerprint and not the result.
                same.append(store.row_of(stored, fingerprint_of(known[result.benchmark], result)))
            else:
                revisions.append(Revision.of(stored, result, action, reason))
        store.rewrite(write.connection, same)
        store_all(write, revisions, known)
        write.touch(known)
        count += len(revisions)
    return count
