"""Reading runs."""

import hashlib
from collections import Counter
from collections.abc import Sequence

from app.domain.errors import NotFound
from app.domain.figures import difference, exact
from app.domain.names import fold
from app.schemas.base import Paging
from app.schemas.catalog.benchmarks import Benchmark
from app.schemas.runs.grades import ExampleList, ExampleQuery
from app.schemas.runs.run import (
    EvaluationReport,
    MetricScore,
    Run,
    RunException,
    RunList,
    RunProgress,
    RunQuery,
    RunReport,
    RunStatus,
    Spend,
    Tally,
)
from app.services import benchmarks
from app.services.registry import Read
from app.services.runs import imported_examples, merged_slugs
from app.services.runs.run_scores import score_run
from app.services.runs.studies import grader_of
from app.storage.runs import grades, packed_scores
from app.storage.runs import runs as store
from app.storage.runs.runs import StoredRun

_EXCEPTIONS = ExampleQuery(errored=True, page_size=100)
# About how much more memory models take than their JSON.
_WEIGHT = 10


def stored(read: Read, id: str) -> StoredRun:
    if found := store.get(read.connection, id):
        return found
    raise NotFound(f"No run has the id '{id}'. GET /runs lists them.", code="unknown_run")


def get_run(read: Read, id: str) -> RunReport:
    return report(read, stored(read, id))


def report(read: Read, found: StoredRun) -> RunReport:
    benchmark = benchmarks.named_in(read, found.run.benchmark)
    counted = found.tally or _live_tally(read, benchmark, found.run)
    if scores := counted.scores:
        adjusted = [_renamed(benchmark, score) for score in scores.adjusted]
        others = [_renamed(benchmark, score) for score in scores.other_metrics]
        renamed = scores.replace(raw=_renamed(benchmark, scores.raw), adjusted=adjusted, other_metrics=others)
        counted = counted.replace(scores=renamed)
    return RunReport(**dict(_present(benchmark, found.run)), **dict(counted))


def _live_tally(read: Read, benchmark: Benchmark, run: Run) -> Tally:
    """Kept until the run or its benchmark changes, so that watching a run does not rescore it."""
    key = ("tally", run.id, run.updated_at, run.progress, benchmark.slug, benchmark.revision)
    counted: Tally | None = read.cache.get(key)
    if counted is None:
        counted = tally(read, benchmark, run)
        read.cache.put(key, counted, _WEIGHT * len(counted.model_dump_json()))
    return counted


def tally(read: Read, benchmark: Benchmark, run: Run) -> Tally:
    digest = hashlib.sha256()
    for line in grades.lines(read.connection, run.id):
        digest.update(line.encode())
    errored = grades.page(read.connection, run.id, _EXCEPTIONS)[0] if run.progress.errored else []
    return Tally(
        scores=score_run(benchmark, run, grades.graded(read.connection, run.id)),
        exceptions=[RunException(example_id=e.example_id, repeat=e.repeat, error=e.error or "") for e in errored],
        digest=digest.hexdigest(),
    )


def spend_of(budget: float | None, costs: Sequence[float]) -> Spend:
    spent = float(sum(map(exact, costs)))
    remaining = None if budget is None else difference(budget, spent)
    return Spend(budget=budget, spent=spent, remaining=remaining, over_budget=remaining is not None and remaining < 0)


def _present(benchmark: Benchmark, run: Run) -> Run:
    """The run under the names that curators have given since."""
    metric = _metric_name(benchmark, run.metric)
    return run.replace(benchmark=benchmark.slug, metric=metric, grader=grader_of(benchmark, run.config))


def _renamed(benchmark: Benchmark, score: MetricScore) -> MetricScore:
    return score.replace(metric=_metric_name(benchmark, score.metric))


def _metric_name(benchmark: Benchmark, name: str) -> str:
    return metric.name if (metric := benchmark.metrics_by_name.get(fold(name))) else name


def list_runs(read: Read, query: RunQuery) -> RunList:
    found, total = store.page(read.connection, query, merged_slugs.filter_slugs(read, query.benchmark))
    known = benchmarks.resolve(read, {run.benchmark for run in found})
    return RunList.of([_present(known[run.benchmark], run) for run in found], total, query)


def list_examples(read: Read, id: str, query: ExampleQuery) -> ExampleList:
    if imported := packed_scores.of_run(read.connection, stored(read, id).run.id):
        return ExampleList.of(*imported_examples.page(imported, query), query)
    return ExampleList.of(*grades.page(read.connection, id, query), query)


def export_run(read: Read, id: str) -> str:
    if imported := packed_scores.of_run(read.connection, stored(read, id).run.id):
        return imported_examples.export(imported).decode()
    return "".join(grades.lines(read.connection, id))


def get_evaluation(read: Read, label: str, paging: Paging) -> EvaluationReport:
    runs = store.of_evaluation(read.connection, label)
    if not runs:
        raise NotFound(f"No run has the evaluation '{label}'. GET /runs lists them.", code="unknown_evaluation")
    statuses = Counter(run.status for run in runs)
    counted = [run.progress for run in runs if run.status is not RunStatus.ABANDONED]
    budgets = [exact(run.spend.budget) for run in runs if run.spend.budget is not None]
    shown = paging.cut(runs)
    return EvaluationReport(
        evaluation=runs[0].evaluation or label,
        running=statuses[RunStatus.RUNNING],
        completed=statuses[RunStatus.COMPLETED],
        abandoned=statuses[RunStatus.ABANDONED],
        progress=RunProgress(**{name: sum(getattr(p, name) for p in counted) for name in RunProgress.model_fields}),
        spend=spend_of(float(sum(budgets)) if len(budgets) == len(runs) else None, [run.spend.spent for run in runs]),
        runs=[get_run(read, run.id) for run in shown],
        page=paging.of(len(shown), len(runs)),
    )
