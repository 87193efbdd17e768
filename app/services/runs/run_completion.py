"""Completing a run: freezing it and publishing its result, in one transaction."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from app.domain.content import content_id
from app.domain.errors import Conflict, Fault, summarise
from app.domain.figures import conversion
from app.domain.names import digest, fold
from app.domain.terms import Outcome, Unit
from app.schemas.catalog.benchmarks import Benchmark
from app.schemas.results.result import ResultIn, Uncertainty
from app.schemas.runs.grades import ExampleIn
from app.schemas.runs.run import Run, RunIn, RunReceipt, RunScores, RunStatus
from app.services import benchmarks
from app.services.registry import Write
from app.services.results import result_reading
from app.services.results.drafts import DETAILS, Submission
from app.services.results.outcomes import Recorded
from app.services.results.recording import record
from app.services.runs import run_examples, run_lifecycle, run_reports, supersession
from app.storage.runs import grades
from app.storage.runs import runs as store
from app.storage.runs.runs import StoredRun

_NAMED = 100


def complete_run(write: Write, id: str) -> RunReceipt:
    held = run_lifecycle.own(write, id)
    if held.run.status is RunStatus.COMPLETED:
        return run_lifecycle.receipt(write, held, Outcome.UNCHANGED)
    run_lifecycle.require_running(held.run)
    completed, recorded = _complete(write, held)
    return run_lifecycle.receipt(write, completed, Outcome.UPDATED, recorded.warnings)


def import_run(write: Write, stated: ResultIn, examples: Sequence[ExampleIn]) -> Recorded:
    """A file's result as a completed run of its first metric, scored from the grades and not from its values."""
    body = RunIn.model_construct(
        **{name: getattr(stated, name) for name in (*DETAILS, "benchmark", "method", "config", "provenance")},
        metric=next(iter(stated.values)),
        expected_examples=len({example.example_id for example in examples}),
        repeats=max(example.repeat for example in examples),
    )
    id = content_id(body.model_dump(mode="json") | {"grades": sorted(digest(example.line) for example in examples)})
    held = store.get(write.connection, id)
    if held is None:
        return _complete(write, run_examples.take(write, run_lifecycle.start(write, body, id, id), examples)[0])[1]
    report = run_reports.report(write, held)
    if held.sent != id or not report.result_id or not report.scores:
        raise Conflict(f"Another run has the id '{id}', which this file's run would get.")
    published = result_reading.stored(write, report.result_id)
    if not published.undone:
        return Recorded(Outcome.UNCHANGED, published.result)
    as_sent = report.replace(benchmark=held.run.benchmark)
    return _publish(write, benchmarks.named_in(write, report.benchmark), as_sent, report.scores)


def _complete(write: Write, held: StoredRun) -> tuple[StoredRun, Recorded]:
    run, benchmark = held.run, benchmarks.named_in(write, held.run.benchmark)
    tally = run_reports.tally(write, benchmark, run)
    if run.progress.graded < run.progress.expected or tally.scores is None:
        errors = [
            Fault(("examples", e.example_id, e.repeat), f"'{e.example_id}', repeat {e.repeat}, reported an error")
            for e in tally.exceptions
        ]
        faults = [*islice(_absences(write, run), _NAMED), *errors]
        lacking = summarise([Fault((), fault.message) for fault in faults])
        raise Conflict(
            f"Only {run.progress.graded:,} of {run.progress.expected:,} responses have a grade "
            f"({run.progress.missing:,} missing, {run.progress.errored:,} errored). {lacking} "
            "Send these and complete the run again.",
            code="run_incomplete",
            faults=faults,
        )
    recorded = _publish(write, benchmark, run, tally.scores)
    if recorded.twin in run.supersedes:
        recorded.warnings = [warning for warning in recorded.warnings if warning.code != "possible_duplicate"]
    recorded.warnings += supersession.supersede(write, benchmark, run, result_reading.stored(write, recorded.result.id))
    completed = replace(held, run=run.replace(status=RunStatus.COMPLETED, result_id=recorded.result.id), tally=tally)
    return run_lifecycle.save(write, held, completed, "completed"), recorded


def _absences(write: Write, run: Run) -> Iterator[Fault]:
    if unseen := run.expected_examples - run.progress.examples:
        yield Fault(("examples",), f"Nothing has arrived for {unseen:,} of the {run.expected_examples:,} examples")
    slots = grades.slots(write.connection, run.id)
    for id in sorted({id for id, _ in slots}):
        for repeat in range(1, run.repeats + 1):
            if (id, repeat) not in slots:
                yield Fault(("examples", id, repeat), f"'{id}', repeat {repeat}, is missing")


def _publish(write: Write, benchmark: Benchmark, run: Run, scores: RunScores) -> Recorded:
    values: dict[str, float] = {}
    uncertainty: dict[str, Uncertainty] = {}
    units: dict[str, Unit] = {}
    for score in (scores.raw, *scores.adjusted):
        values[score.metric] = score.value
        uncertainty[score.metric] = Uncertainty.model_construct(
            stderr=score.stderr,
            examples=score.examples,
            run_sd=score.run_sd,
            runs=run.repeats if run.repeats > 1 else None,
        )
        if (rule := benchmark.adjustments.get(score.metric)) and scores.mean_response_chars is not None:
            values[rule.length] = scores.mean_response_chars
    # A tag's score is published where the benchmark has a metric of that name.
    for tag in scores.tags:
        metric = benchmark.metrics_by_name.get(fold(tag.tag))
        if metric and metric.name not in values and not metric.derivation:
            if scores.unit and conversion(scores.unit, metric.unit):
                units[metric.name] = scores.unit
            elif metric.unit != scores.unit:
                continue
            values[metric.name] = tag.value
            uncertainty[metric.name] = Uncertainty.model_construct(stderr=tag.stderr, examples=tag.examples)
    # After a merge of units, a value that states none would be read in the old one.
    units |= {
        name: m.unit for name in values if name not in units and (m := benchmark.metric(name)).sent_units and m.unit
    }
    body = ResultIn.model_construct(
        **{name: getattr(run, name) for name in (*DETAILS, "benchmark", "method", "config", "provenance")},
        id=run.result_id,
        values=values,
        uncertainty=uncertainty,
        units=units,
    )
    return record(write, [Submission(body, ("result",), run.expected_examples, run.id)])[0]
