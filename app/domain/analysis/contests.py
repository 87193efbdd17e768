"""Counting wins and losses, only ever inside one group."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from app.domain.figures import exact
from app.domain.reported import GroupFigures, PassedOver, Row


class Tally(NamedTuple):
    wins: int
    losses: int
    ties: int


def mean(values: Sequence[float]) -> float | None:
    return float(sum(map(exact, values)) / len(values)) if values else None


def tally(deltas: Sequence[float], sign: int) -> Tally:
    """Counts differences as wins, losses and ties. Without a direction nobody wins, and nobody ties either."""
    signed = [sign * delta for delta in deltas] if sign else []
    return Tally(sum(delta > 0 for delta in signed), sum(delta < 0 for delta in signed), signed.count(0))


def total(tallies: Iterable[Tally]) -> Tally:
    return Tally(*map(sum, zip((0, 0, 0), *tallies, strict=True)))


def round_robin(figures: GroupFigures[Row]) -> dict[Row, Tally]:
    """How each contestant of a group does against all the others.

    Most pairs are judged on each one's preferred figure, and one sort counts them all. The few that share another
    source are then judged again, on that source's figures.
    """
    if not figures.sign:
        return dict.fromkeys(figures.by_source, Tally(0, 0, 0))
    values = {row: figures.sign * figures.preferred(row).value for row in figures.by_source}
    ordered = sorted(values.values())
    outcomes: dict[Row, Counter[int]] = {}
    for row, value in values.items():
        below, not_above = bisect_left(ordered, value), bisect_right(ordered, value)
        outcomes[row] = Counter({1: below, -1: len(ordered) - not_above, 0: not_above - below - 1})
    for a, b in _sharing_another_source(figures):
        counted = figures.outcome(figures.preferred(a).value, figures.preferred(b).value)
        judged = figures.outcome(*(figure.value for figure in figures.judged_on(a, b)))
        for row, side in ((a, 1), (b, -1)):
            outcomes[row][side * counted] -= 1
            outcomes[row][side * judged] += 1
    return {row: Tally(counts[1], counts[-1], counts[0]) for row, counts in outcomes.items()}


def _sharing_another_source(figures: GroupFigures[Row]) -> Iterator[tuple[Row, Row]]:
    """Each pair, once, that prefers different sources and yet has one in common."""
    reported: defaultdict[str, defaultdict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
    for row, own in figures.by_source.items():
        for source in own:
            reported[source][figures.preferred(row).source_key].append(row)
    for source, by_preference in reported.items():
        earlier: list[Row] = []
        for rows in by_preference.values():
            yield from ((a, b) for a in earlier for b in rows if figures.judged_on(a, b)[0].source_key == source)
            earlier += rows


def passed_over_against_anyone(figures: GroupFigures[Row], row: Row) -> list[PassedOver]:
    """A contestant's figures that some meeting passed over, and whether each would change the winner of any."""
    own = figures.by_source[row]
    changes: dict[str, bool] = {}
    for opponent in figures.by_source if len(own) > 1 else ():
        if opponent != row:
            for figure, changes_winner in figures.passed_over(row, opponent):
                changes[figure.source_key] = changes_winner or changes.get(figure.source_key, False)
    return [PassedOver(figure, changes[source]) for source, figure in own.items() if source in changes]


def sign_test(wins: int, losses: int) -> float | None:
    """The exact two-sided chance of a split of groups this uneven between equals. Ties are left out.

    Groups are few, so whole numbers serve. `paired.py` has the same test for thousands of examples.
    """
    if not (count := wins + losses):
        return None
    ways, tail = 1, 0
    for fewer in range(min(wins, losses) + 1):
        tail += ways
        ways = ways * (count - fewer) // (fewer + 1)
    return min(1.0, 2 * tail / (1 << count))
