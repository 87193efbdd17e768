"""Finding a benchmark, across merges. Every subject starts from this."""

from collections.abc import Collection

from app.domain.errors import Invalid, Moved, NotFound
from app.schemas.catalog.benchmarks import Benchmark
from app.services.registry import Read
from app.storage import benchmarks as store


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


def named_in(read: Read, slug: str, *loc: str) -> Benchmark:
    """The benchmark that an input names at `loc`."""
    if found := resolve(read, [slug]).get(slug):
        return found
    raise Invalid.at(*loc, message=unknown(slug), code="unknown_benchmark")


def filter_slug(read: Read, slug: str | None) -> str | None:
    return None if slug is None else named_in(read, slug, "query", "benchmark").slug
