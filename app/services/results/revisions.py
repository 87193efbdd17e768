"""Storing results. Every new or changed result passes through here, so its row, log entry and revision agree."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from app.domain.derived_ids import fingerprint
from app.domain.entries import known_source
from app.domain.names import fold
from app.schemas.catalog.benchmarks import Benchmark
from app.schemas.results.result import Result
from app.services import benchmarks
from app.services.registry import Edit, Write
from app.storage import papers
from app.storage import results as store
from app.storage.results import Link, StoredResult


@dataclass(frozen=True, slots=True)
class Revision:
    before: StoredResult | None
    after: StoredResult
    action: str
    reason: str | None = None

    @classmethod
    def of(cls, before: StoredResult, result: Result, action: str, reason: str | None = None) -> "Revision":
        """The next version of a stored result."""
        return cls(before, replace(before, result=result.replace(version=before.result.version + 1)), action, reason)


def normalize_metrics(benchmark: Benchmark, result: Result) -> Result:
    """The result as its benchmark now has it: metrics under their present names, and derived values worked out."""
    known = benchmark.metrics_by_name
    if not benchmark.adjustments and not result.derived and all(known[fold(n)].name == n for n in result.values):
        return result
    present = {name: known[fold(name)].name for name in result.reported_values}
    reported = {now: result.reported_metrics.get(name, name) for name, now in present.items()}
    values = {present[name]: value for name, value in result.reported_values.items()}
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
    return fingerprint(benchmark.slug, result.method_slug, benchmark.rules.read(result.config), source)


def store_all(write: Write, revisions: Sequence[Revision], known: Mapping[str, Benchmark] | None = None) -> list[int]:
    """Stores and logs settled results in order, and gives their fingerprints. `known` saves loading benchmarks."""
    known = known or benchmarks.resolve(write, {revision.after.result.benchmark for revision in revisions})
    new: list[dict[str, Any]] = []
    changed: list[dict[str, Any]] = []
    edits, prints, cited = [], [], set()
    for revision in revisions:
        result = revision.after.result
        prints.append(fingerprint_of(known[result.benchmark], result))
        row = store.row_of(revision.after, prints[-1])
        (changed if revision.before else new).append(row)
        before = revision.before.result.model_dump_json() if revision.before else None
        edits.append(
            Edit("result", result.id, revision.action, before, row["document"], result.benchmark, revision.reason)
        )
        cited |= {result.paper_id, result.origin_paper_id}
    papers.add_mentioned(write.connection, {id for id in cited if id})
    store.add(write.connection, new)
    store.rewrite(write.connection, changed)
    write.log(*edits)
    write.touch(revision.before.result.benchmark for revision in revisions if revision.before)
    return prints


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
