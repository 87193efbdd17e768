"""Columns that only sort a table's rows into kinds, which is no reason to rank those rows apart."""

from dataclasses import replace

from app.importers.tables import headers
from app.importers.tables.columns import CHOSEN, Column
from app.importers.tables.labels import describes_setup
from app.importers.tables.plan import SECTION, SETUP, Plan
from app.schemas.imports.table_options import ColumnKind


def read_groupings(plan: Plan) -> None:
    _read_sections(plan)
    _read_categories(plan)
    _read_remarks_on_metrics(plan)


def _read_sections(plan: Plan) -> None:
    """Section rows and columns without a header are notes, unless they say how results were obtained."""
    sections = [
        c for c in plan.holding(ColumnKind.SETTING) if c.priority != CHOSEN and (not c.tiers or c.index == plan.width)
    ]
    for count, column in enumerate(sections, start=1):
        setup = any(map(describes_setup, plan.texts(column))) or _repeats_names(plan, column)
        key = (SETUP if setup else SECTION) + (f" {count}" if count > 1 else "")
        plan.put(replace(column, key=key, guessed_note=not setup))


def _repeats_names(plan: Plan, section: Column) -> bool:
    """Whether one method, benchmark and metric stand in several sections."""
    naming = [c.index for c in plan.holding(ColumnKind.METHOD, ColumnKind.BENCHMARK, ColumnKind.METRIC)]
    under: dict[tuple[str, ...], str] = {}
    return any(
        under.setdefault(tuple(row.cells[index].text for index in naming), text) != text
        for row in plan.rows
        if (text := row.cells[section.index].text)
    )


def _read_categories(plan: Plan) -> None:
    """A category that sorts benchmarks is a note. One that divides a benchmark, as a domain may, is not."""
    for benchmark in plan.holding(ColumnKind.BENCHMARK)[:1]:
        for column in plan.holding(ColumnKind.SETTING):
            if column.priority == CHOSEN or headers.words(column.header) not in headers.CATEGORIES:
                continue
            categorised = [name for name, category in plan.pairs(benchmark, column) if name and category]
            divides = len(set(categorised)) < len(categorised)
            sorts = column.index < benchmark.index or len(plan.texts(column)) < len(plan.texts(benchmark))
            if sorts and not divides:
                plan.put(column.as_guessed_note())


def _read_remarks_on_metrics(plan: Plan) -> None:
    """A note that only says more of the metric, such as its address, must not part one result's values."""
    for metric in plan.holding(ColumnKind.METRIC)[:1]:
        for column in plan.holding(ColumnKind.SETTING):
            texts = plan.texts(column)
            if not 1 < len(texts) == len(plan.texts(metric)):
                continue
            remark = not column.tells_rows_apart or all(text.startswith(("http://", "https://")) for text in texts)
            if remark and len(texts) == len(plan.pairs(metric, column)) < len(plan.rows):
                plan.put(replace(column, holds=ColumnKind.COMMENT))
