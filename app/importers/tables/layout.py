"""Finding the tables in a grid: their titles, their headers of one or more rows, and their bodies."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from app.domain.directions import known_direction
from app.importers.cells import is_missing, quoted
from app.importers.tables.grid import Grid, Row, check_size
from app.importers.tables.headers import known_header, names_rows, unit_in, words
from app.schemas.imports.reports import Skipped

# Where a heading becomes a setting or a locator, it is cut to this many characters.
LONGEST_HEADING = 200
# A tier is one row of a header.
_MOST_TIERS = 3
_MOST_ROWS_ABOVE_HEADER = 100
# Fewer than the headers that may name methods: a row of results may well be called "Baseline".
_SURE_HEADERS = ("model", "method", "system", "benchmark", "dataset", "task")
# What pandas writes for no label, and what a row of units has for none.
_NO_LABEL = re.compile(r"Unnamed: [0-9]+(?:_level_[0-9])?|[-–—]", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Table:
    grid: Grid
    where: str
    # For each column, its labels from the top row of the header down.
    headers: Sequence[tuple[str, ...]]
    rows: Sequence[Row]
    # The grid's own, then the titles above the header.
    headings: Sequence[str]


def tables_in(grid: Grid, header_row: int | None) -> Iterator[Table | Skipped]:
    """Each table of the grid from the top down, and the rows above a header that are not its title."""
    extents = [row.extent for row in grid.rows]
    rows = [
        row for row, cells in zip(grid.rows, extents, strict=True) if cells or (grid.itemised and row is grid.rows[0])
    ]
    if not rows:
        return
    check_size(len(rows), max(extents))
    if grid.itemised:
        yield Table(
            grid,
            grid.where(rows[-1] if len(rows) == 1 else rows[1]),
            _headers(grid, rows[:1], rows[1:]),
            rows[1:],
            grid.headings,
        )
        return
    first = _first_header(grid, rows, header_row)
    if first is None:
        reason = "No header was found above these rows. Add one, or give its place with --header-row."
        yield Skipped(where=grid.where(rows[0]), reason=reason)
        return
    start = 0
    while first is not None:
        top, end = _header_span(rows, first, start)
        following = _next_header(rows, top, end)
        stop = len(rows) if following is None else _table_start(rows, following, end)
        above = rows[start:top]
        for row in above:
            if not is_banner(row):
                yield Skipped(where=grid.where(row), reason=f"{quoted(', '.join(row.texts))} is above the header.")
        titles = [row.texts[0] for row in above if is_banner(row)]
        repeats = [_spelling(row) for row in rows[top:end]]
        body = [row for row in rows[end:stop] if not _repeats(row, repeats)]
        headings = [*grid.headings, *([" ".join(" ".join(titles).split())] if titles else [])]
        yield Table(grid, grid.where(rows[top]), _headers(grid, rows[top:end], body), body, headings)
        first, start = following, stop


def is_banner(row: Row) -> bool:
    """Whether the row has one text and nothing else, as a title, a section or a remark does."""
    return not row.has_numbers and len(set(row.texts)) == 1


def _spelling(row: Row) -> list[str]:
    return [cell.text.casefold() for cell in row.cells]


def _repeats(row: Row, header: Sequence[list[str]]) -> bool:
    """Whether the row is one of the header's rows again, as on each page of a long table."""
    first = row.cells[0].text.casefold()
    for tier in header:
        if first == tier[0] and _spelling(row)[: row.extent] == tier[: row.extent] and not any(tier[row.extent :]):
            return True
    return False


def _known_names(row: Row) -> int:
    """How many of its cells are well-known headers or metrics."""
    return sum(bool(known_header(text)) or bool(known_direction(text).sign) for text in row.texts)


def _has_name_header(row: Row) -> bool:
    """Whether one of its cells heads the rows' names, as "Model" and "Benchmark" do."""
    return any(map(names_rows, row.texts))


def _may_be_header(row: Row) -> bool:
    texts = row.texts
    # A label such as "Date:", or a comment.
    if row.extent < 2 or texts[0].endswith(":") or (texts[0].startswith("# ") and not known_header(texts[0][2:])):
        return False
    if is_banner(row):
        # Only the header of a table with one column of numbers, and no name for its first.
        return len(texts) == 1 and not row.cells[0].text and row.extent == 2
    # Years or sizes may head columns.
    return not row.has_numbers or names_rows(texts[0]) or not row.cells[0].text


def _first_header(grid: Grid, rows: Sequence[Row], header_row: int | None) -> int | None:
    """The index of the first table's main header row: the one that is asked for, marked as such, or most like one."""
    if header_row:
        return next((index for index, row in enumerate(rows) if row.number == header_row), None)
    if grid.headed and rows[0] is grid.rows[0] and not (len(rows) > 1 and _is_above_header(rows[0], rows[1])):
        return 0
    candidates = _header_candidates(rows)
    if not candidates:
        return None
    widest = max(rows[index].extent for index in candidates)
    # A much narrower row is a remark above the table, whatever it says.
    named = [index for index in candidates if 2 * rows[index].extent > widest and _has_name_header(rows[index])]
    # Of rows that are equally good, `max` takes the first.
    if named:
        return max(named, key=lambda index: _known_names(rows[index]))
    return max(candidates, key=lambda index: len(rows[index].texts))


def _header_candidates(rows: Sequence[Row]) -> list[int]:
    """The indexes of the rows that could be a header, down to the first row of data."""
    candidates: list[int] = []
    for index, row in enumerate(rows[:_MOST_ROWS_ABOVE_HEADER]):
        if candidates and row.has_numbers and not names_rows(row.texts[0]):
            # A pair such as `Seed, 1` above a wider table is not its data.
            if row.extent > 2 or not any(_starts_table(below) for below in rows[index + 1 : index + 6]):
                break
        elif _may_be_header(row):
            candidates.append(index)
    return candidates


def _name_column(header: Row) -> int:
    """The index of the column that holds the rows' names."""
    return next((index for index, cell in enumerate(header.cells) if names_rows(cell.text)), 0)


def _leaves_names_alone(row: Row, header: Row) -> bool:
    """Whether the row is blank in the column of names or repeats its header, as another row of a header would."""
    column = _name_column(header)
    return row.at(column).text in ("", header.at(column).text)


def _is_above_header(row: Row, below: Row) -> bool:
    """Whether a row that is marked as the header only groups columns, and the real header is the row below."""
    all_text = not row.has_numbers and not below.has_numbers
    return all_text and len(row.texts) > 1 and _leaves_names_alone(row, below) and _has_name_header(below)


def _groups_columns(row: Row, header: Row) -> bool:
    """Whether a row above the header titles groups of its columns."""
    return len(row.texts) > 1 and _leaves_names_alone(row, header) and row.extent > _name_column(header) + 1


def _continues_header(row: Row, header: Row, above: Row) -> bool:
    """Whether a row below the header is more of it, such as a row of metrics or units."""
    names = _name_column(header)
    labels = [cell.text for index, cell in enumerate(row.cells) if index != names and cell.text]
    if not _leaves_names_alone(row, header) or all(map(is_missing, labels)) or _spelling(row) == _spelling(above):
        return False
    # Under a cell that spans columns, whole numbers are labels too: 1, 5 and 10 under "Recall@".
    spanning = any(one.text and one is other for one, other in pairwise(above.cells))
    return not row.has_numbers or (spanning and not any("." in text for text in labels))


def _header_span(rows: Sequence[Row], header: int, earliest: int) -> tuple[int, int]:
    """The index of a header's first row, and of the row after its last."""
    top, end = header, header + 1
    while top > earliest and end - top < _MOST_TIERS and _groups_columns(rows[top - 1], rows[header]):
        top -= 1
    while end < len(rows) - 1 and end - top < _MOST_TIERS and _continues_header(rows[end], rows[header], rows[end - 1]):
        end += 1
    return top, end


def _starts_table(row: Row) -> bool:
    """Whether a row among results is clearly the header of another table."""
    if row.has_numbers or row.extent < 2 or is_banner(row) or any(map(is_missing, row.texts)):
        return False
    named = any(words(text).removesuffix(" name").removesuffix("s") in _SURE_HEADERS for text in row.texts)
    return named or (not row.cells[0].text and _known_names(row) > 1)


def _next_header(rows: Sequence[Row], top: int, end: int) -> int | None:
    """The index of the next table's header. The same header again is only a new table under a title of its own."""
    header = [_spelling(row) for row in rows[top:end]]
    for index in range(end + 1, len(rows) - 1):
        if not _starts_table(rows[index]):
            continue
        has_title = _table_start(rows, index, end) < index - len(header) + 1
        if has_title or not _repeats(rows[index], header):
            return index
    return None


def _table_start(rows: Sequence[Row], header: int, earliest: int) -> int:
    """The index of a later table's first row, counting the titles and column groups above its header."""
    start = header
    while start > earliest + 1 and not rows[start - 1].has_numbers:
        if not is_banner(rows[start - 1]) and not _groups_columns(rows[start - 1], rows[header]):
            break
        start -= 1
    return start


def _headers(grid: Grid, tiers: Sequence[Row], body: Sequence[Row]) -> list[tuple[str, ...]]:
    """Each column's labels. Where cells cannot span, a blank in an upper row continues the label to its left."""
    used = max(row.extent for row in (*tiers, *body))
    width = min(used, max(len(tier.cells) for tier in tiers))
    labels = [[_label(tier, index) for index in range(width)] for tier in tiers]
    if not grid.spans:
        for upper, lower in pairwise(labels):
            for index in range(1, width):
                if not upper[index] and lower[index] and lower[index - 1] and not names_rows(lower[index]):
                    upper[index] = upper[index - 1]
    return [_without_repeats(column) for column in zip(*labels, strict=True)]


def _without_repeats(labels: Sequence[str]) -> tuple[str, ...]:
    """A column's labels without those that say nothing new, as `ms` under `Latency (ms)` does."""
    units = {unit_in(label) for label in labels}
    return tuple(dict.fromkeys(label for label in labels if label and label not in units))


def _label(row: Row, index: int) -> str:
    line = row.at(index).line
    return "" if _NO_LABEL.fullmatch(line) else line
