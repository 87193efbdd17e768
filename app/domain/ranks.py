"""The one function that ranks, for every view."""

from collections.abc import Iterable, Sequence
from operator import attrgetter

from app.domain.entries import Entry
from app.domain.names import fold, natural
from app.domain.terms import Direction, Status


def places(values: Sequence[float], direction: Direction) -> list[int | None]:
    """Each value's rank, with ties as 1, 2, 2, 4. None where the direction gives no rank."""
    if not direction.sign:
        return [None] * len(values)
    worst_first = sorted(values, reverse=direction is Direction.LOWER)
    # Of equal values the last written wins, which has the best place.
    place_of = dict(zip(worst_first, range(len(values), 0, -1), strict=True))
    return list(map(place_of.get, values))


def rank(entries: Iterable[Entry], metric: str, direction: Direction) -> list[tuple[int | None, Entry]]:
    """The results of one group, best first, with their places. Tied results are listed by id.

    Where the direction gives no rank they are listed by name, since an order by value would suggest one. Results
    that have left the board come last, unranked.
    """
    sign, active = direction.sign, Status.ACTIVE
    ranked: list[Entry] = []
    unranked: list[Entry] = []
    for entry in entries:
        (ranked if sign and entry.status is active else unranked).append(entry)
    ranked.sort(key=attrgetter("id"))
    ranked.sort(key=lambda entry: entry.values[metric], reverse=direction is Direction.HIGHER)
    placed = list(zip(places([entry.values[metric] for entry in ranked], direction), ranked, strict=True))
    if unranked:
        unranked.sort(key=lambda entry: (entry.status is not active, natural(fold(entry.method)), entry.id))
        placed += [(None, entry) for entry in unranked]
    return placed
