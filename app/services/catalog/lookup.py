"""Finding the one benchmark or method that a name stands for."""

from app.schemas.catalog.lookup import LookupQuery
from app.schemas.catalog.names import Named
from app.schemas.catalog.search import Kind
from app.services import benchmarks, names
from app.services.registry import Read


def look_up(read: Read, query: LookupQuery) -> Named:
    if query.kind == "benchmark":
        benchmark = benchmarks.named(read, query.name)
        return Named(slug=benchmark.slug, name=benchmark.title)
    method = names.named(read, Kind.METHOD, query.name)
    return Named(slug=method.slug, name=method.name)
