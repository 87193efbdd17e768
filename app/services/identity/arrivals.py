"""Telling an import that it brought names that match others. Only the names near its own are looked at."""

from collections.abc import Collection

from app.schemas.base import Notice
from app.schemas.catalog.search import Kind
from app.services import benchmarks
from app.services.identity import benchmark_matches, method_matches, metric_matches
from app.services.registry import Read
from app.storage import match_keys
from app.storage import matches as store

_EXAMPLES = 3


def match_notices(read: Read, since: int, benchmark_slugs: Collection[str]) -> list[Notice]:
    """The notice for an import whose entries in the change log follow `since`, if a name that it added has a match."""
    method_slugs = set(store.methods_new_after(read.connection, since))
    changed = store.benchmarks_changed_after(read.connection, since).intersection(benchmark_slugs)
    if not method_slugs and not changed:
        return []
    names = [row.name for row in store.method_names(read.connection, method_slugs)]
    near_methods = match_keys.slugs_near(read.connection, Kind.METHOD, names, shared=True)
    own = {benchmark.slug: benchmark for benchmark in benchmarks.resolve(read, changed).values()}
    datasets = match_keys.slugs_near(read.connection, Kind.DATASET, {benchmark.dataset for benchmark in own.values()})
    near = benchmarks.resolve(read, [benchmark.slug for benchmark, _ in store.benchmarks_on(read.connection, datasets)])
    listed = {benchmark.slug: benchmark for benchmark in near.values()}.values()
    found = [
        *(m for m, _ in method_matches.find(read, near_methods, possible=False).matches if method_slugs & {*m.slugs}),
        *(m for m, _ in benchmark_matches.find(read, listed, possible=False).matches if own.keys() & {*m.slugs}),
        *(m for m, _ in metric_matches.find(read, own.values()).matches),
    ]
    pairs = list(dict.fromkeys(f"'{match.names[0]}' and '{match.into}'" for match in found))
    if not pairs:
        return []
    examples = "; ".join(pairs[:_EXAMPLES]) + (f"; and {len(pairs) - _EXAMPLES:,} more" * (len(pairs) > _EXAMPLES))
    message = f"Some names seem to mean the same: {examples}. `likewise match` lists them. Nothing was merged."
    return [Notice(code="names_match", message=message)]
