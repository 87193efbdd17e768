"""The steps that relate a table's columns to each other. `plan_of` lists them in order."""

from collections.abc import Sequence
from dataclasses import replace

from app.domain.directions import is_score, known_direction
from app.domain.names import fold
from app.domain.terms import Direction, Role
from app.importers.tables import headers
from app.importers.tables.columns import CHOSEN, Column
from app.importers.tables.grid import Row
from app.importers.tables.groupings import read_groupings
from app.importers.tables.labels import is_known_benchmark, is_summary, names_a_metric
from app.importers.tables.layout import Table
from app.importers.tables.plan import Plan
from app.importers.tables.spreads import with_spreads_attached
from app.schemas.imports.options import ImportOptions
from app.schemas.imports.table_options import ColumnKind, ColumnsAre

_WEAKER_THAN_MODEL = headers.NAMES[ColumnKind.METHOD].index("model id")


def plan_of(table: Table, rows: Sequence[Row], options: ImportOptions) -> Plan:
    plan = Plan(table, rows, options)
    plan.chosen = {pair for pair in options.column if _apply_option(plan, pair)}
    _keep_one_column_of_each_kind(plan)
    plan.has_benchmark_header = bool(plan.holding(ColumnKind.BENCHMARK))
    if options.columns_are is ColumnsAre.METHODS or _has_methods_for_columns(plan):
        plan.columns_are = ColumnsAre.METHODS
        for column in plan.holding(ColumnKind.METHOD):
            # The corner of such a table often says "Model" of the header beside it.
            plan.put(replace(column, holds=ColumnKind.SETTING, key=column.title))
    elif _has_benchmarks_for_columns(plan):
        plan.columns_are = ColumnsAre.BENCHMARKS
    _read_row_labels(plan)
    _keep_replaced_names(plan)
    _read_numbers_beside_value(plan)
    plan.columns = with_spreads_attached(plan.columns, plan.cells)
    read_groupings(plan)
    return plan


def _apply_option(plan: Plan, pair: str) -> bool:
    """Applies one `--column HEADER=KIND`, and says whether the table has that column."""
    name, _, word = pair.rpartition("=")
    own, added = plan.columns[: plan.width], plan.columns[plan.width :]
    found = [c for c in own if fold(name) in (fold(c.header), fold(c.title), f"#{c.index + 1}")]
    found = found or [c for c in added if fold(name) == c.header and plan.texts(c)]
    for column in found:
        holds = ColumnKind.VALUE if word == ColumnKind.METRIC and plan.cells[column.index].numeric else ColumnKind(word)
        column = replace(column, holds=holds, priority=CHOSEN, guessed_note=False, reason="--column leaves it out.")
        if holds in (ColumnKind.SETTING, ColumnKind.NOTE):
            column = column.as_setting()
        plan.put(replace(column, role=Role.NOTE if holds is ColumnKind.NOTE else None))
    return bool(found)


def _runners_up(plan: Plan, holds: ColumnKind) -> list[Column]:
    """All but the best of the columns that claim one thing. The user may choose several."""
    rivals = sorted(plan.holding(holds), key=lambda column: column.priority)
    return [column for column in rivals[1:] if column.priority != CHOSEN]


def _keep_one_column_of_each_kind(plan: Plan) -> None:
    """Where several columns could name the method, benchmark, metric or date, the others become settings."""
    for column in _runners_up(plan, ColumnKind.METHOD):
        # Beside a method, a model is what the method was given. A checkpoint or a name is part of the method.
        part = column.priority >= _WEAKER_THAN_MODEL and not headers.role_in_tables(column.header)
        spare = part and headers.ends_with(column.header, ("name", "model version", "model id"))
        plan.put(replace(column.as_setting(Role.METHOD if part else None), spare_name=spare))
    for column in _runners_up(plan, ColumnKind.BENCHMARK):
        is_task = headers.words(column.header).startswith("task") and not plan.holding(ColumnKind.TASK)
        plan.put(replace(column, holds=ColumnKind.TASK) if is_task else column.as_setting())
    for column in _runners_up(plan, ColumnKind.METRIC):
        plan.put(column.as_setting())
    for column in _runners_up(plan, ColumnKind.DATE):
        plan.put(column.as_setting(Role.NOTE))


def _has_methods_for_columns(plan: Plan) -> bool:
    """Whether it is laid out as model reports are: benchmarks down the side, and no method named anywhere else."""
    if plan.options.method or plan.holding(ColumnKind.METHOD) or not _has_benchmarks_for_rows(plan):
        return False
    scores = [column for column in plan.numbers if is_score(column.header)]
    names = [
        column
        for column in scores
        if not (column.is_plain_value or names_a_metric(column.tiers[0]))
        and headers.words(column.header) not in headers.SPLITS
    ]
    return 2 * len(names) > len(scores)


def _has_benchmarks_for_rows(plan: Plan) -> bool:
    """Whether a header says that the rows are benchmarks or, failing that, most of them are well-known ones."""
    if headed := plan.holding(ColumnKind.BENCHMARK):
        # With a column for each benchmark, "Task" may describe the rows. "Benchmark" cannot.
        may_describe_rows = plan.columns_are is ColumnsAre.BENCHMARKS and headed[0].priority > 0
        return headed[0].index < plan.width and not may_describe_rows
    label = _label_column(plan)
    if label is None or plan.options.benchmark or plan.columns_are is ColumnsAre.BENCHMARKS:
        return False
    return 2 * sum(map(is_known_benchmark, plan.texts(label))) > len(plan.texts(label))


def _has_benchmarks_for_columns(plan: Plan) -> bool:
    """Whether most of its scores stand under well-known benchmarks, and no benchmark is named anywhere else."""
    if plan.options.benchmark or plan.holding(ColumnKind.BENCHMARK):
        return False
    scores = [column for column in plan.numbers if is_score(column.header) and not is_summary(column.header)]
    return 2 * sum(any(map(is_known_benchmark, column.tiers)) for column in scores) > len(scores)


def _label_column(plan: Plan) -> Column | None:
    """The column of text that labels the rows, though no header or option says what it holds."""
    open_columns = [
        column
        for column in plan.holding(ColumnKind.SETTING)
        if column.index < plan.width and column.priority != CHOSEN and column.role is None and plan.texts(column)
        if not (column.is_note or column.prefix)
    ]
    # Of two columns without a header, the one with fewer texts groups the rows and the other labels them.
    if unheaded := [column for column in open_columns if not column.tiers]:
        return max(unheaded, key=lambda column: len(plan.texts(column)))
    first = next((c for c in plan.columns if c.holds is not ColumnKind.IGNORE and not c.is_note), None)
    return first if first in open_columns and first and not plan.cells[first.index].numeric else None


def _read_row_labels(plan: Plan) -> None:
    """Takes the rows' labels for what nothing else names: the method, else the benchmark, else the metric."""
    options, label = plan.options, _label_column(plan)
    if label is None:
        return
    by_method = plan.columns_are is ColumnsAre.METHODS
    if not (by_method or options.method or plan.holding(ColumnKind.METHOD)):
        # A header that is not known may be of anything, so the rest must look like a plain table of scores.
        if not label.tiers or (_has_scores(plan) and not plan.holding(ColumnKind.BENCHMARK, ColumnKind.METRIC)):
            plan.put(replace(label, holds=ColumnKind.METHOD))
    elif (by_method or (options.method and not label.tiers)) and not plan.holding(ColumnKind.BENCHMARK):
        if not options.benchmark and plan.columns_are is not ColumnsAre.BENCHMARKS:
            plan.put(replace(label, holds=ColumnKind.BENCHMARK))
        elif not plan.holding(ColumnKind.METRIC):
            plan.put(replace(label, holds=ColumnKind.METRIC))


def _has_scores(plan: Plan) -> bool:
    return any(known_direction(c.header).sign or not plan.cells[c.index].whole for c in plan.holding(ColumnKind.VALUE))


def _keep_replaced_names(plan: Plan) -> None:
    """Where an option names the benchmark or task, a column that names several must still keep its rows apart."""
    options = plan.options
    for column in plan.holding(ColumnKind.BENCHMARK, ColumnKind.TASK):
        is_task = column.holds is ColumnKind.TASK
        if not (options.benchmark or (options.task if is_task else plan.columns_are is ColumnsAre.BENCHMARKS)):
            continue
        lacks_metric = not (options.metric or plan.holding(ColumnKind.METRIC))
        if plan.columns_are is ColumnsAre.METHODS and not is_task and lacks_metric:
            plan.put(replace(column, holds=ColumnKind.METRIC))
        elif len({fold(text) for text in plan.texts(column)}) > 1:
            plan.put(column.as_setting())


def _read_numbers_beside_value(plan: Plan) -> None:
    """In a long table, numbers beside the metric's name and value describe the row unless they are known measures."""
    values = sorted(plan.holding(ColumnKind.VALUE), key=lambda column: column.priority)
    if not (plan.holding(ColumnKind.METRIC) and values and values[0].is_plain_value):
        return
    for column in plan.columns[: plan.width]:
        cells, holds = plan.cells[column.index], headers.BESIDE_A_VALUE.get(headers.words(column.header))
        if column.priority == CHOSEN or column is values[0] or not cells.numeric:
            continue
        unknown = known_direction(column.header) is Direction.UNKNOWN
        if holds and (holds is not ColumnKind.LEVEL or plan.holding(ColumnKind.LOW)):
            plan.put(replace(column, holds=holds))
        elif column.holds is ColumnKind.VALUE and (unknown or headers.ends_with(column.header, headers.ARCHITECTURE)):
            plan.put(column.as_setting() if cells.whole else column.as_guessed_note())
