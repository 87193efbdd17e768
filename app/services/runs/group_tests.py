"""Which results of a group their per-example scores tell apart."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from app.domain.entries import Entry
from app.domain.ranks import rank
from app.domain.separation import LEVEL
from app.domain.terms import Status
from app.schemas.catalog.benchmarks import Benchmark
from app.schemas.catalog.metrics import Metric
from app.services.registry import Read
from app.services.runs.figure_scores import RunFigure, scores_behind

if TYPE_CHECKING:
    from app.domain.all_pairs import AllPairs

# Of a larger group, the best this many are tested.
MOST_TESTED = 500


@dataclass(frozen=True)
class PairedGroup:
    """A group's results that have per-example scores, best first, with the test of every two. Nothing is corrected."""

    entries: Sequence[Entry]
    pairs: "AllPairs"
    # The group's other results on the board: without scores, or past the most that are tested.
    untested: Sequence[Entry]
    # That of the metric's direction.
    sign: int
    # The group's best result, if it is among those tested.
    leader: Entry | None

    @cached_property
    def beats(self) -> list[list[bool]]:
        """Whether each result is separated from each other one, and the better of the two."""
        found: list[list[bool]] = ((self.pairs.p < LEVEL) & (self.sign * self.pairs.delta > 0)).tolist()
        return found

    def rank_ranges(self) -> dict[str, tuple[int, int]]:
        """The best and worst rank that the tests leave open, by result id. Empty without a direction."""
        size = len(self.entries) + len(self.untested)
        beaten_by = [sum(column) for column in zip(*self.beats, strict=True)]
        places = zip(self.entries, beaten_by, self.beats, strict=True)
        return {entry.id: (1 + ahead, size - sum(beats)) for entry, ahead, beats in places} if self.sign else {}

    def with_the_leader(self) -> list[str]:
        """The ids of the results that were tested against the leader and are not separated from it."""
        against = zip(self.entries, self.pairs.p[0].tolist(), strict=True)
        return [entry.id for entry, p in against if p >= LEVEL] if self.leader else []


def paired_tests(
    read: Read, benchmark: Benchmark, metric: Metric, groups: Sequence[Sequence[Entry]]
) -> list[PairedGroup | None]:
    """Tests each group, given as its results that have the metric. None where fewer than two have scores.

    It takes four queries at most, and none where no two results of a group have runs.
    """
    ranked = [_on_the_board(group, metric) if sum(bool(e.run_id) for e in group) > 1 else [] for group in groups]
    with_runs = [[entry for entry in group if entry.run_id][:MOST_TESTED] for group in ranked]
    figures = {
        entry.id: RunFigure(benchmark, metric, entry.values[metric.name], str(entry.run_id))
        for group in with_runs
        for entry in group
    }
    scores = {id: s for id, s in zip(figures, scores_behind(read, list(figures.values())), strict=True) if s}
    found: list[PairedGroup | None] = []
    for group in ranked:
        if len(entries := [entry for entry in group if entry.id in scores]) < 2:
            found.append(None)
            continue
        from app.domain.all_pairs import all_pairs

        pairs = all_pairs([scores[entry.id] for entry in entries])
        entries, sign = entries[: len(pairs.p)], metric.direction.sign
        tested = {entry.id for entry in entries}
        leads = sign and entries[0].values[metric.name] == group[0].values[metric.name]
        untested = [entry for entry in group if entry.id not in tested]
        found.append(PairedGroup(entries, pairs, untested, sign, entries[0] if leads else None))
    return found


def _on_the_board(group: Sequence[Entry], metric: Metric) -> list[Entry]:
    return [entry for _, entry in rank(group, metric.name, metric.direction) if entry.status is Status.ACTIVE]
