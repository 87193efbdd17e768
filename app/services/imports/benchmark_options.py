"""What an import may say about a benchmark beyond declaring it."""

from dataclasses import replace

from app.domain.names import fold
from app.domain.terms import DecidedBy, Direction, Role
from app.schemas.catalog.benchmarks import Benchmark, BenchmarkIn, BenchmarkPatch
from app.schemas.catalog.metrics import Metric, MetricIn
from app.schemas.imports.options import ImportOptions
from app.services import benchmarks
from app.services.boards import grouping
from app.services.catalog.benchmark_edits import may_edit, patch_benchmark, save
from app.services.catalog.declarations import Declared, declare
from app.services.registry import Write


def declare_for_import(write: Write, body: BenchmarkIn, options: ImportOptions, *, stated: bool) -> Declared:
    """`stated` is for a benchmark that the file spells out, as ours do, rather than one inferred by a reader."""
    if options.benchmark and (named := benchmarks.resolve(write, [options.benchmark]).get(options.benchmark)):
        body = body.model_copy(update={"slug": options.benchmark, "dataset": named.dataset, "task": options.task})
    chosen = {key: Role(role) for key, _, role in (pair.rpartition("=") for pair in options.role)}
    body = body.model_copy(
        update={"roles": {k: role for k, role in body.roles.items() if fold(k) not in map(fold, chosen)}}
    )

    declared = declare(write, body)
    benchmark = declared.benchmark
    if roles := ({} if stated else _harmless_roles(write, benchmark, body)) | chosen:
        benchmark = patch_benchmark(write, benchmark.slug, BenchmarkPatch(roles=dict(roles)))
    if options.unit or options.direction:
        given = {benchmark.metric(metric.name).name: metric for metric in body.metrics}
        metrics = [_completed(m, given[m.name], options) if m.name in given else m for m in benchmark.metrics]
        benchmark = save(write, benchmark, benchmark.replace(metrics=metrics))
    if not stated and body.examples and benchmark.examples is None and may_edit(write, benchmark):
        benchmark = save(write, benchmark, benchmark.replace(examples=body.examples))
    warnings = [warning for warning in declared.warnings if warning.code != "benchmark_differs"]
    if warnings != declared.warnings:
        # Some of the differences are now settled.
        warnings += declare(write, body if stated else _claimed(benchmark, body)).warnings
    return replace(declared, benchmark=benchmark, warnings=warnings)


def _claimed(benchmark: Benchmark, body: BenchmarkIn) -> BenchmarkIn:
    """What a reader suggests for a new board is no claim about an old one. A missing unit has a warning of its own."""
    metrics = [m if benchmark.metric(m.name).unit else m.model_copy(update={"unit": None}) for m in body.metrics]
    return body.model_copy(update={"description": None, "primary_metric": None, "metrics": metrics})


def _harmless_roles(write: Write, benchmark: Benchmark, body: BenchmarkIn) -> dict[str, Role]:
    """A reader's roles for settings that are new to the board. Declaring those cannot regroup it."""
    rules = benchmark.rules
    open_roles = {
        key: role
        for key, role in body.roles.items()
        if (held := rules.role(rules.key(key)))[0] != role and held[1] is not DecidedBy.CURATOR
    }
    if not open_roles or not may_edit(write, benchmark):
        return {}
    in_use = grouping.load(write, benchmark).labels
    return {key: role for key, role in open_roles.items() if rules.key(key) not in in_use}


def _completed(metric: Metric, given: MetricIn, options: ImportOptions) -> Metric:
    """The user's options fill in what nobody has said yet."""
    if options.unit and metric.unit is None:
        metric = metric.replace(unit=given.unit)
    if options.direction and given.direction and (metric.direction_assumed or metric.direction is Direction.UNKNOWN):
        metric = metric.replace(direction=given.direction, direction_assumed=False)
    return metric
