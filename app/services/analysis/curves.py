"""Curves: a score against a number, with one line for each method inside one group."""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from app.domain.analysis.quantities import quantity_in
from app.domain.errors import Invalid, listing
from app.domain.figures import readable
from app.domain.groups import Group, Member
from app.domain.names import fold, natural, spell
from app.domain.terms import Role
from app.domain.uncertainty import SpreadKind, shared_intervals
from app.schemas.analysis.curves import Curve, CurvePoint, CurveQuery, CurveSeries
from app.schemas.base import Notice
from app.schemas.catalog.search import Kind
from app.services import benchmarks, names
from app.services.boards import grouping, notices
from app.services.boards.grouping import BoardResults, GroupedBoard
from app.services.registry import Read

# From this ratio of the largest x to the smallest, a linear axis would crowd the early points.
_WIDE_RANGE = 50


class _XAxis(NamedTuple):
    name: str
    # The setting's key, or None for a metric.
    key: str | None
    # A result's x as reported, and the number in it.
    read: Callable[[Member], tuple[str, float | None]]


class _Placed(NamedTuple):
    x: float
    label: str
    member: Member


def get_curve(read: Read, slug: str, query: CurveQuery) -> Curve:
    board = grouping.load(read, benchmarks.get(read, slug))
    axis = _x_axis(board, query)
    if query.method:
        # Refuses a mistyped name, which would otherwise give an empty chart.
        names.named(read, Kind.METHOD, query.method)
    grouped = _grouped_along(read, board, axis.key, query)
    series = [one for group in grouped.groups for one in _series_of(grouped, group, axis, query.top)]
    unread = [label for label, x in map(axis.read, grouped.members) if x is None]
    xs = sorted({point.x for one in series for point in one.points})
    positive = [x for x in xs if x > 0]
    shown = query.cut(series)
    answer = Curve(
        **notices.about(grouped, query),
        x=axis.name,
        logarithmic=len(positive) > 2 and xs[0] >= 0 and positive[-1] >= _WIDE_RANGE * positive[0],
        series=shown,
        without_x=len(unread),
        page=query.of(len(shown), len(series)),
    )
    return answer.replace(caveats=[*_caveats(axis.name, unread, series), *answer.caveats])


def unpaged(query: CurveQuery) -> CurveQuery:
    return query.model_copy(update={"page": 1, "page_size": sys.maxsize})


def numeric_keys(board: BoardResults) -> list[str]:
    """What a curve can run over, the likeliest first.

    These are the settings along which one method has several numbers, those in which methods differ, such as their
    size, the metrics, and last the notes.
    """
    rules = board.benchmark.rules
    numbers: defaultdict[tuple[str, str], set[float]] = defaultdict(set)
    for entry, settings in board.members:
        for key in settings:
            if (number := quantity_in(rules.shown(key, entry.config))) is not None:
                numbers[key, entry.method_slug].add(number)
    along = {key for (key, _), found in numbers.items() if len(found) > 1}
    across: defaultdict[str, set[float]] = defaultdict(set)
    for (key, _), found in numbers.items():
        across[key] |= found
    roles = {key: rules.role(key)[0] for key, found in across.items() if len(found) > 1}
    keys = [key for key, role in roles.items() if key in along or role is Role.METHOD]
    keys.sort(key=lambda key: (key not in along, roles[key] is not Role.METHOD, natural(key)))
    notes = [board.label(key) for key in keys if roles[key] is Role.NOTE]
    others = [board.label(key) for key in keys if roles[key] is not Role.NOTE]
    return [*others, *(metric.name for metric in board.benchmark.metrics), *notes]


def _x_axis(board: BoardResults, query: CurveQuery) -> _XAxis:
    benchmark = board.benchmark
    if (key := benchmark.rules.key(query.x)) in board.labels:

        def read_setting(member: Member) -> tuple[str, float | None]:
            value = benchmark.rules.shown(key, member.entry.config)
            return spell(value), quantity_in(value)

        return _XAxis(board.label(key), key, read_setting)
    metric, scored = benchmark.metrics_by_name.get(fold(query.x)), benchmark.metric(query.metric)
    if metric is None or metric is scored:
        choices = listing(name for name in numeric_keys(board) if name != scored.name)
        raise Invalid.at("query", "x", message=f"'{query.x}' is no setting or other metric here. Choose from {choices}")

    def read_metric(member: Member) -> tuple[str, float | None]:
        value = member.entry.values.get(metric.name)
        return "" if value is None else readable(value), value

    return _XAxis(metric.name, None, read_metric)


def _grouped_along(read: Read, board: BoardResults, key: str | None, query: CurveQuery) -> GroupedBoard:
    """The groups that there are when x may vary. It is what the curve shows, so it makes no group `mixed`."""
    if key is None:
        return grouping.group_results(read, board, query)
    along = replace(board, default=board.default.without([key]))
    return grouping.group_results(read, along, query.model_copy(update={"ignore": [*query.ignore, key]}))


def _series_of(grouped: GroupedBoard, group: Group, axis: _XAxis, top: int | None) -> Iterator[CurveSeries]:
    """`top` keeps the methods with the best results."""
    by_id = {member.entry.id: member for member in group.members}
    by_method: defaultdict[str, list[_Placed]] = defaultdict(list)
    for _, entry in grouped.ranked(group):
        label, x = axis.read(by_id[entry.id])
        if x is not None:
            by_method[entry.method_slug].append(_Placed(x, label, by_id[entry.id]))
    summary = grouped.summary(group)
    for slug in sorted(list(by_method)[:top], key=natural):
        keys = _variant_keys(grouped.board, by_method[slug], axis.key)
        lines: defaultdict[tuple[str, ...], list[_Placed]] = defaultdict(list)
        for placed in sorted(by_method[slug], key=lambda placed: (placed.x, placed.member.entry.id)):
            lines[tuple(placed.member.settings.get(key, "") for key in keys)].append(placed)
        for line in (lines[values] for values in sorted(lines, key=lambda values: list(map(natural, values)))):
            kind, points = _points(line, grouped.metric.name)
            yield CurveSeries(
                method=line[0].member.entry.method,
                method_slug=slug,
                settings=grouped.board.shown(line[0].member, keys),
                group_id=group.id,
                conditions=summary.conditions,
                comparability=group.comparability,
                source=summary.source,
                uncertainty_kind=kind,
                points=points,
            )


def _variant_keys(board: BoardResults, placed: Sequence[_Placed], x_key: str | None) -> list[str]:
    """The settings that make several lines of one method.

    One that has a single value at each x, as a count of tokens has at each checkpoint, only moves along with x.
    """
    first_at: dict[float, Member] = {}
    differing: set[str] = set()
    for x, _, member in placed:
        other = first_at.setdefault(x, member)
        differing.update(key for key, _ in member.settings.items() ^ other.settings.items())
    roles = {key: board.benchmark.rules.role(key)[0] for key in differing - {x_key}}
    return sorted((key for key, role in roles.items() if role is not Role.NOTE), key=natural)


def _points(line: Sequence[_Placed], metric: str) -> tuple[SpreadKind | None, list[CurvePoint]]:
    scores = [(placed.member.entry.values[metric], placed.member.entry.uncertainty.get(metric)) for placed in line]
    shared = shared_intervals(scores)
    intervals: Sequence[tuple[float | None, float | None]] = shared[1] if shared else [(None, None)] * len(line)
    return shared[0] if shared else None, [
        CurvePoint(x=x, label=label, value=value, result_id=entry.id, source=entry.source, low=low, high=high)
        for (x, label, (entry, _)), (value, _), (low, high) in zip(line, scores, intervals, strict=True)
    ]


def _caveats(x: str, unread: Sequence[str], series: Sequence[CurveSeries]) -> Iterator[Notice]:
    if unread:
        written = sorted(set(unread) - {""}, key=natural)
        values = f" No number can be read from {listing(written)}." if written else ""
        yield Notice(code="without_x", message=f"Results left out, with no number for '{x}': {len(unread):,}.{values}")
    if repeated := {one.method: None for one in series if len({point.x for point in one.points}) < len(one.points)}:
        message = f"There are several results at one '{x}' for {listing(repeated)}. All are shown; none is averaged."
        yield Notice(code="repeated_points", message=message)
