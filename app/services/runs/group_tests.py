"""Which results of a group their per-example scores tell apart."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from app.domain.analysis.separation import LEVEL
from app.domain.entries import Entry
from app.domain.ranks import rank
from app.domain.terms import Status
from app.schemas.catalog.benchmarks import Benchmark
from app.schemas.catalog.metrics import Metric
from app.services.registry import Read
from app.services.runs.figure_scores import RunFigure, scores_behind

if TYPE_CHECKING:
    from app.domain.analysis.all_pairs import AllPairs

# Of a larger group, the best this many are tested.
MOST_TESTED = 500


@dataclass(frozen=True, slots=True)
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

    def rank_ranges(self) -> dict[str, tuple[int, int]]:
        """The best and worst rank that the tests leave open, by result id. Empty without a direction."""
        if not self.sign:
            return {}
        size, beats = len(self.entries) + len(self.untested), self.pairs.beats(self.sign)
        beaten = Counter(place for own in beats for place in own)
        return {entry.id: (1 + beaten[place], size - len(beats[place])) for place, entry in enumerate(self.entries)}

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
        from app.domain.analysis.all_pairs import all_pairs

        pairs = all_pairs([scores[entry.id] for entry in entries])
        entries, sign = entries[: len(pairs.p)], metric.direction.sign
        tested = {entry.id for entry in entries}
        leads = sign and entries[0].values[metric.name] == group[0].values[metric.name]
        untested = [entry for entry in group if entry.id not in tested]
        found.append(PairedGroup(entries, pairs, untested, sign, entries[0] if leads else None))
    return found


def _on_the_board(group: Sequence[Entry], metric: Metric) -> list[Entry]:
    return [entry for _, entry in rank(group, metric.name, metric.direction) if entry.status is Status.ACTIVE]
