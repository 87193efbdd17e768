"""The per-example scores behind results' figures, whether their runs were imported or reported grade by grade."""

from array import array
from collections.abc import Sequence
from typing import NamedTuple

from app.domain.figures import conversion, scaled
from app.domain.names import fold
from app.domain.runs.example_scores import ExampleScores
from app.domain.runs.scores import clipped, estimate
from app.schemas.catalog.benchmarks import Benchmark
from app.schemas.catalog.metrics import Metric
from app.services.registry import Read
from app.services.runs.run_scores import metric_series, raw_metric, scale_of, tag_series
from app.storage.runs import grades, packed_scores, runs
from app.storage.runs.grades import Grade
from app.storage.runs.packed_scores import MetricScores

# About what an id and its score weigh in memory.
_BYTES_AN_EXAMPLE = 100


class RunFigure(NamedTuple):
    """A result's present value of a metric, and the run that the result names."""

    benchmark: Benchmark
    metric: Metric
    value: float
    run_id: str


def scores_behind(read: Read, figures: Sequence[RunFigure]) -> list[ExampleScores | None]:
    """Each figure's mean score on each example, in four queries at most. A percentage's are on the 0 to 1 scale.

    A figure has none if it was corrected, or did not come from its run's scores.
    """
    imported = packed_scores.of_runs(read.connection, {figure.run_id for figure in figures})
    graded = iter(_from_grades(read, [figure for figure in figures if figure.run_id not in imported]))
    return [
        _from_import(figure, imported[figure.run_id]) if figure.run_id in imported else next(graded)
        for figure in figures
    ]


def _from_import(figure: RunFigure, metrics: Sequence[MetricScores]) -> ExampleScores | None:
    scores = imported_behind(figure, metrics)
    return scores.averaged() if scores else None


def imported_behind(figure: RunFigure, metrics: Sequence[MetricScores]) -> ExampleScores | None:
    """Of an imported run's metrics, the scores of each response that this figure still follows from."""
    unit = figure.metric.unit
    for held in (held for held in metrics if _is_named(figure, held.metric)):
        if held.figure == figure.value:
            # A curator may have given the metric another unit since, which leaves its values as they were.
            return held.examples.divided(scale_of(unit) / scale_of(held.unit))
        if (factor := conversion(held.unit, unit)) and scaled(held.figure, factor) == figure.value:
            return held.examples
    return None


def _is_named(figure: RunFigure, name: str) -> bool:
    metric = figure.benchmark.metrics_by_name.get(fold(name))
    return metric is not None and metric.name == figure.metric.name


def _from_grades(read: Read, figures: Sequence[RunFigure]) -> list[ExampleScores | None]:
    """Grades are slow to read and never change once their run is complete, so what follows from them is cached."""
    keys = [("example scores", f.run_id, f.metric.model_dump_json(), f.value) for f in figures]
    found: dict[object, tuple[ExampleScores | None] | None] = {key: read.cache.get(key) for key in keys}
    unread = {figure.run_id for figure, key in zip(figures, keys, strict=True) if not found[key]}
    stored, graded = runs.get_many(read.connection, unread), grades.graded_by_run(read.connection, unread)
    answers = []
    for figure, key in zip(figures, keys, strict=True):
        if (cached := found[key]) is None:
            scores = _scored(figure, stored[figure.run_id].run.metric, graded.get(figure.run_id, []))
            found[key] = cached = (scores,)
            read.cache.put(key, cached, _BYTES_AN_EXAMPLE * len(scores.ids) if scores else 0)
        answers.append(cached[0])
    return answers


def _scored(figure: RunFigure, run_metric: str, graded: Sequence[Grade]) -> ExampleScores | None:
    series = metric_series(figure.benchmark, raw_metric(figure.benchmark, run_metric), graded).get(figure.metric.name)
    if series is None:
        series = next((found for tag, found in tag_series(graded).items() if _is_named(figure, tag)), None)
    if not series or abs(clipped(estimate(series).value) - figure.value / scale_of(figure.metric.unit)) >= 1e-9:
        return None
    ids, repeats, values = zip(*series, strict=True)
    return ExampleScores(ids, array("d", values), repeats=repeats).averaged()
