"""Inspect logs: one result for each scorer and each way of reducing its epochs."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from app.domain.errors import Invalid
from app.importers.cells import quoted
from app.importers.findings import Finding, Format, Measure, Reading
from app.importers.source import Source
from app.importers.tools.inspect_file import is_log, log_of
from app.importers.tools.inspect_log import Log, Score
from app.importers.tools.shapes import part, whole
from app.importers.tools.values import Values, number_of
from app.schemas.base import Notice
from app.schemas.imports.options import ImportOptions
from app.schemas.imports.reports import Skipped

_STANDARD_ERRORS = ("stderr", "bootstrap_stderr", "bootstrap_std")
_MEANS = ("accuracy", "mean", "acc")


def _read(source: Source, _: ImportOptions) -> Iterator[Reading]:
    log = whole(Log, log_of(source), "an Inspect log")
    if refusal := _refusal(log):
        raise Invalid.at(message=refusal, code="nothing_to_import")
    if log.failed:
        message = f"{log.failed} of {log.results.total_samples} samples did not complete; the scores leave them out."
        yield Notice(code="samples_failed", message=message)
    # A scorer that returns several values has one entry for each.
    scorers: dict[str, list[Score]] = {}
    for number, raw in enumerate(log.scores, start=1):
        score = part(Score, raw, f"score {number}")
        if isinstance(score, Skipped):
            yield score
        else:
            scorers.setdefault(repr((score.scorer or score.name, score.reducer, score.params)), []).append(score)
    for scores in scorers.values():
        yield from _result(log, scores)


def _refusal(log: Log) -> str | None:
    if log.status != "success":
        return f"The log's status is {quoted(log.status)}. Only an evaluation that finished is a result"
    if log.invalidated:
        return "The log is marked as invalidated, so it is not a result"
    return None if log.scores else "The evaluation finished, but the log has no scores"


def _result(log: Log, scores: list[Score]) -> Iterator[Reading]:
    first = scores[0]
    scorer = first.scorer or first.name
    values = Values(
        f"scorer {quoted(scorer)}" + (f" with the reducer {quoted(first.reducer)}" if first.reducer else "")
    )
    measures = [measure for score in scores for measure in _measures(score, log.examples, values)]
    date = values.date(log.eval.created)
    yield from values.skipped
    if not any(score.metrics for score in scores):
        yield Skipped(where=values.where, reason="The scorer has no metrics.")
    if not measures:
        return
    settings = log.settings(first)
    model_graded = "model_graded" in scorer
    if "grader" not in settings and (model_graded or "model" in first.params):
        message = f"The log names no grader for {quoted(scorer)}. Name it with --set grader=MODEL."
        yield Notice(code="grader_not_recorded", message=message)
    yield Finding(
        values.where,
        log.named[0],
        log.eval.model,
        measures,
        list(settings),
        withheld=settings.withheld,
        date=date,
        notes=values.notes,
        examples=log.examples,
        # A task's arguments may have chosen a part of the dataset.
        benchmark_examples=None if log.eval.task_args_passed else log.eval.dataset.samples or None,
        required_settings=["grader"] if model_graded else [],
    )


def _measures(score: Score, examples: int | None, values: Values) -> Iterator[Measure]:
    raws = {name.removeprefix("inspect_ai/"): metric.value for name, metric in score.metrics.items()}
    errors = _standard_errors(raws)
    prefix = f"{score.name} " if score.scorer and score.name != score.scorer else ""
    count = min(filter(None, (score.scored_samples, examples)), default=None)
    for name, raw in raws.items():
        if name not in errors.values() and (measure := values.measure(prefix + name, raw)):
            stderr = number_of(raws[errors[name]]) if name in errors else None
            spread = {kind: size for kind, size in (("stderr", stderr), ("examples", count)) if size is not None}
            yield replace(measure, uncertainty=spread)


def _standard_errors(metrics: Mapping[str, object]) -> dict[str, str]:
    """For a metric, the name of its standard error. One that belongs to no metric stays a metric itself."""
    errors: dict[str, str] = {}
    for suffix in _STANDARD_ERRORS:
        for name in metrics:
            if name.endswith(suffix):
                stem = name.removesuffix(suffix)
                owners = (stem.rstrip("_/"), *(stem + mean for mean in _MEANS))
                if owner := next((owner for owner in owners if owner in metrics), None):
                    errors.setdefault(owner, name)
    return errors


FORMAT = Format("inspect", is_log, _read)
