"""How each column of a table was read, in words for the import's report."""

from collections.abc import Iterator, Sequence

from app.domain.terms import Role
from app.domain.vocabulary import known_role
from app.importers.tables.columns import Column
from app.importers.tables.layout import Table
from app.importers.tables.plan import Plan
from app.importers.tables.subjects import place
from app.importers.tables.targets import Target, stated_above
from app.importers.tables.values import is_guessed_note
from app.schemas.imports.reports import ColumnReading, Skipped
from app.schemas.imports.table_options import ColumnKind

_WORDS = {ColumnKind.IGNORE: "left out", ColumnKind.METRIC: "name of the metric"}


def report_columns(name: str, table: Table, plan: Plan, targets: Sequence[Target]) -> Iterator[ColumnReading | Skipped]:
    by_index = {target.column.index: target for target in targets}
    for column in plan.columns:
        if plan.texts(column) and column.holds is ColumnKind.IGNORE and column.reason:
            yield Skipped(where=place(table.where, column), reason=column.reason)
        if column.holds is not ColumnKind.IGNORE or column.reason:
            reading = _reading(column, by_index.get(column.index), plan) if plan.texts(column) else "empty"
            yield ColumnReading(table=name, column=column.title, read_as=reading)
    for setting in stated_above(table):
        yield ColumnReading(table=name, column="text above", read_as=f"setting '{setting.key}' = {setting.value}")


def _reading(column: Column, target: Target | None, plan: Plan) -> str:
    if target and (target.benchmark or target.method):
        return f"values of the {'benchmark' if target.benchmark else 'method'} '{target.benchmark or target.method}'"
    if target:
        counts = ", the number of examples" if target.counts_examples else ""
        return f"metric '{target.metric.name}'{counts}" if target.metric.name else "values"
    if column.of is not None:
        return f"{column.holds} of '{plan.columns[column.of].title}'"
    if column.holds is ColumnKind.SETTING:
        named = f" '{column.key}'" if column.key != column.title else ""
        guessed = all(is_guessed_note(column, text) for text in plan.texts(column))
        return f"setting{named} ({Role.NOTE if guessed else column.role or known_role(column.key) or Role.CONDITION})"
    return _WORDS.get(column.holds, column.holds.value)
