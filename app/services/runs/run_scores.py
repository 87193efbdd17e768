"""A run's grades as figures of its benchmark's metrics."""

from collections.abc import Callable, Sequence

from app.domain.figures import full_scale, scaled
from app.domain.runs import scores
from app.domain.runs.example_scores import ExampleScores
from app.domain.runs.scores import Scored
from app.domain.terms import Unit
from app.schemas.catalog.benchmarks import Benchmark
from app.schemas.catalog.metrics import Metric
from app.schemas.runs.run import MetricScore, RepeatScore, Run, RunScores, TagScore, WorstAtK
from app.storage.runs.grades import Grade


def scale_of(unit: Unit | None) -> int:
    """A scale is never guessed, so scores stay between 0 and 1 unless the unit is a percentage."""
    return full_scale(unit) or 1


def raw_metric(benchmark: Benchmark, name: str) -> Metric:
    """The metric that a run's scores are of, before any adjustment."""
    metric = benchmark.metric(name)
    return benchmark.metric(metric.derivation.score) if metric.derivation else metric


def metric_series(benchmark: Benchmark, raw: Metric, grades: Sequence[Grade]) -> dict[str, list[Scored]]:
    """Each response's score under the raw metric and, where all have a length, under each adjustment of it."""
    series = {raw.name: [Scored(grade.example_id, grade.repeat, grade.score) for grade in grades]}
    lengths = _lengths(grades)
    for name, rule in benchmark.adjustments.items():
        if rule.score == raw.name and lengths:
            penalties = {length: float(rule.penalty(length) / scale_of(raw.unit)) for length in set(lengths)}
            series[name] = [
                Scored(grade.example_id, grade.repeat, grade.score - penalties[length])
                for grade, length in zip(grades, lengths, strict=True)
            ]
    return series


def tag_series(grades: Sequence[Grade]) -> dict[str, list[Scored]]:
    series: dict[str, list[Scored]] = {}
    for grade in grades:
        for tag, score in grade.tag_scores.items():
            series.setdefault(tag, []).append(Scored(grade.example_id, grade.repeat, score))
    return series


def score_run(benchmark: Benchmark, run: Run, grades: Sequence[Grade]) -> RunScores | None:
    if not grades:
        return None
    metric = raw_metric(benchmark, run.metric)
    scale, lengths = scale_of(metric.unit), _lengths(grades)
    raw, *adjusted = (
        metric_score(name, series, run.expected_examples, run.repeats, scale, scores.clipped)
        for name, series in metric_series(benchmark, metric, grades).items()
    )
    return RunScores(
        unit=metric.unit,
        raw=raw,
        adjusted=adjusted,
        tags=[_tag_score(tag, series, scale) for tag, series in sorted(tag_series(grades).items())],
        mean_response_chars=scores.mean(lengths) if lengths else None,
    )


def _lengths(grades: Sequence[Grade]) -> list[int]:
    """The length of every response, or of none."""
    lengths = [grade.response_chars for grade in grades if grade.response_chars is not None]
    return lengths if len(lengths) == len(grades) else []


def _tag_score(tag: str, series: Sequence[Scored], scale: int) -> TagScore:
    found = scores.estimate(series)
    stderr = found.stderr and scaled(found.stderr, scale)
    return TagScore(tag=tag, value=scaled(scores.clipped(found.value), scale), stderr=stderr, examples=found.examples)


def metric_score(
    name: str, series: Sequence[Scored], examples: int, repeats: int, scale: int, bound: Callable[[float], float]
) -> MetricScore:
    """`examples` and `repeats` are those of the whole run. `bound` is applied to each mean."""
    found = scores.estimate(series)
    per_repeat = {repeat: bound(value) for repeat, value in scores.repeat_means(series, examples).items()}
    run_sd = scores.deviation(list(per_repeat.values()))
    return MetricScore(
        metric=name,
        value=scaled(bound(found.value), scale),
        stderr=found.stderr and scaled(found.stderr, scale),
        examples=found.examples,
        run_sd=run_sd and scaled(run_sd, scale),
        per_repeat=[RepeatScore(repeat=repeat, value=scaled(value, scale)) for repeat, value in per_repeat.items()],
        worst_at_k=[
            WorstAtK(k=k, value=scaled(bound(v), scale)) for k, v in scores.worst_at_k(series, repeats).items()
        ],
    )


def imported_score(name: str, given: ExampleScores, scale: int) -> MetricScore:
    """The figures of imported scores, which may be on any scale and so are not clipped."""
    if given.repeats:
        series = [Scored(*one) for one in zip(given.ids, given.repeats, given.scores, strict=True) if one[2] == one[2]]
        return metric_score(name, series, len({one.example for one in series}), max(given.repeats), scale, float)
    found = scores.estimate_from_means(given.means())
    value = scaled(found.value, scale)
    return MetricScore(
        metric=name,
        value=value,
        stderr=found.stderr and scaled(found.stderr, scale),
        examples=found.examples,
        run_sd=None,
        per_repeat=[RepeatScore(repeat=1, value=value)],
        worst_at_k=[WorstAtK(k=1, value=value)],
    )
