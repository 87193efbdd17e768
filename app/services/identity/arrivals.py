"""Telling an import that it brought names that match others. Only the names near its own are looked at."""

from collections.abc import Collection, Iterator, Sequence
from itertools import chain

from app.domain.phrases import first_few
from app.schemas.base import Notice
from app.schemas.catalog.search import Kind
from app.schemas.identity.matches import Match
from app.services import benchmarks
from app.services.identity import benchmark_matches, method_matches, metric_matches
from app.services.registry import Read
from app.storage.identity import match_keys
from app.storage.identity import matches as store

_EXAMPLES = 3
_METHODS_AT_A_TIME = 2000


def match_notices(read: Read, since: int, benchmark_slugs: Collection[str]) -> list[Notice]:
    """The notice for an import whose entries in the change log follow `since`, if a name that it added has a match."""
    changed = store.benchmarks_changed_after(read.connection, since).intersection(benchmark_slugs)
    new_methods = store.methods_new_after(read.connection, since)
    found = chain(_of_methods(read, sorted(new_methods)), _of_benchmarks(read, sorted(changed)))
    pairs = [f"'{match.names[0]}' and '{match.into}'" for match in found]
    if not pairs:
        return []
    examples = first_few(pairs, _EXAMPLES)
    message = f"Some names seem to mean the same: {examples}. `likewise match` lists them. Nothing was merged."
    return [Notice(code="names_match", message=message)]


def _of_methods(read: Read, slugs: Sequence[str]) -> Iterator[Match]:
    for start in range(0, len(slugs), _METHODS_AT_A_TIME):
        own = set(slugs[start : start + _METHODS_AT_A_TIME])
        names = [row.name for row in store.method_names(read.connection, own)]
        if near := match_keys.slugs_near(read.connection, Kind.METHOD, names, shared=True):
            yield from (m for m, _ in method_matches.find(read, near, possible=False).matches if own & {*m.slugs})


def _of_benchmarks(read: Read, slugs: Sequence[str]) -> Iterator[Match]:
    for batch in benchmarks.in_batches(read, slugs):
        own = {benchmark.slug: benchmark for benchmark in batch.values()}
        datasets = match_keys.slugs_near(read.connection, Kind.DATASET, {b.dataset for b in own.values()})
        near = benchmarks.resolve(read, [b.slug for b, _ in store.benchmarks_on(read.connection, datasets)])
        listed = {benchmark.slug: benchmark for benchmark in near.values()}.values()
        matches = benchmark_matches.find(read, listed, possible=False).matches
        yield from (match for match, _ in matches if own.keys() & {*match.slugs})
        yield from (match for match, _ in metric_matches.find(read, own.values()).matches)
