"""A table across boards. It takes a fixed number of queries, however many rows and columns it has."""

from collections.abc import Sequence
from dataclasses import dataclass

from app.domain.analysis.averages import Scale, mean_over, why_not_averaged
from app.domain.boards import caveats
from app.domain.boards.caveats import Caveat
from app.domain.errors import Invalid
from app.domain.figures import difference
from app.domain.ranks import places
from app.domain.uncertainty import Spread
from app.schemas.base import Notice, Paging
from app.schemas.results.result import Uncertainty
from app.schemas.suites.table import (
    Averaging,
    OtherGroup,
    SharedSource,
    Table,
    TableCell,
    TableColumn,
    TableQuery,
    TableRow,
    UnusedFigure,
)
from app.services.boards.notices import notices
from app.services.registry import Read
from app.services.suites import table_baseline, table_caveats
from app.services.suites.table_baseline import Difference, Differences
from app.services.suites.table_groups import ColumnGroup, choose_groups
from app.services.suites.table_plans import Plan, plan_table
from app.services.suites.table_rows import FilledColumn, Row, fill, find_rows, sort_rows

# Of one answer: rows times columns.
MAX_CELLS = 100_000
_OTHER_GROUPS = 20
# About what a cell weighs in memory.
_CELL_BYTES = 1500


@dataclass(frozen=True, slots=True)
class _Compared:
    baseline: Row | None
    differences: Differences


def get_table(read: Read, query: TableQuery, *, whole: bool = False) -> Table:
    """`whole` gives every row, whatever the page's size."""
    return build_table(read, plan_table(read, query), whole=whole)


def build_table(read: Read, plan: Plan, *, whole: bool = False) -> Table:
    """The table for a plan. It is cached by its boards' revisions, which every write that could change it raises."""
    boards = [(c.benchmark.slug, c.benchmark.revision, c.benchmark.updated_at) for c in plan.columns]
    asked = plan.query.model_dump_json(exclude={"decimals", "percent"})
    key = repr(("table", boards, asked, whole, plan.methods, plan.baseline, plan.pins, plan.weights, plan.caveats))
    table: Table | None = read.cache.get((key, plan.lenient))
    if table is None:
        table = _build(read, plan, whole=whole)
        size = _CELL_BYTES * (len(table.rows) + _OTHER_GROUPS) * (len(table.columns) + 1)
        read.cache.put((key, plan.lenient), table, size + len(key))
    return table


def _build(read: Read, plan: Plan, *, whole: bool) -> Table:
    groups = choose_groups(read, plan)
    rows = find_rows(plan, groups)
    paging: Paging = plan.query
    if whole and len(rows) > paging.page_size:
        paging = Paging.model_construct(page=1, page_size=len(rows))
    if (cells := min(len(rows), paging.page_size) * len(groups)) > MAX_CELLS:
        message = f"{cells:,} cells is past the limit of {MAX_CELLS:,} at once; ask for a smaller page, or name methods"
        raise Invalid.at("page_size", message=message)
    columns = [fill(group, rows) for group in groups]
    averaging, found = _average(plan, rows, columns)
    sorted_by = sort_rows(plan, rows, columns, averaging.direction.sign if averaging else 0)
    shown = paging.cut(rows)
    baseline = table_baseline.find_baseline(plan, rows, columns)
    differences = table_baseline.differences_from(read, baseline, shown, columns) if baseline else {}
    if baseline:
        found += table_caveats.about_differences(baseline, shown, columns, differences)
    found += table_caveats.about_table(plan, rows, columns)
    methods = {row.contestant.method_slug for row in rows}
    return Table(
        columns=[_column(group, methods) for group in groups],
        rows=[_row(row, columns, _Compared(baseline, differences)) for row in shown],
        averaging=averaging,
        baseline_label=baseline and baseline.label,
        sorted_by=sorted_by,
        caveats=[
            *plan.caveats,
            *notices(dict.fromkeys(found)),
            Notice(code="not_exhaustive", message=caveats.NOT_EXHAUSTIVE),
        ],
        page=paging.of(len(shown), len(rows)),
    )


def _average(plan: Plan, rows: Sequence[Row], columns: Sequence[FilledColumn]) -> tuple[Averaging | None, list[Caveat]]:
    """Gives the rows their averages, where the columns allow one."""
    if not plan.query.average or not columns:
        return None, []
    scales = [
        Scale(c.chosen.metric.name, c.chosen.metric.unit, c.chosen.metric.direction, c.chosen.weight) for c in columns
    ]
    if reason := why_not_averaged(scales) if plan.has_every_column else "columns are left out":
        return None, [Caveat("no_average", f"There is no average, since {reason}.")]
    mean = mean_over(scales)
    for row in rows:
        row.average = mean.of([cell.figure.value if (cell := c.cells.get(row.contestant)) else None for c in columns])
    averaged = [(row, row.average) for row in rows if row.average is not None]
    for (row, _), place in zip(averaged, places([value for _, value in averaged], mean.direction), strict=True):
        row.average_rank = place
    found = []
    counted = [column for column in columns if column.chosen.weight]
    if mean.unit is None and len(counted) > 1:
        metric = counted[0].chosen.metric.name
        found.append(
            Caveat("average_without_unit", f"No unit is recorded for '{metric}', so the average assumes one scale.")
        )
        values = [cell.figure.value for column in counted for cell in column.cells.values()]
        found += [one for one in caveats.about_values(values, None) if one.code == "mixed_scales"]
    weighted = any(scale.weight != 1 for scale in scales)
    return Averaging(unit=mean.unit, direction=mean.direction, weighted=weighted), found


def _column(column: ColumnGroup, methods: set[str]) -> TableColumn:
    summary = column.group and column.grouped.summary(column.group)
    others = [
        OtherGroup(**vars(column.grouped.summary(group)), rows=len(methods & {one.method_slug for one in contestants}))
        for group, contestants in column.others[:_OTHER_GROUPS]
    ]
    return TableColumn(
        key=column.key,
        benchmark=column.benchmark.slug,
        title=column.benchmark.title,
        revision=column.benchmark.revision,
        metric=column.metric.name,
        unit=column.metric.unit,
        direction=column.metric.direction,
        group_id=summary and summary.id,
        conditions=summary.conditions if summary else {},
        not_recorded=summary.not_recorded if summary else [],
        split_by_source=bool(summary and summary.split_by_source),
        comparability=summary and summary.comparability,
        other_groups=others,
        weight=column.weight,
    )


def _row(row: Row, columns: Sequence[FilledColumn], compared: _Compared) -> TableRow:
    who, baseline = row.contestant, compared.baseline
    differences = [compared.differences.get((index, who)) for index in range(len(columns))] if baseline else []
    entries = (entry for column in columns if who in column.cells for entry in column.cells[who].figure.entries)
    answer = TableRow(
        method=row.method,
        method_slug=who.method_slug,
        settings=dict(row.settings.values()),
        label=row.label,
        origin_paper_id=next((entry.origin_paper_id for entry in entries if entry.origin_paper_id), None),
        cells=[_cell(row, column) if who in column.cells else None for column in columns],
        average=row.average,
        average_rank=row.average_rank,
        is_baseline=row is baseline,
    )
    if baseline is None or row is baseline:
        return answer
    outcomes = [one.outcome for one in differences if one]
    return answer.replace(
        cells=[
            _with_difference(cell, one, column, row, baseline) if cell and one else cell
            for cell, one, column in zip(answer.cells, differences, columns, strict=True)
        ],
        average_delta=None
        if row.average is None or baseline.average is None
        else difference(row.average, baseline.average),
        wins=outcomes.count(1),
        losses=outcomes.count(-1),
        ties=outcomes.count(0),
    )


def _cell(row: Row, column: FilledColumn) -> TableCell:
    cell, metric = column.cells[row.contestant], column.chosen.metric.name
    figure, entry = cell.figure, cell.figure.entries[0]
    repeated = len(figure.entries) > 1
    if repeated:
        entry = min(figure.entries, key=lambda repeat: abs(difference(repeat.values[metric], figure.value)))
    # One repeat's uncertainty is not that of their median.
    spread = None if repeated else entry.uncertainty.get(metric)
    return TableCell(
        value=figure.value,
        result_id=entry.id,
        rank=column.ranks[row.contestant],
        source=entry.source,
        paper_id=entry.paper_id,
        uncertainty=spread and _uncertainty(spread),
        derived=metric in entry.derived,
        result_ids=figure.result_ids,
        passed_over=[
            UnusedFigure(value=other.value, result_id=other.entries[0].id, source=other.source, changes_winner=changes)
            for other, changes in cell.passed_over
        ],
    )


def _uncertainty(spread: Spread) -> Uncertainty:
    return Uncertainty(**{name: size for name in Spread.__slots__ if (size := getattr(spread, name)) is not None})


def _with_difference(cell: TableCell, found: Difference, column: FilledColumn, row: Row, baseline: Row) -> TableCell:
    a, b, test = found.verdict.a, found.verdict.b, found.test
    as_shown = a is column.cells[row.contestant].figure and b is column.cells[baseline.contestant].figure
    return cell.replace(
        delta=difference(a.value, b.value),
        separated=test and test.separated,
        test=test and test.test,
        p_value=test and test.p_value,
        shared_source=None if as_shown else SharedSource(source=a.source, value=a.value, baseline=b.value),
    )
