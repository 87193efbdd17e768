"""Benchmarks, metrics and methods that only undone or replaced imports needed: they leave the lists and search."""

from collections.abc import Collection, Container, Iterable, Sequence

from app.domain.names import fold
from app.schemas.catalog.benchmarks import Benchmark
from app.schemas.catalog.metrics import Metric, MetricIn
from app.schemas.catalog.search import Kind
from app.services import benchmarks, names
from app.services.catalog.benchmark_edits import new_metric, store_and_log
from app.services.registry import Edit, Write
from app.storage import benchmarks as store
from app.storage import changes, imports, open_work, results
from app.storage.changes import LogEntry

# The actions in a benchmark's history that follow from an undo. They say nothing of who needs the benchmark.
REVERTED, UNLISTED = "reverted", "unlisted"


def is_by_hand(entry: LogEntry) -> bool:
    return entry.import_id is None and entry.action not in (REVERTED, UNLISTED)


def unlist_unused(write: Write, slugs: Collection[str], methods: Collection[str], reason: str) -> list[str]:
    """Looks at these benchmarks and methods, and gives the slugs of the benchmarks that it unlists."""
    connection = write.connection
    names.unlist(write, Kind.METHOD, results.without_results(connection, "method_slug", methods))
    boards = {benchmark.slug: benchmark for benchmark in benchmarks.resolve(write, slugs).values()}
    spared = open_work.with_runs_or_studies(connection, boards) | {
        b.slug for b in store.unused_among(connection, boards)
    }
    histories = changes.histories(connection, "benchmark", boards.keys() - spared)
    made_by = imports.get_many(
        connection, {e.import_id for history in histories.values() for e in history if e.import_id}
    )
    fallen = {id for id, stored in made_by.items() if not stored.stands}
    empty = results.without_results(connection, "benchmark", histories)

    unlisted = []
    for slug, history in sorted(histories.items()):
        since_made = history[max((i for i, entry in enumerate(history) if entry.action == "created"), default=0) :]
        edits = [entry for entry in since_made if entry.action not in (REVERTED, UNLISTED)]
        standing = [entry for entry in edits if entry.import_id not in fallen]
        if slug in empty and not standing:
            unlisted.append(boards[slug])
        elif len(standing) < len(edits):
            _drop_metrics(write, boards[slug], _edited_metrics(standing), reason)
    _unlist(write, unlisted, reason)
    return [benchmark.slug for benchmark in unlisted]


def _unlist(write: Write, unused: Sequence[Benchmark], reason: str) -> None:
    store.set_unused(write.connection, [benchmark.slug for benchmark in unused])
    write.log(*(Edit("benchmark", b.slug, UNLISTED, store.document_of(b), None, b.slug, reason) for b in unused))
    subjects = {Kind.DATASET: {b.dataset_slug for b in unused}, Kind.TASK: {b.task_slug for b in unused if b.task_slug}}
    for kind, slugs in subjects.items():
        names.unlist(write, kind, slugs - store.count_by(write.connection, kind, slugs).keys())


def _metrics_in(document: str | None) -> list[Metric]:
    return Benchmark.model_validate_json(document).metrics if document else []


def _edited_metrics(entries: Iterable[LogEntry]) -> set[str]:
    """The folded names of the metrics that these entries added or changed."""
    edited = set()
    for entry in entries:
        before = [] if entry.action == "created" else _metrics_in(entry.before)
        edited |= {fold(metric.name) for metric in _metrics_in(entry.after) if metric not in before}
    return edited


def _drop_metrics(write: Write, benchmark: Benchmark, wanted: Container[str], reason: str) -> None:
    """Drops the metrics that are not `wanted` and that no result on the board has."""
    unused = {metric.name for metric in benchmark.metrics if fold(metric.name) not in wanted}
    for document in results.documents(write.connection, benchmark.slug) if unused else ():
        if not (unused := unused - results.entry_of(document).values.keys()):
            return
    unused -= {
        name
        for derived, rule in benchmark.adjustments.items()
        if derived not in unused
        for name in (rule.score, rule.length)
    }
    # A benchmark has at least one metric. If that is an unused one, nothing but its name stays.
    kept = [m for m in benchmark.metrics if m.name not in unused] or [
        new_metric(MetricIn(name=benchmark.metric().name))
    ]
    if kept != benchmark.metrics:
        primary = None if benchmark.primary_metric in unused else benchmark.primary_metric
        store_and_log(write, benchmark, benchmark.replace(metrics=kept, primary_metric=primary), REVERTED, reason)


def bring_back_metrics(write: Write, benchmark: Benchmark, wanted: Iterable[str], reason: str) -> Benchmark:
    """Gives a benchmark back the dropped metrics that results which return to its board have."""
    lacking = {fold(name) for name in wanted} - benchmark.metrics_by_name.keys()
    if not lacking:
        return benchmark
    history = changes.histories(write.connection, "benchmark", [benchmark.slug])[benchmark.slug]
    dropped = {fold(m.name): m for entry in history for m in _metrics_in(entry.before) if fold(m.name) in lacking}
    widened = benchmark.replace(metrics=[*benchmark.metrics, *dropped.values()])
    store_and_log(write, benchmark, widened, REVERTED, reason)
    return widened
