"""One reading of tables, whatever syntax they came in."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from app.domain.errors import Invalid, listing
from app.domain.names import fold
from app.importers.cells import Unreadable, decimal_mark
from app.importers.findings import Finding, Reading
from app.importers.records import new_names
from app.importers.tables.body import Body, body_of, result_rows
from app.importers.tables.column_report import report_columns
from app.importers.tables.columns import CHOSEN, SPREADS
from app.importers.tables.grid import Grid, Row, check_tables
from app.importers.tables.headers import names_rows
from app.importers.tables.labels import describes_setup
from app.importers.tables.layout import LONGEST_HEADING, Table, tables_in
from app.importers.tables.overlaps import Overlaps, Place
from app.importers.tables.plan import Plan
from app.importers.tables.planning import plan_of
from app.importers.tables.results import Results
from app.importers.tables.subjects import place
from app.importers.tables.values import Values, written_numbers
from app.schemas.base import Notice
from app.schemas.imports.options import ImportOptions
from app.schemas.imports.reports import Skipped
from app.schemas.imports.table_options import ColumnKind, ColumnsAre

# A heading that names a family of methods, or nothing, and so leaves the subject to the heading above it.
_GENERIC = re.compile(r"(?:.* )?(?:models|methods|systems|approaches|baselines)|results?|leaderboard|evaluation")


@dataclass(frozen=True, slots=True)
class _Planned:
    name: str
    place: Place
    table: Table
    body: Body
    plan: Plan
    # `--table` does not leave it out.
    selected: bool


def read_tables(grids: Iterable[Grid | Skipped], options: ImportOptions) -> Iterator[Reading]:
    """Finds a file's tables, plans what each column holds, and reads the tables that nothing stands in the way of."""
    _check_options(options)
    tables, passed = _find_tables(grids, options)
    planned = list(_planned(tables, options))
    selected = [one for one in planned if one.selected]
    passed += [_skipped(one, "--table leaves it out.") for one in planned if not one.selected]
    _check_tables(selected, passed, options)
    mark = decimal_mark(
        text
        for one in selected
        if not one.plan.obstacle
        for column in one.plan.holding(ColumnKind.VALUE, *SPREADS)
        for text in written_numbers(one.plan, column)
    )
    usable: list[tuple[_Planned, Values]] = []
    for one in sorted(planned, key=lambda one: not one.plan.numbers):
        values = Values(one.plan, mark)
        if not (reason := _obstacle(one, values, alone=one.selected and len(selected) == 1)):
            usable.append((one, values))
        elif one.selected:
            choose = f" Add --table {one.place.number} to read it alone." if "--" in reason and len(tables) > 1 else ""
            yield _skipped(one, reason + choose)
    yield from _read_all(usable, options)
    yield from passed


def _find_tables(grids: Iterable[Grid | Skipped], options: ImportOptions) -> tuple[list[Table], list[Skipped]]:
    """The tables of a file, and what belongs to none."""
    tables: list[Table] = []
    passed: list[Skipped] = []
    places = 0
    for grid in grids:
        for part in tables_in(grid, options.header_row) if isinstance(grid, Grid) else [grid]:
            if isinstance(part, Table):
                tables.append(part)
                places += len(part.rows) * len(part.headers)
            else:
                passed.append(part)
            check_tables(len(tables), len(passed), places)
    return tables, passed


def _read_all(usable: Sequence[tuple[_Planned, Values]], options: ImportOptions) -> Iterator[Reading]:
    """Reads the selected tables, keeping apart the results that the file's other tables would be mixed up with."""
    selected = [(one, values) for one, values in usable if one.selected]
    if options.benchmark and len({one.place.subject for one, _ in selected}) > 1:
        # Tables that go to one benchmark, and that the file keeps apart, stay apart.
        for plan in (one.plan for one, _ in selected):
            if plan.columns[-1].priority != CHOSEN and not plan.has_benchmark_header:
                plan.put(plan.columns[-1].as_setting())
    # A table reads the same with `--table` as with the others. But what `--benchmark` or `--method` names is only it.
    compared = selected if options.benchmark or options.method else usable
    overlaps = _overlaps(compared, options) if len(compared) > 1 else None
    filled: list[str] = []
    for one, values in selected:
        for reading in _read(one, values, filled):
            if overlaps and isinstance(reading, Finding):
                marked = overlaps.kept_apart(one.place, _renamed(reading, options))
                reading = replace(marked, method=reading.method)
            yield reading
    yield from overlaps.warnings({one.place.number for one, _ in selected}) if overlaps else ()
    if filled:
        more = f" and {len(filled) - 1:,} more" if len(filled) > 1 else ""
        message = f"Blank cells at the start of {filled[0]}{more} are read as repeating those above."
        yield Notice(code="blank_cells_filled", message=message)


def _overlaps(compared: Sequence[tuple[_Planned, Values]], options: ImportOptions) -> Overlaps:
    overlaps = Overlaps(one_board=bool(options.benchmark))
    for one, values in compared:
        findings = (reading for reading in _read(one, values, []) if isinstance(reading, Finding))
        overlaps.add(one.place, (_renamed(found, options) if one.selected else found for found in findings))
    overlaps.decide()
    return overlaps


def _renamed(finding: Finding, options: ImportOptions) -> Finding:
    new = new_names(options).get(fold(finding.method or ""))
    return replace(finding, method=new) if new else finding


def _skipped(one: _Planned, reason: str) -> Skipped:
    return Skipped(where=f"{one.name} ({one.table.where})", reason=reason)


def _check_options(options: ImportOptions) -> None:
    for given, flag, named in (
        (options.benchmark, "--benchmark", ColumnsAre.BENCHMARKS),
        (options.method, "--method", ColumnsAre.METHODS),
    ):
        if given and options.columns_are is named:
            raise Invalid.at(message=f"{flag} would give one name to all the {named} of --columns-are {named}")


def _check_tables(selected: Sequence[_Planned], passed: Sequence[Skipped], options: ImportOptions) -> None:
    """Refuses a `--column` that names nothing, and a file without numbers."""
    if unused := [pair for pair in options.column if selected and not any(pair in one.plan.chosen for one in selected)]:
        titles = listing(dict.fromkeys(c.title for one in selected for c in one.plan.columns if one.plan.texts(c)))
        raise Invalid.at("column", message=f"No column is called '{unused[0].rpartition('=')[0]}'. There are {titles}")
    if any(one.plan.numbers for one in selected):
        return
    if selected and not any(one.table.rows for one in selected):
        message = "The file has a header but no rows under it. Add a row for each result"
        raise Invalid.at(message=message, code="unknown_format")
    causes = [f" {skipped.where}: {skipped.reason}" for skipped in passed[:1]]
    causes += [f" {one.table.grid.counted_in} {n}: {reason}" for one in selected for n, reason in one.body.skipped[:1]]
    # A folder may hold other things than results, but a table of methods was meant to be read.
    meant = any(names_rows(" ".join(tiers)) for one in selected if one.body.skipped for tiers in one.table.headers)
    code = "nothing_to_import" if meant else "unknown_format"
    raise Invalid.at(message=f"The file holds no table of numbers.{''.join(causes[:1])}", code=code)


def _obstacle(one: _Planned, values: Values, *, alone: bool) -> str | None:
    """Why a table cannot be read. If it is the only one, a missing option refuses the whole file."""
    plan = one.plan
    if not alone and plan.numbers and plan.has_only_sizes:
        return "The table holds sizes or counts, and no scores."
    try:
        for column in plan.holding(ColumnKind.METHOD) if plan.options.method else ():
            if len(plan.texts(column)) > 1:
                raise Invalid.at(
                    message=f"--method would give one name to the methods of the column '{column.title}'. "
                    f"Leave it out, or add --column '{column.title}=setting'"
                )
        for column in () if plan.obstacle else plan.holding(ColumnKind.DATE):
            unclear = {t: d for t in plan.texts(column) if isinstance(d := values.date(t), Unreadable) and d.ambiguous}
            for row in (row for row in plan.rows if row.cells[column.index].text in unclear) if unclear else ():
                # Stored without their dates, these results would be stored again once the option is given.
                message = f"{unclear[row.cells[column.index].text].reason} Give --date-order dmy or mdy"
                raise Invalid.at(place(one.table.grid.where(row), column), message=message, code="ambiguous_date")
    except Invalid as error:
        if alone:
            raise
        return f"{error.detail.rstrip('.')}."
    return plan.obstacle


def _planned(tables: Sequence[Table], options: ImportOptions) -> Iterator[_Planned]:
    wanted, met, names = {fold(name) for name in options.table}, set(), []
    # Tables with the same headings and columns are told apart by their numbers.
    twins: Counter[tuple[str, ...]] = Counter()
    for number, table in enumerate(tables, start=1):
        nearest = table.headings[-1][:LONGEST_HEADING] if table.headings else ""
        name = f"table {number}" + (f", {nearest}" if nearest else "")
        names.append(f"{number}: {nearest}".removesuffix(": "))
        twins[twin := (*table.headings, *(" ".join(tiers) for tiers in table.headers))] += 1
        known_as = {str(number), *map(fold, table.headings)}
        met |= known_as
        subject = (_subject(table) + (f" (table {number})" if twins[twin] > 1 else "")).strip()
        body = body_of(table, subject)
        selected = not wanted or not wanted.isdisjoint(known_as)
        plan = plan_of(table, body.rows, options)
        yield _Planned(name, Place(number, tuple(table.headings), subject), table, body, plan, selected)
    if missing := [name for name in options.table if fold(name) not in met]:
        raise Invalid.at("table", message=f"No table is called '{missing[0]}'. There are {listing(names)}")


def _subject(table: Table) -> str:
    """The nearest heading that says what the table is about."""
    telling = [h for h in table.headings if describes_setup(h) or not _GENERIC.fullmatch(h.casefold())]
    return (telling or table.headings or [""])[-1][:LONGEST_HEADING]


def _read(one: _Planned, values: Values, filled: list[str]) -> Iterator[Reading]:
    table, plan, counted_in = one.table, one.plan, one.table.grid.counted_in
    results = Results(table, plan, values)
    yield from report_columns(one.name, table, plan, results.targets)
    yield from (Skipped(where=f"{counted_in} {number}", reason=reason) for number, reason in one.body.skipped)
    last = max(target.column.index for target in results.targets)
    if short := [f"{counted_in} {number}" for number, length in one.body.short if length <= last]:
        message = f"Rows with too few cells are read from the left: check {listing(short)} for a gap in the middle."
        yield Notice(code="short_rows", message=message)
    rows = []
    for part in result_rows(table, one.body.rows, plan.columns, filled):
        if isinstance(part, Row):
            rows.append(part)
        else:
            yield part
    yield from results.read(rows)
