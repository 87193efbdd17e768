"""Finding a benchmark, across merges. Every subject starts from this."""

from collections.abc import Collection, Iterable, Iterator
from itertools import islice

from app.domain.errors import Invalid, Moved, NotFound, listing
from app.domain.nearest import nearest_names
from app.schemas.catalog.benchmarks import Benchmark
from app.schemas.catalog.search import Kind
from app.services import names
from app.services.registry import Read, Write
from app.storage import benchmarks as store
from app.storage import names as name_store
from app.storage import search

_AT_A_TIME = 200


def unknown(slug: str) -> str:
    return f"No benchmark has the slug '{slug}'. GET /benchmarks lists them, and POST /benchmarks adds one."


def get(read: Read, slug: str) -> Benchmark:
    """The benchmark at an address. One that was merged away redirects."""
    stored = store.get(read.connection, slug)
    if stored is None:
        raise NotFound(unknown(slug), code="unknown_benchmark")
    if stored.merged_into:
        raise Moved(slug, stored.merged_into)
    return stored.benchmark


def resolve(read: Read, slugs: Collection[str]) -> dict[str, Benchmark]:
    """The benchmark that answers for each known slug, which after a merge has another."""
    found = store.get_many(read.connection, slugs)
    targets = store.get_many(read.connection, {stored.merged_into for stored in found.values() if stored.merged_into})
    return {slug: (targets[s.merged_into] if s.merged_into else s).benchmark for slug, s in found.items()}


def in_batches(read: Read, slugs: Iterable[str]) -> Iterator[dict[str, Benchmark]]:
    """`resolve` for any number of known slugs, in their order, without holding them all. A file may name thousands."""
    remaining = iter(slugs)
    while batch := list(islice(remaining, _AT_A_TIME)):
        known = resolve(read, batch)
        yield {slug: known[slug] for slug in batch}


def each(read: Read, slugs: Iterable[str]) -> Iterator[Benchmark]:
    return (benchmark for batch in in_batches(read, slugs) for benchmark in batch.values())


def named(read: Read, name: str) -> Benchmark:
    """The benchmark with this slug, title or dataset, now or before a merge. An unknown name gets the nearest."""
    if found := resolve(read, [name]).get(name):
        return found
    slugs = search.called(read.connection, Kind.BENCHMARK, name) or [
        stored.benchmark.slug
        for dataset in name_store.by_name(read.connection, Kind.DATASET, [name])
        for stored in store.on_dataset(read.connection, dataset.slug)
        if not stored.unused
    ]
    candidates = {benchmark.slug: benchmark for benchmark in resolve(read, slugs).values()}
    if len(candidates) == 1:
        return next(iter(candidates.values()))
    if candidates:
        raise NotFound(f"'{name}' could be {listing(sorted(candidates))}. Give one of these.", code="unknown_benchmark")
    nearest = nearest_names(name, search.all_names(read.connection, Kind.BENCHMARK))
    raise NotFound(f"No benchmark is called '{name}'.{nearest}", code="unknown_benchmark")


def named_in(read: Read, slug: str, *loc: str) -> Benchmark:
    """The benchmark that an input names at `loc`."""
    if found := resolve(read, [slug]).get(slug):
        return found
    raise Invalid.at(*loc, message=unknown(slug), code="unknown_benchmark")


def filter_slug(read: Read, name: str | None) -> str | None:
    """The slug that the parameter `benchmark` stands for."""
    try:
        return None if name is None else named(read, name).slug
    except NotFound as error:
        raise Invalid.at("query", "benchmark", message=error.detail, code=error.code) from None


def relist(write: Write, slugs: Collection[str]) -> None:
    """Puts those of these benchmarks that were unused back in the lists and search."""
    for benchmark in store.unused_among(write.connection, slugs):
        store.save(write.connection, benchmark, new=False)
        relist_subjects(write, benchmark)


def relist_subjects(write: Write, benchmark: Benchmark) -> None:
    names.relist(write, Kind.DATASET, [benchmark.dataset_slug])
    names.relist(write, Kind.TASK, [benchmark.task_slug] if benchmark.task_slug else [])
