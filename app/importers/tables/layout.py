"""Finding the tables in a grid: their titles, their headers of one or more rows, and their bodies."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from app.domain.directions import known_direction
from app.importers.cells import is_missing, quoted
from app.importers.tables.grid import Grid, Row, check_size
from app.importers.tables.headers import known_header, names_rows, words
from app.schemas.imports.reports import Skipped

_MOST_TIERS = 3
# How far down a header is looked for.
_REACH = 100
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
        top, end = _tiers(rows, first, start)
        following = _next_header(rows, top, end)
        stop = len(rows) if following is None else _start_of(rows, following, end)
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
    """One text and nothing else: a title, a section or a remark."""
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


def _recognised(row: Row) -> int:
    return sum(bool(known_header(text)) or bool(known_direction(text).sign) for text in row.texts)


def _may_be_header(row: Row) -> bool:
    texts = row.texts
    if row.extent < 2 or texts[0].endswith(":") or (texts[0].startswith("# ") and not known_header(texts[0][2:])):
        return False
    if is_banner(row):
        # Only the header of a table with one column of numbers, and no name for its first.
        return len(texts) == 1 and not row.cells[0].text and row.extent == 2
    # Years or sizes may head columns.
    return not row.has_numbers or names_rows(texts[0]) or not row.cells[0].text


def _first_header(grid: Grid, rows: Sequence[Row], header_row: int | None) -> int | None:
    if header_row:
        return next((index for index, row in enumerate(rows) if row.number == header_row), None)
    if grid.headed and rows[0] is grid.rows[0] and not (len(rows) > 1 and _is_upper(rows[0], rows[1])):
        return 0
    candidates: list[int] = []
    for index, row in enumerate(rows[:_REACH]):
        if candidates and row.has_numbers and not names_rows(row.texts[0]):
            # A pair such as `Seed, 1` above a wider table is not its data.
            if row.extent > 2 or not any(_starts_table(below) for below in rows[index + 1 : index + 6]):
                break
        elif _may_be_header(row):
            candidates.append(index)

    def claim(index: int) -> tuple[bool, bool, int, int]:
        row = rows[index]
        wide = 2 * row.extent > max(rows[other].extent for other in candidates)
        return wide, any(map(names_rows, row.texts)), _recognised(row) if any(map(names_rows, row.texts)) else 0, -index

    if not candidates:
        return None
    best = max(candidates, key=claim)
    if not claim(best)[1]:
        # With no known name to go by, the header is the fullest of them.
        return max(candidates, key=lambda index: (len(rows[index].texts), -index))
    return best


def _name_column(header: Row) -> int:
    named = (index for index, cell in enumerate(header.cells) if names_rows(cell.text))
    return next(named, 0)


def _is_upper(row: Row, header: Row) -> bool:
    """Whether a row names groups of the columns that the header below it names."""
    column = _name_column(header)
    over_names = row.at(column).text
    grouping = len(row.texts) > 1 and not row.has_numbers and not header.has_numbers
    return grouping and over_names in ("", header.at(column).text) and any(map(names_rows, header.texts))


def _is_lower(row: Row, header: Row, above: Row) -> bool:
    column = _name_column(header)
    own = [cell.text for index, cell in enumerate(row.cells) if index != column and cell.text]
    if row.at(column).text not in ("", header.at(column).text) or not own or all(map(is_missing, own)):
        return False
    if _spelling(row) == _spelling(above):
        return False
    spanning = any(one.text and one is other for one, other in pairwise(above.cells))
    return not row.has_numbers or (spanning and not any("." in text for text in own))


def _tiers(rows: Sequence[Row], header: int, start: int) -> tuple[int, int]:
    top, end = header, header + 1
    while top > start and header - top < _MOST_TIERS - 1 and _groups(rows[top - 1], rows[header]):
        top -= 1
    while end < len(rows) - 1 and end - top < _MOST_TIERS and _is_lower(rows[end], rows[header], rows[end - 1]):
        end += 1
    return top, end


def _groups(row: Row, header: Row) -> bool:
    column = _name_column(header)
    return len(row.texts) > 1 and row.at(column).text in ("", header.at(column).text) and row.extent > column + 1


def _starts_table(row: Row) -> bool:
    if row.has_numbers or row.extent < 2 or is_banner(row) or any(map(is_missing, row.texts)):
        return False
    return any(_is_usual_name(text) for text in row.texts) or (not row.cells[0].text and _recognised(row) > 1)


def _is_usual_name(text: str) -> bool:
    # A row of results may well be called "Baseline".
    return words(text).removesuffix(" name").removesuffix("s") in (
        "model",
        "method",
        "system",
        "benchmark",
        "dataset",
        "task",
    )


def _next_header(rows: Sequence[Row], top: int, end: int) -> int | None:
    """Where another table starts. The same header again is only a new table under a title of its own."""
    header = [_spelling(row) for row in rows[top:end]]
    for index in range(end + 1, len(rows) - 1):
        row = rows[index]
        if _starts_table(row) and (not _repeats(row, header) or _start_of(rows, index, end) < index - len(header) + 1):
            return index
    return None


def _start_of(rows: Sequence[Row], header: int, earliest: int) -> int:
    start = header
    while start > earliest + 1 and not rows[start - 1].has_numbers:
        if not is_banner(rows[start - 1]) and not _groups(rows[start - 1], rows[header]):
            break
        start -= 1
    return start


def _headers(grid: Grid, tiers: Sequence[Row], body: Sequence[Row]) -> list[tuple[str, ...]]:
    used = max(row.extent for row in (*tiers, *body))
    width = min(used, max(len(tier.cells) for tier in tiers))
    labels = [[_label(tier, index) for index in range(width)] for tier in tiers]
    if not grid.spans:
        for upper, lower in pairwise(labels):
            for index in range(1, width):
                if not upper[index] and lower[index] and lower[index - 1] and not names_rows(lower[index]):
                    upper[index] = upper[index - 1]
    return [tuple(dict.fromkeys(filter(None, column))) for column in zip(*labels, strict=True)]


def _label(row: Row, index: int) -> str:
    line = row.at(index).line
    return "" if _NO_LABEL.fullmatch(line) else line
