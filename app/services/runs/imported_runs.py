"""Keeping a file's per-example scores as a completed run behind its result.

The only link is the result's `run_id`, so whatever puts an earlier version of the result back takes the run away.
"""

import hashlib
from collections.abc import Mapping, Sequence
from math import isnan

from app.domain.content import content_id
from app.domain.errors import Forbidden
from app.domain.figures import conversion, figure, scaled
from app.domain.runs.example_scores import ExampleScores, adds_up, aligned
from app.domain.terms import Outcome, Status, Unit
from app.schemas.base import Notice
from app.schemas.catalog.benchmarks import Benchmark
from app.schemas.results.result import Result, ResultIn
from app.schemas.runs.run import Run, RunProgress, RunScores, RunStatus, Tally
from app.services import benchmarks
from app.services.registry import Edit, Write
from app.services.results import result_reading
from app.services.results.drafts import DETAILS
from app.services.results.outcomes import Recorded
from app.services.results.revisions import Revision, store_all
from app.services.runs import imported_examples
from app.services.runs.figure_scores import RunFigure, imported_behind
from app.services.runs.run_reports import spend_of
from app.services.runs.run_scores import imported_score, scale_of
from app.services.runs.score_checks import ScoresDoNotFit, scores_adding_up
from app.storage.runs import packed_scores, runs
from app.storage.runs.packed_scores import MetricScores
from app.storage.runs.runs import StoredRun


def attach_scores(
    write: Write,
    recorded: Recorded,
    sent: ResultIn,
    scores: Mapping[str, ExampleScores],
    *,
    examples: int | None = None,
    overwrite: bool = False,
) -> None:
    """Attaches the scores that add up to the result's figures, and updates `recorded`, with a warning for the rest.

    `scores` are by the names and on the scale of `sent.values`. Without `overwrite`, scores that the result has stay.
    """
    result = result_reading.stored(write, recorded.result.id).result
    if result.status is not Status.ACTIVE:
        return
    benchmark = benchmarks.named_in(write, result.benchmark)
    imported = packed_scores.of_run(write.connection, result.run_id) if result.run_id else []
    held = _still_behind(benchmark, result, imported)
    new: dict[str, ExampleScores] = {}
    for spelling, given in scores.items():
        name = benchmark.metric(spelling).name
        try:
            fitting = _fitting(benchmark, result, sent, spelling, given, examples)
            if name in held and _same(held[name], fitting):
                continue
            if name in held and not overwrite:
                raise ScoresDoNotFit("the result has other scores already. Import with --replace to change them")
            if result.run_id and not imported:
                raise ScoresDoNotFit("the result has the grades of its own run")
            _require_owner(write, result)
            new[name] = fitting
        except ScoresDoNotFit as reason:
            about = f"The per-example scores of '{result.method}' for '{name}' on '{result.benchmark}' are left out"
            recorded.warnings.append(Notice(code="example_scores_left_out", message=f"{about}: {reason}."))
    if new:
        recorded.result = _link(write, result, _store_run(write, benchmark, result, held | new))
        if recorded.outcome is Outcome.UNCHANGED:
            recorded.outcome = Outcome.UPDATED


def _still_behind(benchmark: Benchmark, result: Result, imported: Sequence[MetricScores]) -> dict[str, ExampleScores]:
    figures = (RunFigure(benchmark, benchmark.metric(n), v, str(result.run_id)) for n, v in result.values.items())
    return {one.metric.name: found for one in figures if imported and (found := imported_behind(one, imported))}


def _unit_of(benchmark: Benchmark, sent: ResultIn, spelling: str) -> Unit | None:
    """The unit that a figure was sent in, where that converts to its metric's, and otherwise the metric's."""
    metric = benchmark.metric(spelling)
    unit = sent.units.get(spelling) or metric.unit_sent(sent.benchmark, spelling)
    return unit if conversion(unit, metric.unit) else metric.unit


def in_metrics_unit(benchmark: Benchmark, sent: ResultIn, spelling: str) -> float:
    factor = conversion(_unit_of(benchmark, sent, spelling), benchmark.metric(spelling).unit)
    return scaled(sent.values[spelling], factor) if factor else sent.values[spelling]


def _fitting(
    benchmark: Benchmark, result: Result, sent: ResultIn, spelling: str, given: ExampleScores, examples: int | None
) -> ExampleScores:
    """The scores as a run keeps them, if they add up to the figure as it was sent and that rounds to the stored one."""
    metric, value = benchmark.metric(spelling), sent.values[spelling]
    if (now := result.values.get(metric.name)) is None or not adds_up(in_metrics_unit(benchmark, sent, spelling), now):
        raise ScoresDoNotFit(f"the figure has been {'removed' if now is None else f'changed to {figure(now)}'} since")
    spread = sent.uncertainty.get(spelling)
    sent_unit = _unit_of(benchmark, sent, spelling)
    return scores_adding_up(given, value, sent_unit, (spread and spread.examples) or examples).divided(
        scale_of(sent_unit)
    )


def _same(a: ExampleScores, b: ExampleScores) -> bool:
    ours, theirs = ({one for one in scores.responses() if not isnan(one[3])} for scores in (a, b))
    return ours == theirs


def _require_owner(write: Write, result: Result) -> None:
    try:
        write.actor.require_owner(result.submitted_by, f"the result '{result.id}'")
    except Forbidden:
        raise ScoresDoNotFit(f"only '{result.submitted_by}', who owns the result, or a curator may add them") from None


def _store_run(write: Write, benchmark: Benchmark, result: Result, scores: Mapping[str, ExampleScores]) -> str:
    """Stores the run, unless an import that was undone has left it, and gives its id."""
    leading = benchmark.leading(scores).name
    names = sorted(scores, key=lambda name: (name != leading, name))
    metrics = [
        MetricScores(name, result.values[name], benchmark.metric(name).unit, examples)
        for name, examples in zip(names, aligned([scores[name] for name in names]), strict=True)
    ]
    digest = hashlib.sha256(imported_examples.export(metrics)).hexdigest()
    figures = [[metric.metric, metric.figure, metric.unit] for metric in metrics]
    id = content_id({"result": result.id, "figures": figures, "digest": digest})
    if runs.get(write.connection, id) is None:
        raw, *others = (imported_score(m.metric, m.examples, scale_of(m.unit)) for m in metrics)
        found = RunScores(
            unit=metrics[0].unit, raw=raw, adjusted=[], tags=[], mean_response_chars=None, other_metrics=others
        )
        run = _completed_run(write, id, result, metrics[0], raw.examples)
        runs.add(write.connection, StoredRun(run, id, Tally(scores=found, exceptions=[], digest=digest)))
        packed_scores.add(write.connection, id, result.id, metrics)
        write.log(Edit("run", id, "created", None, run.model_dump_json(), benchmark.slug))
    return id


def _completed_run(write: Write, id: str, result: Result, own: MetricScores, examples: int) -> Run:
    graded = sum(not isnan(score) for score in own.examples.scores)
    return Run(
        **{name: getattr(result, name) for name in (*DETAILS, "benchmark", "method", "config", "provenance")},
        id=id,
        status=RunStatus.COMPLETED,
        metric=own.metric,
        expected_examples=examples,
        repeats=max(own.examples.repeats, default=1),
        progress=RunProgress(expected=graded, graded=graded, missing=0, examples=examples),
        spend=spend_of(None, []),
        result_id=result.id,
        submitted_by=result.submitted_by,
        created_at=write.now,
        updated_at=write.now,
    )


def _link(write: Write, result: Result, run_id: str) -> Result:
    stored = result_reading.stored(write, result.id)
    revision = Revision.of(stored, result.replace(run_id=run_id), "updated", "Added its per-example scores.")
    store_all(write, [revision])
    return revision.after.result
