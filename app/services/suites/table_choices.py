"""What a reader could add to a table, and what to call the things that are in it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from app.domain.errors import Invalid, NotFound
from app.schemas.catalog.benchmarks import Benchmark
from app.schemas.catalog.search import Hit, Kind, SearchQuery
from app.schemas.suites.table import TableQuery
from app.services import benchmarks, names
from app.services.catalog import listings
from app.services.catalog.columns import ColumnFinder
from app.services.registry import Read

_HITS, _METRICS = 8, 6


class Offer(NamedTuple):
    """A benchmark, or all that share a prefix, with the `column` that adds each of its metrics."""

    name: str
    columns: dict[str, str]
    boards: int = 1


@dataclass(frozen=True, slots=True)
class Matches:
    columns: Sequence[Offer]
    methods: Sequence[Hit]
    more: bool


class ChosenColumn(NamedTuple):
    name: str
    # The benchmarks that it stands for.
    slugs: frozenset[str]


@dataclass(frozen=True, slots=True)
class Chosen:
    """By the text in the address. What is unknown keeps that text as its name."""

    columns: dict[str, ChosenColumn]
    methods: dict[str, str]


def find_matches(read: Read, text: str) -> Matches:
    boards, methods = (
        listings.search(read, SearchQuery(q=text, kind=kind, page_size=_HITS)) for kind in (Kind.BENCHMARK, Kind.METHOD)
    )
    found = benchmarks.resolve(read, [hit.id for hit in boards.items])
    offers = [Offer(hit.name, _columns(hit.id, [found[hit.id]])) for hit in boards.items if hit.id in found]
    return Matches([*_by_prefix(read, text), *offers], methods.items, max(boards.page.pages, methods.page.pages) > 1)


def _by_prefix(read: Read, text: str) -> Iterator[Offer]:
    start = text.rstrip("*")
    with suppress(NotFound, Invalid):
        boards = [named.benchmark for named in ColumnFinder(read, [f"{start}*"]).find(f"{start}*").boards]
        if len(boards) > 1:
            yield Offer(start, _columns(f"{start}*", boards), len(boards))


def _columns(name: str, boards: Sequence[Benchmark]) -> dict[str, str]:
    """The metrics that they all have, the one that the first opens on first. Failing any, each board's own."""
    counts = Counter(metric.name for board in boards for metric in (board.metric(), *board.metrics))
    shared = [metric for metric in counts if all(any(m.name == metric for m in board.metrics) for board in boards)]
    return {metric: f"{name}:{metric}" for metric in shared[:_METRICS]} or {"Each one's main metric": name}


def name_chosen(read: Read, query: TableQuery) -> Chosen:
    finder, columns = ColumnFinder(read, query.column), {}
    for text in query.column:
        columns[text] = ChosenColumn(text, frozenset())
        with suppress(NotFound, Invalid):
            found = finder.find(text)
            benchmark, metric = found.boards[0]
            title = f"{text.partition('*')[0]}… ({len(found.boards)})" if found.by_prefix else benchmark.title
            slugs = frozenset(named.benchmark.slug for named in found.boards)
            columns[text] = ChosenColumn(f"{title}: {metric.name}" if metric else title, slugs)
    asked = [*query.method, *filter(None, [query.baseline])]
    methods = names.find_many(read, Kind.METHOD, asked)
    return Chosen(columns, {name: methods[name].name if name in methods else name for name in asked})
