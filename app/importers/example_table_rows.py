"""The rows of a long table: streamed from CSV or JSON Lines, or taken from a JSON list."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from app.domain.errors import Invalid
from app.importers.example_table_columns import Row, names_an_example
from app.importers.source import Source
from app.schemas.imports.options import ImportOptions

_DELIMITERS = "\t;,|"
_LINES_ABOVE_THE_HEADER = 12
_SAMPLED_ROWS = 1000
_MOST_KEYS = 1000
# Objects whose members are read as columns of their row.
_GATHERING = frozenset(("metrics", "scores", "results"))
_JSON_LIST = re.compile(r"\[\s*\{")

# A cell may hold a model's whole answer. The limit is the process's; `Source` bounds what is read.
csv.field_size_limit(1 << 24)


def first_rows(source: Source, options: ImportOptions) -> list[Row]:
    """The rows at the start of the file, up to the first that is malformed. Unread text is cut short."""
    found: list[Row] = []
    try:
        for _, row in islice(rows_of(source, options), _SAMPLED_ROWS):
            found.append(_abridged(row))
    except Invalid:
        if not found:
            raise
    return found


def with_new_keys(rows: Iterable[tuple[int, Row]], headers: Iterable[str]) -> list[Row]:
    """The rows that are the first to have some key, such as the score of a second benchmark."""
    known, found = set(headers), []
    for _, row in rows:
        if not known.issuperset(row):
            found.append(_abridged(row))
            known.update(row)
            if len(known) > _MOST_KEYS:
                raise Invalid.at(message=f"The rows have more than {_MOST_KEYS:,} different keys")
    return found


def _abridged(row: Row) -> Row:
    """Enough of a row to tell what its columns hold."""
    return {key: c if isinstance(c, int | float | None) else str(c)[:200] for key, c in row.items()}


def may_name_examples(source: Source) -> bool:
    """Whether a key or a header near the start could be an example's id. Other files need not be parsed."""
    if source.head_keys:
        return any(map(names_an_example, source.head_keys))
    return any(map(_is_header, source.head_text.split("\n")[:_LINES_ABOVE_THE_HEADER]))


def place_name(source: Source) -> str:
    """What the numbers of `rows_of` count."""
    return "entry" if _JSON_LIST.match(source.head_text) else "line"


def rows_of(source: Source, options: ImportOptions) -> Iterator[tuple[int, Row]]:
    """Each row with the number of its line or entry."""
    if (place := place_name(source)) == "entry":
        return _objects(enumerate(source.json, start=1), place)
    if source.head_text.startswith("{"):
        return _objects(source.json_lines(), place)
    return _csv_rows(source.lines(), options)


def _objects(values: Iterable[tuple[int, object]], place: str) -> Iterator[tuple[int, Row]]:
    for number, row in values:
        if not isinstance(row, dict):
            raise Invalid.at(f"{place} {number}", message="is not a JSON object")
        yield number, row if _GATHERING.isdisjoint(row) else _flattened(row)


def _flattened(row: Row) -> Row:
    flat = {}
    for key, cell in row.items():
        if key in _GATHERING and isinstance(cell, dict):
            for name, inner in cell.items():
                flat[f"{key} {name}" if name in row or name in flat else name] = inner
        else:
            flat[key] = cell
    return flat


def _is_header(line: str) -> bool:
    cells = re.split(f"[{_DELIMITERS}]", line[:10_000])
    return len(cells) > 1 and any(names_an_example(cell.strip().strip('"')) for cell in cells)


def _from_the_header(lines: Iterator[str], header_row: int | None) -> tuple[int, Iterator[str]]:
    """How many lines of titles and comments stand above the header, and the lines from there on."""
    if header_row:
        return header_row - 1, islice(lines, header_row - 1, None)
    top = list(islice(lines, _LINES_ABOVE_THE_HEADER))
    filled = [number for number, line in enumerate(top) if line.strip()]
    headers = (number for number in filled if _is_header(top[number]) and not top[number].startswith("# "))
    above = next(chain(headers, filled), len(top))
    return above, chain(top[above:], lines)


def _csv_rows(lines: Iterator[str], options: ImportOptions) -> Iterator[tuple[int, Row]]:
    above, rest = _from_the_header(lines, options.header_row)
    if (first := next(rest, None)) is None:
        return
    delimiter = options.delimiter or max(_DELIMITERS, key=first.count)
    reader = csv.reader(chain([first], rest), delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        written = next(reader, [])
        headers = [header.strip() for header in written]
        if twice := next((name for name, count in Counter(headers).items() if name and count > 1), None):
            raise Invalid.at(f"line {above + 1}", message=f"two columns are called '{twice}'", code="invalid_csv")
        width = len(headers)
        for cells in reader:
            if not "".join(cells).strip():
                continue
            # Files that were joined repeat their header, perhaps in another order.
            if (first_cell := cells[0].lstrip("\ufeff")) in written and {first_cell, *cells[1:]} == set(written):
                headers = [header.strip() for header in (first_cell, *cells[1:])]
                continue
            # A line of one cell is a remark, which is then reported as having no example.
            if len(cells) != width and (1 < len(cells) < width or any(cells[width:])):
                message = f"has {len(cells)} cells, and the header has {width}"
                raise Invalid.at(f"line {above + reader.line_num}", message=message, code="invalid_csv")
            yield above + reader.line_num, dict(zip(headers, cells, strict=False)) if len(cells) > 1 else {}
    except csv.Error as error:
        where = f"line {above + reader.line_num}"
        raise Invalid.at(where, message=f"Not valid CSV: {error}", code="invalid_csv") from None
