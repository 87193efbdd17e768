"""Each cell of a table against the baseline's, by the best test that the two allow."""

from collections.abc import Sequence
from typing import NamedTuple

from app.domain.analysis.separation import Separated
from app.domain.contestants import Contestant
from app.domain.errors import Invalid, listing
from app.domain.names import spell
from app.domain.reported import Figure, Verdict
from app.services.registry import Read
from app.services.runs.best_tests import Side, best_tests
from app.services.suites.table_plans import Plan
from app.services.suites.table_rows import FilledColumn, Row


class Difference(NamedTuple):
    # Its `a` is the row's figure, and `b` the baseline's.
    verdict: Verdict
    # 1 for a win, -1 for a loss and 0 for a tie; None where the metric has no direction.
    outcome: int | None
    test: Separated | None


# By a column's place and a row's contestant.
Differences = dict[tuple[int, Contestant], Difference]


def find_baseline(plan: Plan, rows: Sequence[Row], columns: Sequence[FilledColumn]) -> Row | None:
    if plan.baseline is None:
        return None
    own = [row for row in rows if row.contestant.method_slug == plan.baseline.slug]
    picked = [row for row in own if all(_has_setting(row, pair, columns) for pair in plan.query.baseline_where)]
    with plan.caveat_if_lenient("There is no baseline."):
        if len(picked) == 1:
            return picked[0]
        if not own:
            raise Invalid.at("baseline", message=f"'{plan.baseline.name}' has no result in these columns' groups")
        choices = listing(
            dict.fromkeys(f"{name}:{spell(value)}" for row in own for name, value in row.settings.values())
        )
        problem = f"has {len(picked)} rows" if picked else "has no row with those settings"
        message = f"'{plan.baseline.name}' {problem}. Pick one with baseline_where or where, from {choices}"
        raise Invalid.at("baseline", message=message, code="ambiguous_baseline")
    return None


def _has_setting(row: Row, pair: str, columns: Sequence[FilledColumn]) -> bool:
    spelling, _, value = pair.partition(":")
    settings = dict(row.contestant.settings)
    every = (column.chosen.benchmark.rules for column in columns if row.contestant in column.cells)
    return any(settings.get(key := rules.key(spelling), "") == rules.value(key, value) for rules in every)


def differences_from(read: Read, baseline: Row, rows: Sequence[Row], columns: Sequence[FilledColumn]) -> Differences:
    """Each cell's difference from the baseline's. All are tested together, in a fixed number of queries."""
    verdicts = {
        (index, row.contestant): column.figures.verdict(row.contestant, baseline.contestant)
        for index, column in enumerate(columns)
        if baseline.contestant in column.cells
        for row in rows
        if row is not baseline and row.contestant in column.cells
    }
    # The baseline's figure is on one side of a whole column's pairs, and its scores are read once.
    sides: dict[int, Side] = {}

    def side(index: int, figure: Figure) -> Side:
        if id(figure) not in sides:
            sides[id(figure)] = Side.stored(
                columns[index].chosen.benchmark, columns[index].chosen.metric, figure.entries
            )
        return sides[id(figure)]

    tests = best_tests(read, [(side(index, v.a), side(index, v.b)) for (index, _), v in verdicts.items()])
    differences = {}
    for (place, verdict), test in zip(verdicts.items(), tests, strict=True):
        figures = columns[place[0]].figures
        outcome = figures.outcome(verdict.a.value, verdict.b.value) if figures.sign else None
        differences[place] = Difference(verdict, outcome, test)
    return differences
