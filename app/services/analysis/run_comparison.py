"""Two results that came from runs, compared example by example."""

from collections.abc import Collection, Iterator, Sequence

import msgspec

from app.domain.figures import scaled
from app.domain.names import fold
from app.domain.scores import Scored, estimate, paired
from app.schemas.catalog.benchmarks import Benchmark
from app.schemas.results.result import Result
from app.schemas.runs.run import FlippedCriterion, PairedTest, RunComparison
from app.services import benchmarks
from app.services.registry import Read
from app.services.runs import run_reports
from app.services.runs.run_scores import metric_series, raw_metric, scale_of, tag_series
from app.storage import grades
from app.storage.grades import Grade, Slot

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


def compare_runs(read: Read, a: Result, b: Result, metric: str) -> RunComparison | None:
    """None unless both results came from two runs on one benchmark."""
    if not a.run_id or not b.run_id or a.run_id == b.run_id or a.benchmark != b.benchmark:
        return None
    benchmark = benchmarks.named_in(read, a.benchmark)
    compared = benchmark.metric(metric)
    ours, theirs = grades.graded(read.connection, a.run_id), grades.graded(read.connection, b.run_id)
    our_ids, their_ids = {grade.example_id for grade in ours}, {grade.example_id for grade in theirs}
    test = paired(_series(read, benchmark, a, compared.name, ours), _series(read, benchmark, b, compared.name, theirs))
    our_hashes, their_hashes = ({(g.example_id, g.repeat): g.response_sha256 for g in run} for run in (ours, theirs))
    alike = {slot for slot, hash in our_hashes.items() if hash and their_hashes.get(slot) == hash}
    flips = list(_flips(read, a.run_id, b.run_id, alike)) if alike else []
    hashed = all(our_hashes.values()) and all(their_hashes.values())
    return RunComparison(
        a_run_id=a.run_id,
        b_run_id=b.run_id,
        shared_examples=len(our_ids & their_ids),
        same_examples=our_ids == their_ids,
        paired=PairedTest(
            examples=test.examples,
            p=test.p,
            **{n: scaled(getattr(test, n), scale_of(compared.unit)) for n in ("delta", "stderr", "low", "high")},
        )
        if test
        else None,
        identical_responses=our_hashes == their_hashes if hashed else None,
        flips=len(flips),
        flipped=[
            FlippedCriterion(example_id=id, repeat=repeat, criterion_id=c.id, points=c.points, a=c.met, b=not c.met)
            for (id, repeat), c in flips[:_LISTED]
        ],
    )


def _series(read: Read, benchmark: Benchmark, result: Result, name: str, graded: Sequence[Grade]) -> list[Scored]:
    """The scores behind a result's value. There are none if it was corrected, or did not come from the grades."""
    raw = raw_metric(benchmark, run_reports.stored(read, str(result.run_id)).run.metric)
    series = metric_series(benchmark, raw, graded).get(name)
    if series is None:
        tags = tag_series(graded).items()
        series = next((found for tag, found in tags if _names(benchmark, tag, name)), None)
    if series is None or name not in result.values:
        return []
    return (
        series
        if abs(estimate(series).value - result.values[name] / scale_of(benchmark.metric(name).unit)) < 1e-9
        else []
    )


def _names(benchmark: Benchmark, tag: str, metric: str) -> bool:
    return benchmark.metrics_by_name.get(fold(tag)) is benchmark.metric(metric)


def _flips(read: Read, a: str, b: str, slots: Collection[Slot]) -> Iterator[tuple[Slot, _Criterion]]:
    """Run a's side of each criterion that run b graded otherwise."""
    theirs = {(line.example_id, line.repeat): line.criteria for line in map(_decode, grades.lines(read.connection, b))}
    for line in map(_decode, grades.lines(read.connection, a)):
        if (slot := (line.example_id, line.repeat)) in slots:
            verdicts = {criterion.id: criterion.met for criterion in theirs[slot]}
            yield from ((slot, c) for c in line.criteria if verdicts.get(c.id, c.met) != c.met)
