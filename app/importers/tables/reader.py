"""One reading of tables, whatever syntax they came in."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from app.domain.errors import Invalid, listing
from app.domain.names import fold
from app.domain.terms import Role
from app.domain.vocabulary import known_role
from app.importers.cells import decimal_mark
from app.importers.findings import Reading
from app.importers.tables.body import Body, body_of, result_rows
from app.importers.tables.columns import Column
from app.importers.tables.grid import Grid, Row
from app.importers.tables.headers import names_rows
from app.importers.tables.labels import describes_setup
from app.importers.tables.layout import Table, tables_in
from app.importers.tables.plan import Plan
from app.importers.tables.results import Results
from app.importers.tables.subjects import place
from app.importers.tables.targets import Target, stated_above
from app.importers.tables.values import Values, written_numbers
from app.schemas.base import Notice
from app.schemas.imports.options import ImportOptions
from app.schemas.imports.reports import ColumnReading, Skipped
from app.schemas.imports.table_options import ColumnKind, ColumnsAre

# A heading that names a family of methods, or nothing, and so leaves the subject to the heading above it.
_GENERIC = re.compile(r"(?:.* )?(?:models|methods|systems|approaches|baselines)|results?|leaderboard|evaluation")
_LONGEST_HEADING = 200


@dataclass(frozen=True, slots=True)
class _Planned:
    name: str
    subject: str
    table: Table
    body: Body
    plan: Plan


def read_tables(grids: Iterable[Grid | Skipped], options: ImportOptions) -> Iterator[Reading]:
    _check(options)
    found = [
        part for grid in grids for part in (tables_in(grid, options.header_row) if isinstance(grid, Grid) else [grid])
    ]
    passed = [part for part in found if isinstance(part, Skipped)]
    planned = list(_planned([part for part in found if isinstance(part, Table)], options, passed))
    if unused := [pair for pair in options.column if planned and not any(pair in one.plan.chosen for one in planned)]:
        titles = listing(dict.fromkeys(c.title for one in planned for c in one.plan.columns if one.plan.texts(c)))
        raise Invalid.at("column", message=f"No column is called '{unused[0].rpartition('=')[0]}'. There are {titles}")
    if not any(one.plan.has_numbers for one in planned):
        causes = [*passed, *(skipped for one in planned for skipped in one.body.skipped)]
        cause = f" {causes[0].where}: {causes[0].reason}" if causes else ""
        # A folder may hold other things than results, but a table of methods was meant to be read.
        meant = any(names_rows(" ".join(tiers)) for one in planned if one.body.skipped for tiers in one.table.headers)
        code = "nothing_to_import" if meant else "unknown_format"
        raise Invalid.at(message=f"The file holds no table of numbers.{cause}", code=code)
    usable = [one for one in planned if not one.plan.lack]
    if len({one.subject for one in usable}) > 1:
        for one in usable:
            one.plan.keep_apart_by_heading()
    mark = decimal_mark(text for one in usable for text in written_numbers(one.plan, one.body.rows))
    filled: list[str] = []
    for one in sorted(planned, key=lambda one: not one.plan.has_numbers):
        if lack := one.plan.lack:
            yield Skipped(where=f"{one.name} ({one.table.where})", reason=lack)
        else:
            yield from _read(one, options, mark, filled)
    if filled:
        more = f" and {len(filled) - 1:,} more" if len(filled) > 1 else ""
        message = f"Blank cells at the start of {filled[0]}{more} are read as repeating those above."
        yield Notice(code="blank_cells_filled", message=message)
    yield from passed


def _check(options: ImportOptions) -> None:
    for given, flag, named in (
        (options.benchmark, "--benchmark", ColumnsAre.BENCHMARKS),
        (options.method, "--method", ColumnsAre.METHODS),
    ):
        if given and options.columns_are is named:
            raise Invalid.at(message=f"{flag} would give one name to all the {named} of --columns-are {named}")


def _planned(tables: Sequence[Table], options: ImportOptions, passed: list[Skipped]) -> Iterator[_Planned]:
    wanted, met, names = {fold(name) for name in options.table}, set(), []
    # Tables with the same headings and columns are told apart by their numbers.
    twins: Counter[tuple[str, ...]] = Counter()
    for number, table in enumerate(tables, start=1):
        nearest = table.headings[-1][:_LONGEST_HEADING] if table.headings else ""
        name = f"table {number}" + (f", {nearest}" if nearest else "")
        names.append(f"{number}: {nearest}".removesuffix(": "))
        twins[twin := (*table.headings, *(" ".join(tiers) for tiers in table.headers))] += 1
        known_as = {str(number), *map(fold, table.headings)}
        met |= known_as
        if wanted and wanted.isdisjoint(known_as):
            passed.append(Skipped(where=f"{name} ({table.where})", reason="--table leaves it out."))
            continue
        subject = _subject(table) + (f" (table {number})" if twins[twin] > 1 else "")
        body = body_of(table, subject.strip())
        yield _Planned(name, subject, table, body, Plan(table, body.rows, options))
    if missing := [name for name in options.table if fold(name) not in met]:
        raise Invalid.at("table", message=f"No table is called '{missing[0]}'. There are {listing(names)}")


def _subject(table: Table) -> str:
    telling = [h for h in table.headings if describes_setup(h) or not _GENERIC.fullmatch(h.casefold())]
    return (telling or table.headings or [""])[-1][:_LONGEST_HEADING]


def _read(one: _Planned, options: ImportOptions, mark: str | None, filled: list[str]) -> Iterator[Reading]:
    table, plan = one.table, one.plan
    results = Results(table, plan, Values(plan, one.body.rows, options, mark), options)
    targets = {target.column.index: target for target in results.targets}
    for column in plan.columns:
        if plan.texts(column) and column.holds is ColumnKind.IGNORE and column.reason:
            yield Skipped(where=place(table.where, column), reason=column.reason)
        if column.holds is not ColumnKind.IGNORE or column.reason:
            reading = _reading(column, targets.get(column.index), plan) if plan.texts(column) else "empty"
            yield ColumnReading(table=one.name, column=column.title, read_as=reading)
    for setting in stated_above(table):
        yield ColumnReading(table=one.name, column="text above", read_as=f"setting '{setting.key}' = {setting.value}")
    yield from one.body.skipped
    if short := [where for where, length in one.body.short if length <= max(targets)]:
        message = f"Rows with too few cells are read from the left: check {listing(short)} for a gap in the middle."
        yield Notice(code="short_rows", message=message)
    rows = []
    for part in result_rows(table, one.body.rows, plan.columns, filled):
        if isinstance(part, Row):
            rows.append(part)
        else:
            yield part
    yield from results.read(rows)


def _reading(column: Column, target: Target | None, plan: Plan) -> str:
    if target and (target.benchmark or target.method):
        return f"values of the {'benchmark' if target.benchmark else 'method'} '{target.benchmark or target.method}'"
    if target:
        return f"metric '{target.metric.name}'" if target.metric.name else "values"
    if column.of is not None:
        return f"{column.holds} of '{plan.columns[column.of].title}'"
    if column.holds is ColumnKind.SETTING:
        named = f" '{column.key}'" if column.key != column.title else ""
        return f"setting{named} ({column.role or known_role(column.key) or Role.CONDITION})"
    return {ColumnKind.IGNORE: "left out", ColumnKind.METRIC: "name of the metric"}.get(
        column.holds, column.holds.value
    )
