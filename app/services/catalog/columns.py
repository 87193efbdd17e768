"""Finding the benchmarks and metrics that columns name, in a fixed number of queries."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from app.domain.errors import Invalid, NotFound
from app.domain.names import fold, natural
from app.domain.nearest import nearest_names
from app.schemas.catalog.benchmarks import Benchmark
from app.schemas.catalog.metrics import Metric
from app.schemas.catalog.search import Kind
from app.schemas.suites.table import MAX_COLUMNS
from app.services import benchmarks
from app.services.registry import Read
from app.storage import search
from app.storage.suites import across_boards

_PREFIX = re.compile(r"(?P<start>[^*]*)\*(?:\s*:\s*(?P<metric>.+))?")
# A title or a metric may hold a colon too, so each of the first few is tried as the one that parts them.
_COLONS = 4


class Named(NamedTuple):
    benchmark: Benchmark
    # None where the column names none.
    metric: Metric | None


class Found(NamedTuple):
    """What one `column` stands for."""

    boards: list[Named]
    by_prefix: bool = False
    # Benchmarks with the prefix that lack the metric.
    lacking: tuple[Benchmark, ...] = ()


class ColumnFinder:
    """Looks up all the columns that it is made with at once."""

    def __init__(self, read: Read, columns: Collection[str]) -> None:
        self._read = read
        names = {name for column in columns for name, _ in _readings(column)}
        called = across_boards.slugs_called(read.connection, names)
        starts = {prefix["start"] for column in columns if (prefix := _PREFIX.fullmatch(column))}
        nearby = sorted(across_boards.containing(read.connection, starts), key=lambda one: natural(one.slug))
        self._starting = {start: [one.slug for one in nearby if _starts(one, start)] for start in starts}
        listed = (slugs for slugs in (*called.values(), *self._starting.values()) if len(slugs) <= MAX_COLUMNS)
        self._by_slug = benchmarks.resolve(read, names.union(*listed))
        self._by_name = dict(self._by_slug)
        for name, slugs in called.items():
            meant = {found.slug: found for slug in slugs if (found := self._by_slug.get(slug))}
            if len(meant) == 1:
                self._by_name.setdefault(name, *meant.values())

    def find(self, column: str) -> Found:
        """Raises `NotFound` with the nearest names."""
        known = [(self._by_name[name], metric) for name, metric in _readings(column) if name in self._by_name]
        for benchmark, metric in known:
            if metric is None or fold(metric) in benchmark.metrics_by_name:
                return Found([Named(benchmark, benchmark.metric(metric) if metric else None)])
        if prefix := _PREFIX.fullmatch(column):
            return self._by_prefix(prefix["start"], prefix["metric"])
        name, _, metric = column.partition(":")
        benchmark, metric = known[0] if known else (benchmarks.named(self._read, name.strip()), metric.strip())
        return Found([Named(benchmark, benchmark.metric(metric) if metric else None)])

    def _by_prefix(self, start: str, metric: str | None) -> Found:
        slugs = self._starting[start]
        if len(slugs) > MAX_COLUMNS:
            raise too_many_columns(len(slugs))
        found = list({one.slug: one for slug in slugs if (one := self._by_slug.get(slug))}.values())
        if not found:
            nearest = nearest_names(start, search.all_names(self._read.connection, Kind.BENCHMARK))
            raise NotFound(f"No benchmark with results starts with '{start}'.{nearest}", code="unknown_benchmark")
        lacking = tuple(one for one in found if metric and fold(metric) not in one.metrics_by_name)
        if metric and len(lacking) == len(found):
            raise NotFound(found[0].lacks(metric), code="unknown_metric")
        having = [one for one in found if not metric or fold(metric) in one.metrics_by_name]
        return Found([Named(one, one.metric(metric) if metric else None) for one in having], True, lacking)


def too_many_columns(count: int) -> Invalid:
    return Invalid.at("column", message=f"{count:,} columns is past a table's limit of {MAX_COLUMNS}")


def _readings(column: str) -> Iterator[tuple[str, str | None]]:
    """Each way to read a column as a benchmark and a metric."""
    yield column, None
    for colon in list(re.finditer(":", column))[:_COLONS]:
        yield column[: colon.start()].strip(), column[colon.end() :].strip() or None


def _starts(names: across_boards.BenchmarkNames, start: str) -> bool:
    # With a letter after it, a separator at the end folds as it does inside a name.
    folded = fold(f"{start}x")[:-1]
    return any(fold(name).startswith(folded) for name in names)
