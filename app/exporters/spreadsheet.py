"""CSV in which users' text stays text."""

import csv
import io
from collections.abc import Iterable
from decimal import Decimal

from app.domain.figures import figure
from app.domain.names import Scalar, spell

_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def csv_text(rows: Iterable[Iterable[Scalar | Decimal]]) -> str:
    text = io.StringIO()
    # Text is always quoted, so that a spreadsheet which splits on semicolons cannot start a cell inside it.
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def _cell(value: Scalar | Decimal) -> str:
    """A spreadsheet runs text that starts like a formula, unless an apostrophe comes first. Numbers are safe."""
    if isinstance(value, Decimal):
        return f"{value:f}"
    if not isinstance(value, str):
        return figure(value) if isinstance(value, float) else spell(value)
    return f"'{value}" if value.startswith(("\t", "\r", "\n")) or value.lstrip().startswith(_FORMULA_STARTS) else value
