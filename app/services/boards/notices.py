"""The caveats and hints of a layout, in the reader's own words for its settings."""

from collections.abc import Iterable, Iterator
from typing import Any

from app.domain import caveats, hints
from app.domain.caveats import Caveat
from app.domain.errors import listing
from app.domain.groups import SOURCE
from app.domain.names import natural, spell
from app.domain.terms import Role, Status
from app.schemas.base import Notice
from app.schemas.boards.board import Hint, Selection
from app.schemas.catalog.benchmarks import Benchmark
from app.services.boards.grouping import BoardResults, GroupedBoard


def fixed_caveats(benchmark: Benchmark) -> list[Notice]:
    """What every view of a benchmark's scores says, whatever the data."""
    stated = [Notice(code="does_not_mean", message=benchmark.does_not_mean)] if benchmark.does_not_mean else []
    return [*stated, Notice(code="not_exhaustive", message=caveats.NOT_EXHAUSTIVE)]


def notices(found: Iterable[Caveat]) -> list[Notice]:
    return [Notice(code=caveat.code, message=caveat.message) for caveat in found]


def about(grouped: GroupedBoard, selection: Selection) -> dict[str, Any]:
    """The fields of `AboutMetric`."""
    benchmark = grouped.board.benchmark
    found = notices(_from_data(grouped, selection)) + fixed_caveats(benchmark)
    return {"benchmark": benchmark.summary(), "metric": grouped.metric, "caveats": found}


def _from_data(grouped: GroupedBoard, selection: Selection) -> Iterator[Caveat]:
    board, metric, rules = grouped.board, grouped.metric, grouped.board.benchmark.rules
    members = [member for member in grouped.members if member.entry.status is Status.ACTIVE]
    named = [*selection.ignore, *selection.group_by, *(pair.partition(":")[0] for pair in selection.where)]
    if unknown := [key for key in named if rules.key(key) not in (*board.labels, SOURCE)]:
        yield Caveat(
            "unknown_setting",
            f"No result here records {listing(unknown)}. The settings are {listing(sorted(board.labels.values()))}.",
        )
    yield from _about_values(board, selection.where)
    yield from caveats.about_regrouping(sorted({board.label(key) for group in grouped.groups for key in group.mixed}))
    yield from caveats.about_direction(metric.name, metric.direction, assumed=metric.direction_assumed)
    yield from caveats.about_required(members, rules.required)
    yield from caveats.about_values([member.entry.values[metric.name] for member in members], metric.unit)
    notes = frozenset(key for key in board.labels if rules.role(key)[0] is Role.NOTE)
    yield from caveats.about_repeats(members, notes, metric.name)
    if adjustment := metric.adjustment:
        yield from caveats.about_adjustment(members, metric.name, adjustment)


def _about_values(board: BoardResults, pairs: Iterable[str]) -> Iterator[Caveat]:
    """A query's value is text, so `0.0` misses the number 0. This says what would have matched."""
    rules = board.benchmark.rules
    asked = [(rules.key(spelling), value.strip()) for spelling, _, value in (pair.partition(":") for pair in pairs)]
    for key in dict(asked):
        recorded = {member.settings[key]: member for member in board.members if key in member.settings}
        missed = [value for of, value in asked if of == key and value and rules.value(key, value) not in recorded]
        if recorded and missed:
            shown = listing(spell(rules.shown(key, recorded[v].entry.config)) for v in sorted(recorded, key=natural))
            message = f"No result here has '{board.label(key)}' written {listing(missed)}. Its values: {shown}."
            yield Caveat("unknown_setting", message)


def hints_of(grouped: GroupedBoard) -> list[Hint]:
    board, found = grouped.board, []
    if best := hints.best_to_ignore(grouped.groups, grouped.split):
        name, left = board.label(best[0]), best[1]
        message = (
            f"ignore={name} would join these {len(grouped.groups)} groups into {left}, ranking unlike results together."
        )
        found.append(Hint(code="ignore_joins_groups", key=name, message=message))
    members = grouped.members
    for key in grouped.split.keys:
        if hints.restates_method(members, key, board.benchmark.rules.role(key)[0]):
            message = (
                f"'{board.label(key)}' only restates the method's name, so it keeps the methods apart. "
                "A curator can give it the role 'method'."
            )
            found.append(Hint(code="restates_method", key=board.label(key), message=message))
    return found
