"""Declaring a benchmark for an import: finding or making it, then applying what the user and the file add to it."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from app.domain.errors import Forbidden, listing
from app.domain.figures import conversion
from app.domain.names import fold
from app.domain.terms import Direction, Outcome, Role, Unit
from app.schemas.base import Notice
from app.schemas.catalog.benchmarks import Benchmark, BenchmarkIn, BenchmarkPatch
from app.schemas.catalog.metrics import Metric, MetricIn
from app.schemas.imports.options import ImportOptions
from app.services import benchmarks
from app.services.catalog.benchmark_edits import may_edit, patch_benchmark, save
from app.services.catalog.declarations import Declared, declare, differences
from app.services.identity.known_directions import with_known_direction
from app.services.imports.unused import is_by_hand
from app.services.registry import Write
from app.storage import changes, claims


def declare_for_import(
    write: Write, body: BenchmarkIn, options: ImportOptions, *, stated: bool, replaced: Collection[int] = ()
) -> Declared:
    """Finds or makes the benchmark that a file names.

    `stated` is true where the file spells the benchmark out, as our own formats do, and false where a reader put it
    together from the rows. `replaced` holds the `seq` of each import that the file is a new version of.
    """
    # 1. --benchmark may name an existing board, and --role overrides the file's roles.
    chosen_roles = {key: Role(role) for key, role in _pairs(options.role).items()}
    file_roles = {key: role for key, role in body.roles.items() if fold(key) not in map(fold, chosen_roles)}
    body = _on_named_board(write, body, options).model_copy(update={"roles": file_roles})

    # 2. A new benchmark is made as the file describes it. An existing one only gains the metrics that it lacks.
    reader_roles = [] if stated else [key for key, role in file_roles.items() if not role.splits]
    try:
        declared = declare(write, body, reader_roles)
    except Forbidden as error:
        raise Forbidden(
            f"The file reports {listing(m.name for m in body.metrics)}, and so would add a metric to its benchmark. "
            f"{error.detail} Ask for the metric to be added, or name a board of your own with --benchmark."
        ) from None
    benchmark = declared.benchmark

    # 3. The user's options are edits of the benchmark, and take the same right as any other.
    if chosen_roles:
        benchmark = patch_benchmark(write, benchmark.slug, BenchmarkPatch(roles=dict(chosen_roles)))
    is_new = declared.outcome is Outcome.CREATED
    if (options.unit or options.direction) and not is_new:
        benchmark = _with_units_and_directions(write, benchmark, body, options, replaced)

    # 4. Record a size that nobody knew, and warn of what the file still says otherwise than the benchmark.
    if not stated and body.examples and benchmark.examples is None and may_edit(write, benchmark):
        benchmark = save(write, benchmark, benchmark.replace(examples=body.examples))
    warnings = declared.warnings
    if warnings and not is_new:
        warnings = differences(benchmark, body if stated else _firm_claims(benchmark, body))
        warnings += [] if stated else _conversions(benchmark, body)

    # 5. A well-known benchmark that would be unranked takes its usual direction.
    if not stated and (assumed := with_known_direction(benchmark)) and may_edit(write, benchmark):
        benchmark, warnings = save(write, benchmark, assumed.benchmark), [*warnings, assumed.notice]
    return replace(declared, benchmark=benchmark, warnings=warnings)


def _pairs(choices: Iterable[str]) -> dict[str, str]:
    """Options written `Name=WORD`, by name. One without a name is under the empty one."""
    return {name: word for name, _, word in (choice.rpartition("=") for choice in choices)}


def _on_named_board(write: Write, body: BenchmarkIn, options: ImportOptions) -> BenchmarkIn:
    if options.benchmark and (named := benchmarks.resolve(write, [options.benchmark]).get(options.benchmark)):
        return body.model_copy(update={"slug": options.benchmark, "dataset": named.dataset, "task": options.task})
    return body


def _with_units_and_directions(
    write: Write, benchmark: Benchmark, body: BenchmarkIn, options: ImportOptions, replaced: Collection[int]
) -> Benchmark:
    """--unit and --direction fill in what nobody has said. They also correct what only an earlier version said."""
    overrule = bool(replaced) and _made_only_by(write, benchmark, replaced)
    in_file = {benchmark.metric(metric.name).name: metric for metric in body.metrics}
    units, directions = _pairs(options.unit), _pairs(options.direction)

    def completed(metric: Metric, given: MetricIn) -> Metric:
        if _user_gave(units, given.name, given.unit) and (overrule or metric.unit is None):
            metric = metric.replace(unit=given.unit)
        unsaid = metric.direction_assumed or metric.direction is Direction.UNKNOWN
        if _user_gave(directions, given.name, given.direction) and (overrule or unsaid):
            metric = metric.replace(direction=given.direction, direction_assumed=False)
        return metric

    metrics = [completed(m, in_file[m.name]) if m.name in in_file else m for m in benchmark.metrics]
    return save(write, benchmark, benchmark.replace(metrics=metrics))


def _user_gave(choices: Mapping[str, str], metric: str, word: str | None) -> bool:
    """Whether a metric's unit or direction comes from an option. A reader's own must not relabel stored values."""
    return any(chosen == word and fold(name) in ("", fold(metric)) for name, chosen in choices.items())


def _made_only_by(write: Write, benchmark: Benchmark, imports: Collection[int]) -> bool:
    """Whether nobody has edited a benchmark by hand, and its board holds only what these imports sent."""
    history = changes.histories(write.connection, "benchmark", [benchmark.slug])[benchmark.slug]
    return not any(map(is_by_hand, history)) and claims.board_holds_only(
        write.connection, benchmark.slug, [*imports, write.import_seq]
    )


def _firm_claims(benchmark: Benchmark, body: BenchmarkIn) -> BenchmarkIn:
    """A reader's declaration without what it only suggests for a new board, or what has a warning of its own."""
    metrics = [
        metric.model_copy(
            update={
                "unit": metric.unit if _cannot_convert(metric.unit, benchmark.metric(metric.name).unit) else None,
                "direction": None if metric.direction is Direction.UNKNOWN else metric.direction,
            }
        )
        for metric in body.metrics
    ]
    return body.model_copy(update={"description": None, "primary_metric": None, "roles": {}, "metrics": metrics})


def _cannot_convert(sent: Unit | None, held: Unit | None) -> bool:
    return held is not None and not conversion(sent, held)


def _conversions(benchmark: Benchmark, body: BenchmarkIn) -> list[Notice]:
    return [
        Notice(
            code="benchmark_differs",
            message=f"'{held.name}' is {held.unit} on '{benchmark.slug}', so its values are converted from {m.unit}.",
        )
        for m in body.metrics
        if conversion(m.unit, (held := benchmark.metric(m.name)).unit)
    ]
