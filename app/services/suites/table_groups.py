"""Choosing the one group that fills each column."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from app.domain.contestants import Contestant, GroupInView, contestants_of
from app.domain.errors import Invalid, listing
from app.domain.groups import Group, Member
from app.schemas.base import Notice
from app.schemas.boards.board import Selection
from app.schemas.catalog.benchmarks import Benchmark
from app.schemas.catalog.metrics import Metric
from app.schemas.suites.suites import PinnedGroup
from app.schemas.suites.table import MAX_COLUMNS
from app.services.boards import grouping
from app.services.boards.grouping import BoardResults, GroupedBoard
from app.services.boards.loading import load_many
from app.services.catalog.columns import too_many_columns
from app.services.registry import Read
from app.services.suites.table_plans import Plan
from app.storage.suites import across_boards

# On all of a table's boards together, which are in memory at once.
MAX_RESULTS = 300_000

Contestants = Mapping[Contestant, Sequence[Member]]


@dataclass(slots=True)
class ColumnGroup:
    """A column, with its group and the others of its board."""

    key: str
    grouped: GroupedBoard
    group: Group | None
    # Each other group with its contestants, those with most rows first.
    others: Sequence[tuple[Group, Contestants]]
    # Of the named methods, where there are any.
    contestants: Contestants
    weight: float
    # Whether its group was asked for.
    pinned: bool

    @property
    def benchmark(self) -> Benchmark:
        return self.grouped.board.benchmark

    @property
    def metric(self) -> Metric:
        return self.grouped.metric

    @property
    def name(self) -> str:
        return f"{self.benchmark.title} ({self.metric.name})"


def choose_groups(read: Read, plan: Plan) -> list[ColumnGroup]:
    boards = _grouped_boards(read, plan)
    methods = {method.slug for method in plan.methods}
    in_view = [_in_view(grouped, group, methods) for grouped in boards for group in grouped.groups]
    everyone = iter(contestants_of(in_view))
    columns = []
    for grouped in boards:
        # A stable sort, so that ties stay in the board's order.
        ranked = sorted(
            ((group, next(everyone)) for group in grouped.groups), key=lambda one: _fullest_first(one[1], methods)
        )
        slug, metric = grouped.board.benchmark.slug, grouped.metric.name
        asked = _asked_for(plan, grouped, [group for group, _ in ranked])
        for index, group in enumerate(asked or [ranked[0][0] if ranked else None]):
            key = f"{slug}:{metric}" + (f"@{group.id}" if index and group else "")
            own = next((held for other, held in ranked if other is group), {})
            others = [(other, held) for other, held in ranked if other is not group]
            columns.append(ColumnGroup(key, grouped, group, others, own, plan.weight(slug, metric), bool(asked)))
    if len(columns) > MAX_COLUMNS:
        raise too_many_columns(len(columns))
    _refuse_unused_groups(plan, boards)
    if any(column.others for column in columns):
        # Only the chosen groups are in view, so a checkpoint that is found only in another parts no row.
        filled = [(column, column.group) for column in columns if column.group]
        narrowed = contestants_of([_in_view(column.grouped, group, methods) for column, group in filled])
        for (column, _), contestants in zip(filled, narrowed, strict=True):
            column.contestants = contestants
    return columns


def pin_of(grouped: GroupedBoard, group: Group) -> PinnedGroup:
    summary = grouped.summary(group)
    conditions = summary.conditions | dict.fromkeys(summary.not_recorded)
    return PinnedGroup(
        id=group.id, benchmark=grouped.board.benchmark.slug, conditions=conditions, source=summary.source
    )


def _in_view(grouped: GroupedBoard, group: Group, methods: Collection[str]) -> GroupInView:
    """With only the named methods' results, so that a few rows of a large board cost little."""
    if methods:
        group = replace(group, members=[member for member in group.members if member.entry.method_slug in methods])
    return GroupInView(group, grouped.board.benchmark.rules, grouped.board.default)


def _fullest_first(contestants: Contestants, methods: Collection[str]) -> tuple[int, int]:
    """Sorts first the group with most of the named methods, and then with most rows."""
    return -len({contestant.method_slug for contestant in contestants} if methods else ()), -len(contestants)


def _grouped_boards(read: Read, plan: Plan) -> list[GroupedBoard]:
    asked = {column.benchmark.slug: column.benchmark for column in plan.columns}
    if across_boards.hold_more_than(read.connection, asked, MAX_RESULTS):
        message = f"these boards hold more than a table's limit of {MAX_RESULTS:,} results together; name fewer"
        raise Invalid.at("column", message=message)
    loaded = load_many(read, asked.values())
    methods = {method.slug for method in plan.methods}
    boards = []
    for column in plan.columns:
        board = loaded[column.benchmark.slug]
        metric = column.metric or _shared_metric(board, methods)
        selection = Selection.model_construct(metric=metric.name, where=plan.query.where)
        grouped = grouping.group_results(read, board, selection)
        # A board is shared only if the filter leaves every method on it.
        if column.metric or methods <= {member.entry.method_slug for member in grouped.members}:
            boards.append(grouped)
    return boards


def _shared_metric(board: BoardResults, methods: Collection[str]) -> Metric:
    """The board's own, unless only another has a figure for every method."""
    reported: dict[str, set[str]] = {slug: set() for slug in methods}
    for member in board.members:
        if member.entry.method_slug in reported:
            reported[member.entry.method_slug].update(member.entry.values)
    shared = set.intersection(*reported.values())
    return board.benchmark.leading(shared) if shared else board.benchmark.metric()


def _asked_for(plan: Plan, grouped: GroupedBoard, ranked: Sequence[Group]) -> Sequence[Group | None]:
    """The groups that were asked for. A suite's column stays empty rather than change its group."""
    by_id = {group.id: group for group in ranked}
    pins = {pin.id: pin for pin in plan.pins if pin.benchmark == grouped.board.benchmark.slug}
    chosen = {}
    for id in plan.query.group:
        if group := by_id.get(id) or (_find_again(pins[id], grouped, ranked) if id in pins else None):
            chosen[group.id] = group
    if pins and not chosen:
        message = f"The group chosen for {grouped.board.benchmark.title} has no result now, so its column is empty."
        plan.caveats.append(Notice(code="no_longer_found", message=message))
        return [None]
    return list(chosen.values())


def _find_again(pin: PinnedGroup, grouped: GroupedBoard, ranked: Sequence[Group]) -> Group | None:
    """The first group that has the pin's value of each setting which still splits the board."""
    rules = grouped.board.benchmark.rules
    pinned = {rules.key(name): rules.value(rules.key(name), value) for name, value in pin.conditions.items()}
    splitting = {key: value for key, value in pinned.items() if rules.role(key)[0].splits}
    matching = [
        group
        for group in ranked
        if all(group.conditions.get(key, "") == value for key, value in splitting.items())
        and (not group.split_by_source or pin.source in (None, group.members[0].entry.source))
    ]
    # One that states nothing more is the same group. Another is a part of it, after a new role split it.
    return min(matching, key=lambda group: not group.conditions.keys() <= pinned.keys(), default=None)


def _refuse_unused_groups(plan: Plan, boards: Sequence[GroupedBoard]) -> None:
    known = {group.id for grouped in boards for group in grouped.groups} | {pin.id for pin in plan.pins}
    if (unused := [id for id in plan.query.group if id not in known]) and not plan.lenient:
        filtered = " that passes the filter" if plan.query.where else ""
        message = f"no column has a group {listing(unused)}{filtered}. Each column lists its `other_groups`"
        raise Invalid.at("group", message=message, code="unknown_group")
