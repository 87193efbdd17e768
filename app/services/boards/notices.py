"""The caveats and hints of a grouped board, with settings under the names that the board shows."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

from app.domain.boards import caveats, hints
from app.domain.boards.caveats import Caveat
from app.domain.errors import listing
from app.domain.groups import SOURCE, Group
from app.domain.names import natural, spell
from app.domain.settings import as_note
from app.schemas.base import Notice
from app.schemas.boards.board import Hint, Selection
from app.schemas.catalog.benchmarks import Benchmark
from app.services.boards import findings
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
    found = notices(chain(_about_query(grouped, selection), _remembered(grouped))) + fixed_caveats(benchmark)
    return {"benchmark": benchmark.summary(), "metric": grouped.metric, "caveats": found}


def _about_query(grouped: GroupedBoard, selection: Selection) -> Iterator[Caveat]:
    board, key_of = grouped.board, grouped.board.benchmark.rules.key

    def is_known(key: str) -> bool:
        return key in board.labels or as_note(key) in board.labels or key == SOURCE

    named = [*selection.ignore, *selection.group_by, *(pair.partition(":")[0] for pair in selection.where)]
    if unknown := [spelling for spelling in named if not is_known(key_of(spelling))]:
        settings = listing(sorted(set(board.labels.values())))
        yield Caveat("unknown_setting", f"No result here records {listing(unknown)}. The settings are {settings}.")
    yield from _about_unknown_values(board, selection.where)
    yield from caveats.about_regrouping(sorted({board.label(key) for group in grouped.groups for key in group.mixed}))


def _about_unknown_values(board: BoardResults, pairs: Iterable[str]) -> Iterator[Caveat]:
    """A query's value is text, so `0.0` misses the number 0. This says what would have matched."""
    rules = board.benchmark.rules
    asked = [(rules.key(spelling), value.strip()) for spelling, _, value in (pair.partition(":") for pair in pairs)]
    if not asked:
        return
    configurations = {id(member.settings): member for member in board.members}.values()
    for key in dict(asked):
        recorded = {m.settings[k]: m for k in (key, as_note(key)) for m in configurations if k in m.settings}
        missed = [value for of, value in asked if of == key and value and rules.value(key, value) not in recorded]
        if recorded and missed:
            shown = listing(spell(rules.shown(key, recorded[v].entry.config)) for v in sorted(recorded, key=natural))
            message = f"No result here has '{board.label(key)}' written {listing(missed)}. Its values: {shown}."
            yield Caveat("unknown_setting", message)


def _remembered(grouped: GroupedBoard) -> Iterable[Caveat]:
    """The caveats about the results. Those of the default view are the same on every page, and are found once."""
    board, metric = grouped.board, grouped.metric.name
    if grouped.groups is board.groupings.get((metric, board.default)):
        return board.memo(("caveats", metric), lambda: list(_about_results(grouped)))
    return _about_results(grouped)


def _about_results(grouped: GroupedBoard) -> Iterator[Caveat]:
    benchmark, metric = grouped.board.benchmark, grouped.metric
    found = [findings.in_group(grouped, group) for group in grouped.groups]
    repeated = [findings.in_repeats(grouped, groups) for groups in _with_same_conditions(grouped.groups)]
    values = sorted(chain.from_iterable([one.values for one in found]))
    lacking: Counter[str] = Counter()
    for one in found:
        lacking.update(one.lacking)

    yield from caveats.about_direction(metric.name, metric.direction, assumed=metric.direction_assumed)
    yield from caveats.about_disputed_direction(benchmark.slug, metric.name, metric.direction)
    yield from caveats.about_required(lacking, len(values))
    yield from caveats.about_values(values, metric.unit)
    outside = [case for one in found for case in one.out_of_range]
    yield from caveats.about_range(outside, metric.name, caveats.top_of_range(metric.name, metric.unit))
    yield from caveats.about_examples([one.example_extremes for one in found if one.example_extremes])
    yield from caveats.about_duplicates([case for one in repeated for case in one.duplicates])
    yield from caveats.about_disagreements([case for one in repeated for case in one.disagreements], metric.name)
    yield from caveats.about_adjustment([case for one in found for case in one.misadjusted])


def _with_same_conditions(groups: Sequence[Group]) -> Iterable[list[Group]]:
    """The groups, with those that only their source keeps apart taken together."""
    same = defaultdict(list)
    for group in groups:
        same[group.key.conditions].append(group)
    return same.values()


def hints_of(grouped: GroupedBoard) -> list[Hint]:
    board, found = grouped.board, []
    if best := hints.best_to_ignore(grouped.groups, grouped.split):
        name, left = board.label(best[0]), best[1]
        message = (
            f"ignore={name} would join these {len(grouped.groups):,} groups into {left:,}, "
            "ranking unlike results together."
        )
        found.append(Hint(code="ignore_joins_groups", key=name, message=message))
    for key in grouped.groups[0].conditions if grouped.groups else ():
        if hints.restates_method(grouped.groups, key, board.benchmark.rules.role(key)[0]):
            message = (
                f"'{board.label(key)}' only restates the method's name, so it keeps the methods apart. "
                "A curator can give it the role 'method'."
            )
            found.append(Hint(code="restates_method", key=board.label(key), message=message))
    return found
