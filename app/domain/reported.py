"""Which figure to show for a contestant that has several in one group. Sources are never averaged."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from app.domain.entries import Entry, known_source
from app.domain.figures import exact
from app.domain.groups import Member
from app.domain.names import fold

Row = TypeVar("Row", bound=Hashable)


@dataclass(frozen=True, slots=True)
class Figure:
    """What one source reports for one contestant: its one value, or the median of its repeats."""

    source_key: str
    value: float
    # The repeats, by id.
    entries: Sequence[Entry]

    @property
    def source(self) -> str | None:
        return self.entries[0].source

    @property
    def result_ids(self) -> list[str]:
        return [entry.id for entry in self.entries]


class PassedOver(NamedTuple):
    figure: Figure
    changes_winner: bool


@dataclass(frozen=True, slots=True)
class Verdict:
    """The two figures on which two contestants are judged, and the others that each has."""

    a: Figure
    b: Figure
    a_passed_over: Sequence[PassedOver]
    b_passed_over: Sequence[PassedOver]

    @property
    def same_source(self) -> bool:
        return self.a.source_key == self.b.source_key

    @property
    def disputed(self) -> bool:
        return any(other.changes_winner for other in (*self.a_passed_over, *self.b_passed_over))


@dataclass(frozen=True, slots=True)
class Cell:
    figure: Figure
    passed_over: Sequence[PassedOver]


def reporter_of(entry: Entry) -> str:
    """The result's source, in the form in which it is compared. One owner's results without a source are one source."""
    return known_source(entry.evaluator, entry.paper_id, entry.source_url) or f"owner:{entry.submitted_by}"


def figures_of(entries: Iterable[Entry], metric: str) -> list[Figure]:
    """One contestant's figure from each source."""
    repeats: defaultdict[str, list[Entry]] = defaultdict(list)
    for entry in sorted(entries, key=lambda entry: entry.id):
        repeats[reporter_of(entry)].append(entry)
    return [Figure(key, _median([entry.values[metric] for entry in own]), own) for key, own in repeats.items()]


def _median(values: Sequence[float]) -> float:
    return values[0] if len(values) == 1 else float(statistics.median(map(exact, values)))


class GroupFigures(Generic[Row]):
    """The figures of one group's contestants. `sign` is that of the metric's direction."""

    def __init__(self, results: Mapping[Row, Sequence[Member]], metric: str, sign: int) -> None:
        self.sign = sign
        found = {row: figures_of((member.entry for member in own), metric) for row, own in results.items()}
        sizes: Counter[str] = Counter()
        for figure in (figure for own in found.values() for figure in own):
            sizes[figure.source_key] += len(figure.entries)
        # Ties go to the source with more results in the group, then by name.
        preferred = sorted(sizes, key=lambda key: (-sizes[key], fold(key.partition(":")[2]), key))
        self._place = {key: place for place, key in enumerate(preferred)}
        # Each contestant's figures by their source, the preferred source first.
        self.by_source = {
            row: {figure.source_key: figure for figure in sorted(own, key=lambda f: self._place[f.source_key])}
            for row, own in found.items()
        }

    def preferred(self, row: Row) -> Figure:
        return next(iter(self.by_source[row].values()))

    def judged_on(self, a: Row, b: Row) -> tuple[Figure, Figure]:
        """Both figures from a source that reports both, or where none does, each one's preferred figure."""
        theirs = self.by_source[b]
        for key, figure in self.by_source[a].items():
            if key in theirs:
                return figure, theirs[key]
        return self.preferred(a), self.preferred(b)

    def verdict(self, a: Row, b: Row) -> Verdict:
        return Verdict(*self.judged_on(a, b), self.passed_over(a, b), self.passed_over(b, a))

    def passed_over(self, row: Row, opponent: Row) -> list[PassedOver]:
        """The row's figures that its meeting with this opponent does not use.

        Each is set against its own source's figure for the opponent, or else against the one that was taken.
        """
        taken, against = self.judged_on(row, opponent)
        outcome, theirs = self.outcome(taken.value, against.value), self.by_source[opponent]
        return [
            PassedOver(figure, self.outcome(figure.value, theirs.get(key, against).value) != outcome)
            for key, figure in self.by_source[row].items()
            if figure is not taken
        ]

    def outcome(self, value: float, against: float) -> int:
        """1 for a win, -1 for a loss, and 0 for a tie or where the metric has no direction."""
        return self.sign * ((value > against) - (value < against))

    def column(self, rows: Collection[Row]) -> dict[Row, Cell]:
        """A table's column: figures from the source that covers most of these rows, with gaps filled from the next.

        A figure that is passed over changes the winner if, in its cell, it would change which rows are the best.
        """
        present = [row for row in rows if row in self.by_source]
        covered = Counter(key for row in present for key in self.by_source[row])
        taken = {
            row: min(self.by_source[row].values(), key=lambda f: (-covered[f.source_key], self._place[f.source_key]))
            for row in present
        }
        leaders = sorted(present, key=lambda row: -self.sign * taken[row].value)[:2]
        cells = {}
        for row, figure in taken.items():
            rival = next((taken[leader].value for leader in leaders if leader != row), None)
            cells[row] = Cell(
                figure,
                [
                    PassedOver(
                        other,
                        rival is not None and self.outcome(other.value, rival) != self.outcome(figure.value, rival),
                    )
                    for other in self.by_source[row].values()
                    if other is not figure
                ],
            )
        return cells
