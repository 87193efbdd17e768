"""For many pairs of figures at once, the best test that each pair allows."""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from app.domain.analysis.separation import Separated, by_examples, separate
from app.domain.entries import Entry
from app.domain.figures import decimals
from app.domain.runs.example_scores import ExampleScores, adds_up
from app.domain.runs.scores import deviation, mean
from app.domain.uncertainty import Spread
from app.schemas.catalog.benchmarks import Benchmark
from app.schemas.catalog.metrics import Metric
from app.services.registry import Read
from app.services.runs.figure_scores import RunFigure, scores_behind
from app.services.runs.run_scores import scale_of


@dataclass(frozen=True, slots=True)
class Side:
    """One figure of a pair, in its metric's unit."""

    metric: Metric
    value: float
    spread: Spread | None = None
    # For a figure that is not stored, the scores that add up to it.
    example_scores: ExampleScores | None = None
    # For one that is, the runs behind it.
    runs: Sequence[RunFigure] = ()

    @classmethod
    def stored(cls, benchmark: Benchmark, metric: Metric, repeats: Sequence[Entry]) -> Self:
        """One stored result, or one source's repeats.

        Repeats are tested by their mean, with the standard error of the middle one and their own deviation over runs.
        """
        ordered = sorted(repeats, key=lambda entry: (entry.values[metric.name], entry.id))
        values = [entry.values[metric.name] for entry in ordered]
        spread = ordered[(len(ordered) - 1) // 2].uncertainty.get(metric.name)
        runs = [RunFigure(benchmark, metric, e.values[metric.name], e.run_id) for e in ordered if e.run_id]
        exact = max(ordered, key=lambda entry: (decimals(entry.values[metric.name]), bool(entry.run_id)))
        # One figure that was sent twice, once rounded, is no two runs.
        if len(runs) < 2 and all(_is_rounding(value, exact.values[metric.name]) for value in values):
            return cls(metric, exact.values[metric.name], exact.uncertainty.get(metric.name, spread), runs=runs)
        if not (run_sd := deviation(values)):
            return cls(metric, values[0], spread, runs=runs[:1])
        spread = Spread(stderr=spread.stderr if spread else None, run_sd=run_sd, runs=len(values))
        return cls(metric, mean(values), spread, runs=runs if len(runs) == len(values) else ())


def _is_rounding(value: float, exact: float) -> bool:
    """One decimal fewer may be a trailing zero that was lost: 70 beside 70.3 is a run of its own."""
    return value == exact or (decimals(value) + 1 < decimals(exact) and adds_up(exact, value))


def best_tests(read: Read, pairs: Sequence[tuple[Side, Side]]) -> list[Separated | None]:
    """The test of a - b for each pair, in four queries at most. None where the two carry nothing to test by.

    Where both have scores for nearly the same examples, it is the sign test or the paired t. Otherwise it is the
    test for the first kind of uncertainty that both carry.
    """
    pairable = [pair for pair in pairs if all(side.runs or side.example_scores for side in pair)]
    scores = _example_scores(read, list({id(side): side for pair in pairable for side in pair}.values()))
    return [
        _paired(scores.get(id(a)), scores.get(id(b)), a.metric) or separate((a.value, a.spread), (b.value, b.spread))
        for a, b in pairs
    ]


def _paired(a: ExampleScores | None, b: ExampleScores | None, metric: Metric) -> Separated | None:
    if a is None or b is None:
        return None
    from app.domain.analysis.paired import pair_up

    pairing = pair_up(a, b)
    return by_examples(pairing, scale_of(metric.unit)) if pairing.shares_enough_examples else None


def _example_scores(read: Read, sides: Sequence[Side]) -> dict[int, ExampleScores | None]:
    """Each side's mean score on each example, by the side's identity."""
    stored = iter(scores_behind(read, [run for side in sides for run in side.runs]))
    found = {id(side): _pooled([next(stored) for _ in side.runs]) for side in sides}
    for side in sides:
        if side.example_scores:
            found[id(side)] = side.example_scores.averaged().divided(scale_of(side.metric.unit))
    return found


def _pooled(repeats: Sequence[ExampleScores | None]) -> ExampleScores | None:
    """Each example's mean over repeated results, which must all have scores for one list of examples."""
    known = [scores for scores in repeats if scores]
    if not known or len(known) < len(repeats):
        return None
    first, *others = known
    if any((one.ids, one.question_hashes) != (first.ids, first.question_hashes) for one in others):
        return None
    columns = zip(*(one.scores for one in known), strict=True)
    return replace(first, scores=array("d", map(mean, columns))) if others else first
