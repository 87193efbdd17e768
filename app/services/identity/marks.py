"""What the record says that keeps two names apart: their figures in one table, and dismissed matches."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator
from typing import NamedTuple

from app.domain.entries import Entry, known_source
from app.domain.figures import conversion, scaled
from app.domain.identity.matching import Marks
from app.domain.names import fold
from app.domain.terms import Role, Unit
from app.schemas.catalog.benchmarks import Benchmark
from app.schemas.catalog.metrics import Metric
from app.schemas.identity.matches import Match
from app.schemas.identity.merges import NameKind
from app.services import benchmarks
from app.services.registry import Read
from app.storage.identity import matches as store
from app.storage.results import Link

# A mark's key starts with one of these, or is the name of a trait, such as "sizes".
TABLE, RESULT, DISMISSED = "table", "result", "dismissed"
# Such a file is a list of results from anywhere, and no table.
_NATIVE_FORMAT = "native"


class Figure(NamedTuple):
    entry: Entry
    benchmark: str
    metric: Metric
    # As a fraction, where it is known to be a percentage.
    value: float
    # The table and the settings of measurement under which it was reported. None where no table is known.
    place: Hashable


class MarkSheet:
    """Collects the marks of candidates, by their ids."""

    def __init__(self) -> None:
        self._marks: defaultdict[str, defaultdict[Hashable, set[Hashable]]] = defaultdict(lambda: defaultdict(set))

    def add(self, id: str, mark: Hashable, value: Hashable) -> None:
        self._marks[id][mark].add(value)

    def add_dismissal(self, match: Match, ids: Collection[str]) -> None:
        for id in ids:
            self.add(id, (DISMISSED, match.id), id)

    def of(self, id: str) -> Marks:
        return {mark: frozenset(values) for mark, values in self._marks.get(id, {}).items()}


def dismissed(read: Read, kind: NameKind) -> list[Match]:
    return [match for match in store.dismissed(read.connection) if match.kind is kind]


def figures(read: Read, link: Link, values: Collection[str]) -> Iterator[Figure]:
    """Every value that these methods or benchmarks have on a board."""
    rows = list(store.reported(read.connection, link, values))
    known = benchmarks.resolve(read, {row.benchmark for row in rows})
    formats = store.import_formats(read.connection, {row.import_id for row in rows if row.import_id})
    for entry, slug, import_id in rows:
        benchmark = known[slug]
        table = _table_of(entry, import_id, formats.get(import_id or "") == _NATIVE_FORMAT)
        place = table and (table, _measurement(benchmark, entry))
        for name, value in entry.values.items():
            metric = benchmark.metric(name)
            factor = conversion(metric.unit, Unit.FRACTION)
            yield Figure(entry, slug, metric, scaled(value, factor) if factor else value, place)


def _table_of(entry: Entry, import_id: str | None, native: bool) -> Hashable:
    # A leaderboard is one table although each row cites its own paper.
    if import_id and not native:
        return import_id, fold(entry.evaluator or "")
    return known_source(entry.evaluator, entry.paper_id, entry.source_url) or import_id


def _measurement(benchmark: Benchmark, entry: Entry) -> Hashable:
    rules = benchmark.rules
    return frozenset(item for item in rules.read(entry.config).items() if rules.role(item[0])[0] is Role.MEASUREMENT)


def describe(mark: Hashable) -> str:
    """Why two names that differ on this mark are not one."""
    kind = mark[0] if isinstance(mark, tuple) else mark
    causes: dict[Hashable, str] = {
        TABLE: "one table gives them different figures",
        RESULT: "one result has both",
        DISMISSED: "their match was dismissed",
    }
    return causes.get(kind, f"they have different {kind}")
