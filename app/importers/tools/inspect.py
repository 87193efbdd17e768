"""Inspect logs: one result for each scorer and each way of reducing its epochs."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass

from app.domain.errors import Invalid, TooLarge
from app.domain.terms import Role
from app.importers.cells import quoted
from app.importers.findings import Finding, Format, Measure, Reading
from app.importers.source import Source
from app.importers.tools.arguments import check_repetition, hashed, subset_warning, unrecorded_subset
from app.importers.tools.inspect_file import is_log, log_of, raw_samples
from app.importers.tools.inspect_log import MEAN, UNREDUCED, Log, Score
from app.importers.tools.inspect_metrics import Figure, figures_of
from app.importers.tools.inspect_samples import Sample, example_scores, samples_of, scored
from app.importers.tools.inspect_settings import settings_of
from app.importers.tools.score_budget import ScoreBudget
from app.importers.tools.shapes import part, whole
from app.importers.tools.values import Values
from app.schemas.base import Notice
from app.schemas.imports.options import ImportOptions
from app.schemas.imports.reports import Skipped

# Each score is looked up in every sample. Real logs stay far below this.
_MOST_LOOKUPS = 5_000_000


@dataclass(frozen=True, slots=True)
class _Scoring:
    """What the scores of one result have in common."""

    scorer: str
    params: str
    reducer: str
    examples: int | None


def _read(source: Source, options: ImportOptions) -> Iterator[Reading]:
    log = whole(Log, log_of(source), "an Inspect log")
    if refusal := _refusal(log):
        raise Invalid.at(message=refusal, code="nothing_to_import")
    scores: list[Score] = []
    for number, raw in enumerate(log.scores, start=1):
        score = part(Score, raw, f"score {number}")
        if isinstance(score, Skipped):
            yield score
        else:
            scores.append(score)
    samples = yield from _samples(source, len(scores))
    # A scorer that returns several values has one entry for each.
    results: dict[_Scoring, list[Score]] = {}
    names = log.scorer_names(scores)
    headline = log.eval.headline_metric
    # A new board opens on the first figure that it is given.
    scores.sort(key=lambda score: not any(headline.names(score, metric) for metric in score.metrics.values()))
    for score in scores:
        scoring = _Scoring(names[score.key], repr(score.params), log.reducer(score), log.scored_examples(score))
        results.setdefault(scoring, []).append(score)
    check_repetition((log.eval, log.plan, log.config_updates), len(results))
    for scoring, alike in results.items():
        yield from _result(log, scoring, alike, samples, options)


def _refusal(log: Log) -> str | None:
    if log.status != "success":
        return f"The log's status is {quoted(log.status)}. Only an evaluation that finished is a result"
    if log.invalidated:
        return "The log is marked as invalidated, so it is not a result"
    return None if log.scores else "The evaluation finished, but the log has no scores"


def _samples(source: Source, score_count: int) -> Generator[Skipped, None, list[Sample]]:
    try:
        samples = samples_of(raw_samples(source), ScoreBudget(source))
        if len(samples) * score_count <= _MOST_LOOKUPS:
            return samples
        reason = f"{len(samples):,} samples with {score_count:,} scores each are too many."
    except (Invalid, TooLarge) as error:
        reason = error.detail
    yield Skipped(where="samples", reason=f"The figures are kept without their per-example scores. {reason}")
    return []


def _result(
    log: Log, scoring: _Scoring, scores: list[Score], samples: list[Sample], options: ImportOptions
) -> Iterator[Reading]:
    first, examples = scores[0], scoring.examples
    values = Values(
        f"scorer {quoted(first.key)}" + (f" with the reducer {quoted(first.reducer)}" if first.reducer else "")
    )
    figures = [(score, figure) for score in scores for figure in figures_of(score, scoring.scorer, examples, values)]
    figures.sort(key=lambda pair: not log.eval.headline_metric.names(pair[0], pair[1].metric))
    measures = [_with_examples(figure, score, scoring, samples, values) for score, figure in figures]
    date = values.date(log.eval.created)
    yield from values.skipped
    if not any(score.metrics for score in scores):
        yield Skipped(where=values.where, reason="The scorer has no metrics.")
    if not measures:
        return
    settings = settings_of(log, first, scoring.scorer, _subset(log, first, examples, samples))
    options_of = {str(figure.measure.metric): figure.metric.options_that_matter for _, figure in figures}
    settings.add(Role.MEASUREMENT, {"metric options": hashed(options_of)})
    model_graded = "model_graded" in scoring.scorer
    if "grader" not in settings and (model_graded or "model" in first.params):
        message = f"The log names no grader for {quoted(scoring.scorer)}. Name it with --set grader=MODEL."
        yield Notice(code="grader_not_recorded", message=message)
    yield from _left_out(log, first, examples)
    yield from subset_warning(settings, options)
    yield Finding(
        values.where,
        log.named[0],
        log.eval.model,
        measures,
        list(settings),
        withheld=settings.withheld,
        date=date,
        notes=values.notes,
        examples=examples,
        # A task's arguments may have chosen a part of the dataset.
        benchmark_examples=None if log.eval.task_args_passed else log.eval.dataset.samples or None,
        required_settings=["grader"] if model_graded else [],
    )


def _with_examples(figure: Figure, score: Score, scoring: _Scoring, samples: list[Sample], values: Values) -> Measure:
    if not samples or not figure.is_mean:
        return figure.measure
    if scoring.reducer not in (MEAN, UNREDUCED):
        return values.with_examples(figure.measure, f"The reducer {quoted(scoring.reducer)} is no mean of the epochs.")
    return values.with_examples(figure.measure, example_scores(scored(samples, score), scoring.examples))


def _subset(log: Log, score: Score, examples: int | None, samples: list[Sample]) -> dict[str, object]:
    """The settings of a result that covers only some of the dataset."""
    spec, complete = log.eval, examples == log.examples
    if complete and not log.is_partial:
        return {}
    held = {sample.id: sample.question_hash for sample, _ in scored(samples, score)}
    ids = spec.dataset.sample_ids if complete and spec.dataset.sample_ids else held if len(held) == examples else []
    which: object = sorted(ids)
    if log.ids_are_positions:
        which = sorted(held.values()) if len(held) == examples and all(held.values()) else None
    elif not ids and complete:
        # These options take the same samples each time.
        return {"subset": examples, "subset ids": hashed([spec.config.span, spec.config.sample_id])}
    return {"subset": examples, "subset ids": hashed(which) or unrecorded_subset(spec.model, spec.run_id, spec.created)}


def _left_out(log: Log, score: Score, examples: int | None) -> Iterator[Notice]:
    if examples != log.examples and log.examples:
        message = (
            f"{quoted(score.name)} scored only {examples or 0:,} of {log.examples:,} samples, "
            "so it is ranked apart from complete runs."
        )
        yield Notice(code="samples_failed" if log.failed else "samples_unscored", message=message)
    elif log.failed and not log.eval.config.score_on_error and log.eval.config.epochs > 1:
        message = f"{log.failed:,} of {log.results.total_samples:,} attempts failed; the scores leave them out."
        yield Notice(code="samples_failed", message=message)


FORMAT = Format("inspect", is_log, _read)
