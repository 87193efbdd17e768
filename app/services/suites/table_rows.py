"""A table's rows: who they are, the figure and rank in each cell, their averages and their order."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from app.domain.contestants import Contestant
from app.domain.errors import Invalid, listing
from app.domain.groups import Member
from app.domain.names import Scalar, fold, natural, spell
from app.domain.ranks import places
from app.domain.reported import Cell, GroupFigures
from app.services.suites.table_groups import ColumnGroup
from app.services.suites.table_plans import AVERAGE, METHOD, Plan

_OTHERS = Contestant("", ())


@dataclass(slots=True)
class Row:
    contestant: Contestant
    method: str
    # What to call each of its settings, and its value as reported, by the canonical key.
    settings: dict[str, tuple[str, Scalar]] = field(default_factory=dict)
    label: str = ""
    average: float | None = None
    average_rank: int | None = None


@dataclass(frozen=True, slots=True)
class FilledColumn:
    """A column with a cell and a rank for each row that has a figure in it."""

    chosen: ColumnGroup
    figures: GroupFigures[Contestant]
    cells: Mapping[Contestant, Cell]
    ranks: Mapping[Contestant, int | None]


def find_rows(plan: Plan, columns: Sequence[ColumnGroup]) -> list[Row]:
    """In the order in which methods were named, or else by name."""
    named = {method.slug: index for index, method in enumerate(plan.methods)}
    rows: dict[Contestant, Row] = {}
    for column in columns:
        for contestant, members in column.contestants.items():
            row = rows.get(contestant) or rows.setdefault(contestant, Row(contestant, members[0].entry.method))
            if len(row.settings) < len(contestant.settings):
                _add_settings(row, column, members)
    present = {contestant.method_slug for contestant in rows}
    found = [*rows.values(), *(Row(Contestant(m.slug, ()), m.name) for m in plan.methods if m.slug not in present)]
    _label(found, _keys_with_a_choice(plan, columns))
    return sorted(found, key=lambda row: (named.get(row.contestant.method_slug, 0), _by_name(row)))


def _by_name(row: Row) -> tuple[object, ...]:
    return natural(fold(row.method)), row.contestant.method_slug, [(k, natural(v)) for k, v in row.contestant.settings]


def _add_settings(row: Row, column: ColumnGroup, members: Sequence[Member]) -> None:
    board = column.grouped.board
    for key, _ in row.contestant.settings:
        if first := next((member for member in members if key in member.settings), None):
            row.settings.setdefault(key, (board.label(key), board.benchmark.rules.shown(key, first.entry.config)))


def _keys_with_a_choice(plan: Plan, columns: Sequence[ColumnGroup]) -> set[str]:
    """The settings for which the filter admits several values."""
    spellings = [pair.partition(":")[0] for pair in plan.query.where]
    keys = [columns[0].benchmark.rules.key(spelling) for spelling in spellings] if columns else []
    return {key for key in keys if keys.count(key) > 1}


def _label(rows: Sequence[Row], always: Collection[str]) -> None:
    by_method = defaultdict(list)
    for row in rows:
        by_method[row.contestant.method_slug].append(row)
    for own in by_method.values():
        names = {key: name for row in own for key, (name, _) in sorted(row.settings.items())}
        settings = [dict(row.contestant.settings) for row in own]
        telling = [key for key in names if key in always or len({held.get(key) for held in settings}) > 1]
        for row in own:
            parts = [_setting(names[key], row.settings[key][1]) for key in telling if key in row.settings]
            parts = parts or [f"{names[key]} not recorded" for key in telling]
            row.label = f"{row.method} ({', '.join(parts)})" if parts else row.method


def _setting(name: str, value: Scalar) -> str:
    """A word such as `step3000` or `high` speaks for itself, and a bare number does not."""
    return value if isinstance(value, str) and any(map(str.isalpha, value)) else f"{name}: {spell(value)}"


def fill(column: ColumnGroup, rows: Sequence[Row]) -> FilledColumn:
    direction = column.metric.direction
    figures = GroupFigures(column.contestants, column.metric.name, direction.sign)
    if column.group and any(len(own) > 1 for own in figures.by_source.values()):
        # A tie between sources goes to the one with more results in the whole group, rows or not.
        shown = {contestant.method_slug for contestant in column.contestants}
        if rest := [member for member in column.group.members if member.entry.method_slug not in shown]:
            figures = GroupFigures({**column.contestants, _OTHERS: rest}, column.metric.name, direction.sign)
    cells = figures.column([row.contestant for row in rows])
    ranks = places([cell.figure.value for cell in cells.values()], direction)
    return FilledColumn(column, figures, cells, dict(zip(cells, ranks, strict=True)))


def sort_rows(plan: Plan, rows: list[Row], columns: Sequence[FilledColumn], average_sign: int) -> str | None:
    """Returns what they are now sorted by. `average_sign` is that of the average's direction."""
    column = _sorted_column(plan, columns)
    by = column.chosen.key if column else plan.sort if plan.sort in (AVERAGE, METHOD) else None
    if not any(row.average is not None for row in rows):
        by, average_sign = None if by == AVERAGE else by, 0
    # An order by a value that has no direction would suggest a rank.
    first = next((one for one in columns if one.cells and one.figures.sign), None)
    if by is None and not plan.query.method:
        column = None if average_sign else first
        by = AVERAGE if average_sign else column.chosen.key if column else METHOD
    if by == METHOD:
        rows.sort(key=_by_name)
    if by in (None, METHOD):
        if plan.query.reverse:
            rows.reverse()
        return by
    sign = ((column.figures.sign if column else average_sign) or 1) * (1 if plan.query.reverse else -1)

    def order(row: Row) -> tuple[float, ...]:
        """Rows without the figure come last: the fullest first, and those by the first column."""
        who = row.contestant
        cell = column.cells.get(who) if column else None
        if (value := cell.figure.value if cell else None if column else row.average) is not None:
            return 0, sign * value
        return 1, -sum(who in one.cells for one in columns), (first.ranks.get(who) if first else None) or len(rows)

    rows.sort(key=order)
    return by


def _sorted_column(plan: Plan, columns: Sequence[FilledColumn]) -> FilledColumn | None:
    if plan.query.sort in (None, AVERAGE, METHOD) or plan.sort is None:
        return None
    with plan.caveat_if_lenient("The rows are in their default order."):
        for column in columns:
            if plan.sort in (column.chosen.key, column.chosen.benchmark.slug):
                return column
        keys = listing([AVERAGE, METHOD, *(column.chosen.key for column in columns)])
        raise Invalid.at("sort", message=f"'{plan.query.sort}' is not a column of this table. It takes {keys}")
    return None
