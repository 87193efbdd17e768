"""The rows under a header: which are results, which are sections or totals, and what a blank name stands for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from app.domain.directions import is_score
from app.domain.terms import Role
from app.importers.cells import is_missing, quoted
from app.importers.tables.columns import Column
from app.importers.tables.grid import EMPTY, Content, Row
from app.importers.tables.headers import ROW_IDS, STATUSES, UNFINISHED, words
from app.importers.tables.labels import describes_setup, is_summary
from app.importers.tables.layout import Table, is_banner
from app.schemas.imports.reports import Skipped
from app.schemas.imports.table_options import ColumnKind

_NAMES = (ColumnKind.METHOD, ColumnKind.BENCHMARK, ColumnKind.TASK, ColumnKind.METRIC)


@dataclass(frozen=True, slots=True)
class Body:
    # Each is as wide as the header, and then has its section and its table's heading.
    rows: Sequence[Row]
    # The number of each row that is left out, and why.
    skipped: Sequence[tuple[int, str]]
    # The rows that end before the header does, each with how many cells it has.
    short: Sequence[tuple[int, int]]


def body_of(table: Table, heading: str) -> Body:
    width, under = len(table.headers), Content(heading)
    sections = set() if table.grid.itemised else _sections(table.rows)
    rows, skipped, short, section = [], [], [], EMPTY
    for index, row in enumerate(table.rows):
        if index in sections:
            section = Content(row.texts[0])
            continue
        if is_banner(row):
            reason = f"The row {quoted(row.texts[0])} has no value."
        elif row.extent > width:
            reason = (
                f"The row {quoted(', '.join(row.texts))} has {row.extent} cells and the header has {width}, "
                "so its columns are uncertain. Quote any cell that holds the separator."
            )
        else:
            if len(row.cells) < width:
                short.append((row.number, len(row.cells)))
            # In place, since a copy of every row would double the memory that a table takes.
            row.cells = [*row.cells[:width], *[EMPTY] * (width - len(row.cells)), section, under]
            rows.append(row)
            continue
        skipped.append((row.number, reason))
    return Body(rows, skipped, short)


def _sections(rows: Sequence[Row]) -> set[int]:
    """A lone text above results titles them, unless it may as well be a method whose cells were left empty."""
    lone = [index for index, row in enumerate(rows[:-1]) if is_banner(row) and not is_banner(rows[index + 1])]
    if not lone:
        return set()
    marked = {
        index
        for index in lone
        if rows[index].emphasised or len(rows[index].texts) > 1 or describes_setup(rows[index].texts[0])
    }
    names = [row.texts[0] for row in rows if not is_banner(row)]
    repeated = len(set(names)) < len(names)
    return (
        set(lone) if len(lone) > 1 and lone[0] == 0 and (repeated or marked or len(names) >= 2 * len(lone)) else marked
    )


def result_rows(
    table: Table, rows: Sequence[Row], columns: Sequence[Column], filled: list[str]
) -> Iterator[Row | Skipped]:
    """The rows that are results, with blank names repeated from above. The places of those are added to `filled`."""
    placed = [c for c in columns if c.index < len(table.headers) and c.holds is not ColumnKind.IGNORE]
    telling = [c.index for c in columns if c.holds in (*_NAMES, ColumnKind.SETTING) and c.tells_rows_apart]
    names = [c.index for c in placed if c.holds in (ColumnKind.METHOD, ColumnKind.BENCHMARK)]
    statuses = [c for c in placed if words(c.header) in STATUSES]
    exported = any(words(c.header) in ROW_IDS for c in placed)
    above: Row | None = None
    for row in rows:
        if not table.grid.itemised:
            if label := _summary_label(row, names):
                yield Skipped(where=table.grid.where(row), reason=f"{quoted(label)} sums up other rows.")
                continue
            if above and not row.cells[placed[0].index].text and (blanks := _blanks(row, above, placed)):
                carried = replace(row, cells=[(above if i in blanks else row).cells[i] for i in range(len(row.cells))])
                # Otherwise nothing shows that it is more of the same method, and not one whose name is missing.
                size = [c.index for c in placed if c.index == max(blanks) + 1 and not is_score(c.header)]
                if any(carried.cells[index].text != above.cells[index].text for index in (*telling, *size)):
                    row = carried
                    filled += [table.grid.where(row)] if blanks.intersection(telling) else []
            above = None if exported else row
        if statuses and (reason := _unfinished(row, statuses)):
            yield Skipped(where=table.grid.where(row), reason=reason)
        else:
            yield row


def _unfinished(row: Row, statuses: Sequence[Column]) -> str | None:
    for column in statuses:
        if words(text := row.cells[column.index].text) in UNFINISHED:
            keep = f"--column '{column.title}=ignore'"
            return f"The run did not finish: its {column.title} is {quoted(text)}. To store it, give {keep}."
    return None


def _summary_label(row: Row, names: Sequence[int]) -> str | None:
    """The name that makes a row a total, an average or a difference. A row without names may have it anywhere."""
    texts = [row.cells[index].text for index in names]
    if names and all(map(is_missing, texts)):
        texts = row.texts[:1]
    return next(filter(is_summary, texts), None)


def _blanks(row: Row, above: Row, columns: Sequence[Column]) -> set[int]:
    """The empty cells at the start of a row that the row above fills."""
    run: list[Column] = []
    for column in columns:
        if row.cells[column.index].text:
            break
        run.append(column)
    if any(column.holds is ColumnKind.METHOD for column in run) and any(
        row.cells[column.index].text for column in columns if column.spare_name
    ):
        return set()
    # A blank model version is unknown, not the one above.
    carried = (*_NAMES, ColumnKind.SETTING)
    return {c.index for c in run if c.holds in carried and c.role is not Role.METHOD and above.cells[c.index].text}
