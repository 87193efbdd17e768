"""Two results that have runs behind them, compared example by example."""

from collections.abc import Collection, Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING, NamedTuple

import msgspec

from app.domain.figures import scaled
from app.domain.runs.example_scores import ExampleScores
from app.schemas.catalog.benchmarks import Benchmark
from app.schemas.catalog.metrics import Metric
from app.schemas.results.result import Result
from app.schemas.runs.comparison import FlippedCriterion, PairedTest, RunComparison
from app.services.registry import Read
from app.services.runs.figure_scores import RunFigure, scores_behind
from app.services.runs.run_scores import scale_of
from app.storage.runs import grades, packed_scores
from app.storage.runs.grades import Slot

if TYPE_CHECKING:
    from app.domain.analysis.paired import Pairing

_LISTED = 1000


class _Criterion(msgspec.Struct):
    id: str
    points: float
    met: bool


class _Line(msgspec.Struct):
    example_id: str
    repeat: int
    criteria: list[_Criterion] = []


_decode = msgspec.json.Decoder(_Line).decode


class ComparedRuns(NamedTuple):
    summary: RunComparison
    # None unless both figures follow from their runs' scores.
    pairing: "Pairing | None"


class _Responses(NamedTuple):
    """What a run answered, whatever became of its result's figures."""

    examples: ExampleScores
    # Each response's hash. An imported run has none.
    hashes: dict[Slot, str | None]


def scores_of(read: Read, benchmark: Benchmark, metric: Metric, *results: Result) -> list[ExampleScores | None]:
    """The mean score on each example behind each result's figure, where there are any."""
    figures = {
        result.id: RunFigure(benchmark, metric, result.values[metric.name], result.run_id)
        for result in results
        if result.run_id and metric.name in result.values
    }
    found = dict(zip(figures, scores_behind(read, list(figures.values())), strict=True))
    return [found.get(result.id) for result in results]


def compare_runs(read: Read, benchmark: Benchmark, metric: Metric, a: Result, b: Result) -> ComparedRuns | None:
    """None unless the two results have two runs."""
    if not a.run_id or not b.run_id or a.run_id == b.run_id:
        return None
    from app.domain.analysis.paired import pair_up

    first, second = scores_of(read, benchmark, metric, a, b)
    pairing = pair_up(first, second) if first and second else None
    ours, theirs = _responses(read, a.run_id), _responses(read, b.run_id)
    shared = pair_up(ours.examples, theirs.examples)
    alike = {slot for slot, hash in ours.hashes.items() if hash and theirs.hashes.get(slot) == hash}
    flips = list(_flips(read, a.run_id, b.run_id, alike)) if alike else []
    hashed = all(run.hashes and all(run.hashes.values()) for run in (ours, theirs))
    summary = RunComparison(
        a_run_id=a.run_id,
        b_run_id=b.run_id,
        shared_examples=shared.examples,
        same_examples=shared.examples == shared.most,
        paired=None,
        identical_responses=ours.hashes == theirs.hashes if hashed else None,
        flips=len(flips),
        flipped=[
            FlippedCriterion(example_id=id, repeat=repeat, criterion_id=c.id, points=c.points, a=c.met, b=not c.met)
            for (id, repeat), c in flips[:_LISTED]
        ],
    )
    return ComparedRuns(summary, pairing)


def with_tests(runs: ComparedRuns, metric: Metric) -> RunComparison:
    """The summary, with the paired tests and counts where there are two shared examples to test."""
    summary, pairing = runs
    if pairing is None or (t := pairing.t_test()) is None:
        return summary
    sizes = {name: scaled(size, scale_of(metric.unit)) for name, size in asdict(t).items() if name != "p"}
    wins, losses = (pairing.higher, pairing.lower)[:: metric.direction.sign or 1]
    return summary.replace(
        paired=PairedTest(examples=pairing.examples, p=t.p, **sizes),
        wins=wins,
        losses=losses,
        ties=pairing.examples - wins - losses,
        exact_p=pairing.exact_p(),
    )


def _responses(read: Read, run_id: str) -> _Responses:
    if imported := packed_scores.of_run(read.connection, run_id):
        return _Responses(imported[0].examples.averaged(), {})
    graded = grades.graded(read.connection, run_id)
    scores = {grade.example_id: grade.score for grade in graded}
    hashes = {(grade.example_id, grade.repeat): grade.response_sha256 for grade in graded}
    return _Responses(ExampleScores(list(scores), list(scores.values())), hashes)


def _flips(read: Read, a: str, b: str, slots: Collection[Slot]) -> Iterator[tuple[Slot, _Criterion]]:
    """Run a's side of each criterion that run b graded otherwise."""
    theirs = {(line.example_id, line.repeat): line.criteria for line in map(_decode, grades.lines(read.connection, b))}
    for line in map(_decode, grades.lines(read.connection, a)):
        if (slot := (line.example_id, line.repeat)) in slots:
            verdicts = {criterion.id: criterion.met for criterion in theirs[slot]}
            yield from ((slot, c) for c in line.criteria if verdicts.get(c.id, c.met) != c.met)
