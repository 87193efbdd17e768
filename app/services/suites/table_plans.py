"""What a table asks for, with every name looked up. No result is read here."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from app.domain.errors import Invalid, NotFound, listing
from app.domain.names import natural
from app.schemas.base import Notice
from app.schemas.catalog.benchmarks import Benchmark
from app.schemas.catalog.metrics import Metric
from app.schemas.catalog.search import Kind
from app.schemas.suites.suites import PinnedGroup, Suite
from app.schemas.suites.table import MAX_COLUMNS, TableQuery
from app.services import benchmarks, names
from app.services.catalog.columns import ColumnFinder, too_many_columns
from app.services.registry import Read
from app.storage.names import StoredName
from app.storage.suites import across_boards

AVERAGE, METHOD = "average", "method"


@dataclass(frozen=True, slots=True)
class PlannedColumn:
    benchmark: Benchmark
    # None for a board that the methods share, whose metric follows from their results.
    metric: Metric | None


@dataclass
class Plan:
    query: TableQuery
    # A suite outlives what it names, so what is gone is a caveat there and an error in any other table.
    lenient: bool
    columns: list[PlannedColumn] = field(default_factory=list)
    methods: list[StoredName] = field(default_factory=list)
    baseline: StoredName | None = None
    pins: list[PinnedGroup] = field(default_factory=list)
    # By a benchmark's slug and a metric's name, or None for all its metrics.
    weights: dict[tuple[str, str | None], float] = field(default_factory=dict)
    # `average`, `method`, or a column's key or the start of it.
    sort: str | None = None
    # False once a column that was asked for is left out, after which there is no average.
    has_every_column: bool = True
    caveats: list[Notice] = field(default_factory=list)

    @contextmanager
    def caveat_if_lenient(self, consequence: str) -> Iterator[None]:
        """In a lenient plan, a refusal inside the block becomes a caveat that starts with `consequence`."""
        try:
            yield
        except (NotFound, Invalid) as error:
            if not self.lenient:
                raise
            self.caveats.append(Notice(code="no_longer_found", message=f"{consequence} {error.detail}"))

    def weight(self, slug: str, metric: str) -> float:
        return self.weights.get((slug, metric), self.weights.get((slug, None), 1))


def plan_table(read: Read, query: TableQuery, suite: Suite | None = None, *, lenient: bool = False) -> Plan:
    """`suite` adds its weights and pinned groups."""
    if not query.column and not query.method:
        raise Invalid.at("column", message="name at least one column, or methods for the boards that they share")
    if query.baseline_where and not query.baseline:
        raise Invalid.at("baseline_where", message="picks among a baseline's rows, so it needs a baseline")
    plan = Plan(query, lenient)
    weights, pins = (suite.weights, suite.pinned) if suite else ({}, [])
    sort = query.sort if query.sort not in (AVERAGE, METHOD) else None
    sorted_column = [sort, sort.rpartition("@")[0] or sort] if sort else []
    finder = ColumnFinder(read, [*query.column, *weights, *sorted_column, *(pin.benchmark for pin in pins)])
    _add_methods(read, plan)
    if query.column:
        _add_columns(plan, finder)
    elif plan.methods:
        _add_shared_boards(read, plan)
    _add_weights(plan, finder, weights)
    for pin in pins:
        with plan.caveat_if_lenient("A chosen group is left out."):
            plan.pins.append(pin.replace(benchmark=finder.find(pin.benchmark).boards[0].benchmark.slug))
    with plan.caveat_if_lenient("The rows are in their default order."):
        plan.sort = _sort_key(finder, sorted_column) if sort else query.sort
    return plan


def _add_methods(read: Read, plan: Plan) -> None:
    query = plan.query
    found = names.find_many(read, Kind.METHOD, [*query.method, *filter(None, [query.baseline])])
    for name in query.method:
        with plan.caveat_if_lenient("A row is left out."):
            plan.methods.append(found.get(name) or names.named(read, Kind.METHOD, name))
    if query.baseline:
        with plan.caveat_if_lenient("There is no baseline."):
            plan.baseline = found.get(query.baseline) or names.named(read, Kind.METHOD, query.baseline)
    if plan.baseline and query.method:
        plan.methods.append(plan.baseline)
    plan.methods = list({method.slug: method for method in plan.methods}.values())


def _add_columns(plan: Plan, finder: ColumnFinder) -> None:
    columns: dict[tuple[str, str], PlannedColumn] = {}
    found = []
    for column in plan.query.column:
        with plan.caveat_if_lenient("A column is left out."):
            found.append((column, finder.find(column)))
    plan.has_every_column = len(found) == len(plan.query.column)
    for column, (boards, _, lacking) in found:
        for benchmark, named in boards:
            metric = named or benchmark.metric()
            columns.setdefault((benchmark.slug, metric.name), PlannedColumn(benchmark, metric))
        if lacking:
            message = f"Left out of '{column}', for lack of that metric: {listing(one.title for one in lacking)}."
            plan.caveats.append(Notice(code="lacks_metric", message=message))
    with plan.caveat_if_lenient("Columns are left out."):
        if len(columns) > MAX_COLUMNS:
            plan.has_every_column = False
            raise too_many_columns(len(columns))
    plan.columns = list(columns.values())[:MAX_COLUMNS]


def _add_shared_boards(read: Read, plan: Plan) -> None:
    slugs = sorted(across_boards.shared_by(read.connection, [method.slug for method in plan.methods]), key=natural)
    found = benchmarks.resolve(read, slugs[:MAX_COLUMNS])
    plan.columns = [PlannedColumn(found[slug], None) for slug in slugs[:MAX_COLUMNS] if slug in found]
    if len(slugs) > MAX_COLUMNS:
        plan.has_every_column = False
        message = f"These are the first {MAX_COLUMNS} of {len(slugs):,} shared boards. Name columns to see others."
        plan.caveats.append(Notice(code="too_many_columns", message=message))


def _add_weights(plan: Plan, finder: ColumnFinder, weights: Mapping[str, float]) -> None:
    """A benchmark's own weight holds against that of a prefix, and a longer prefix's against a shorter one's."""
    found = []
    for column in sorted(weights, key=lambda column: ("*" not in column, len(column))):
        with plan.caveat_if_lenient("A weight is left out."):
            found.append((finder.find(column).boards, weights[column]))
    for boards, weight in found:
        for benchmark, metric in boards:
            for other in () if metric else benchmark.metrics:
                plan.weights.pop((benchmark.slug, other.name), None)
            plan.weights[benchmark.slug, metric.name if metric else None] = weight


def _sort_key(finder: ColumnFinder, readings: Sequence[str]) -> str:
    """`readings` are the text as given, and without the `@group` that may end it. A metric may hold an @ too."""
    whole, before_group = readings
    try:
        (benchmark, metric), group = finder.find(whole).boards[0], ""
    except NotFound:
        (benchmark, metric), group = finder.find(before_group).boards[0], whole.removeprefix(before_group)
    return f"{benchmark.slug}:{metric.name}{group}" if metric else benchmark.slug
