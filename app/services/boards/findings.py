"""What the caveats need to know of each group. A group remembers it, so a write costs only the groups it touches."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from app.domain.boards.caveats import Case, top_of_range
from app.domain.boards.repeats import Repeats, disagreeing, duplicates, find_repeats
from app.domain.entries import Entry
from app.domain.groups import Group
from app.domain.terms import Status
from app.schemas.catalog.metrics import Metric
from app.services.boards.grouping import GroupedBoard


class GroupFindings(NamedTuple):
    """Of a group's active results."""

    # Ascending.
    values: Sequence[float]
    # How many lack each required setting, by its name.
    lacking: Mapping[str, int]
    out_of_range: Sequence[Case]
    misadjusted: Sequence[Case]
    # The fewest and the most examples that a result states, and whose they are; None unless they differ.
    example_extremes: tuple[tuple[int, Entry], tuple[int, Entry]] | None


class RepeatFindings(NamedTuple):
    duplicates: Sequence[Case]
    disagreements: Sequence[Case]


def in_group(grouped: GroupedBoard, group: Group) -> GroupFindings:
    benchmark, metric = grouped.board.benchmark, grouped.metric

    def find() -> GroupFindings:
        active, name = Status.ACTIVE, metric.name
        members = [member for member in group.members if member.entry.status is active]
        entries = [member.entry for member in members]
        values = sorted([entry.values[name] for entry in entries])
        required = benchmark.rules.required.items()
        return GroupFindings(
            values=values,
            lacking={label: sum(key not in settings for _, settings in members) for key, label in required},
            out_of_range=_out_of_range(entries, metric, values),
            misadjusted=_misadjusted(entries, metric),
            example_extremes=_example_extremes(entries, name),
        )

    return group.memo(("findings", metric.name), find)


def in_repeats(grouped: GroupedBoard, groups: Sequence[Group]) -> RepeatFindings:
    """Over groups that have the same conditions."""
    metric = grouped.metric.name

    def find(found: Sequence[Repeats]) -> RepeatFindings:
        return RepeatFindings(
            [case for repeats in found for case in duplicates(repeats)],
            [case for repeats in found if (case := disagreeing(repeats, metric))],
        )

    if len(groups) == 1:
        return groups[0].memo(("repeat findings", metric), lambda: find(grouped.repeats(groups[0])))
    members = sorted([member for group in groups for member in group.members], key=lambda member: member.entry.seq)
    return find(find_repeats(members, grouped.board.benchmark.rules))


def _out_of_range(entries: Sequence[Entry], metric: Metric, ascending: Sequence[float]) -> list[Case]:
    """A bound that the metric declares replaces the usual one, and every stored value is within it."""
    top = top_of_range(metric.name, metric.unit)

    def is_outside(value: float) -> bool:
        return top is not None and ((value < 0 and metric.min is None) or (value > top and metric.max is None))

    if not ascending or not (is_outside(ascending[0]) or is_outside(ascending[-1])):
        return []
    return [[entry] for entry in entries if is_outside(entry.values[metric.name])]


def _misadjusted(entries: Sequence[Entry], metric: Metric) -> list[Case]:
    """The results whose reported adjusted value does not follow from their score and length."""
    if (rule := metric.adjustment) is None:
        return []
    return [
        [entry]
        for entry in entries
        if metric.name not in entry.derived
        and rule.score in entry.values
        and rule.length in entry.values
        and not rule.agrees(entry.values[metric.name], entry.values[rule.score], entry.values[rule.length])
    ]


def _example_extremes(entries: Sequence[Entry], metric: str) -> tuple[tuple[int, Entry], tuple[int, Entry]] | None:
    stated = [(s.examples, e) for e in entries if e.uncertainty and (s := e.uncertainty.get(metric)) and s.examples]
    if len({count for count, _ in stated}) < 2:
        return None
    return min(stated, key=lambda pair: pair[0]), max(stated, key=lambda pair: pair[0])
