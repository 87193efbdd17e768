"""The rows of a long table, streamed from CSV or JSON Lines."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain

from app.domain.errors import Invalid
from app.importers.example_table_columns import Row
from app.importers.source import Source
from app.schemas.parsing import parse_json

_DELIMITERS = "\t;,|"


def first_rows(source: Source, delimiter: str | None = None) -> list[Row]:
    """The rows in the head of the file, up to the first that is cut off or malformed."""
    text = source.head_text
    found: list[Row] = []
    with suppress(Invalid):
        if text.startswith("{"):
            for line in filter(str.strip, text.split("\n")):
                found.append(_object(0, parse_json(line)))
        else:
            lines = text.splitlines(keepends=True)
            whole = lines[:-1] if len(lines) > 100 else lines
            found.extend(row for _, row in _csv_rows(whole, delimiter))
    return found


def rows_of(source: Source, delimiter: str | None) -> Iterator[tuple[int, Row]]:
    """Each row with the number of its line."""
    if source.head_text.startswith("{"):
        return ((line, _object(line, value)) for line, value in source.json_lines())
    return _csv_rows(source.lines(), delimiter)


def _object(line: int, value: object) -> Row:
    if not isinstance(value, dict):
        raise Invalid.at(f"line {line}", message="is not a JSON object")
    return value


def _csv_rows(lines: Iterable[str], delimiter: str | None) -> Iterator[tuple[int, Row]]:
    rest, blank = iter(lines), 0
    while (first := next(rest, None)) is not None and not first.strip():
        blank += 1
    if first is None:
        return
    reader = csv.reader(chain([first], rest), delimiter=delimiter or max(_DELIMITERS, key=first.count), strict=True)
    try:
        headers = [header.strip() for header in next(reader)]
        if twice := next((name for name, count in Counter(headers).items() if name and count > 1), None):
            raise Invalid.at(f"line {blank + 1}", message=f"two columns are called '{twice}'", code="invalid_csv")
        for cells in reader:
            if len(cells) == len(headers):
                yield blank + reader.line_num, dict(zip(headers, cells, strict=True))
            elif any(map(str.strip, cells)):
                message = f"has {len(cells)} cells, and the header has {len(headers)}"
                raise Invalid.at(f"line {blank + reader.line_num}", message=message, code="invalid_csv")
    except csv.Error as error:
        where = f"line {blank + reader.line_num}"
        raise Invalid.at(where, message=f"Not valid CSV: {error}", code="invalid_csv") from None
