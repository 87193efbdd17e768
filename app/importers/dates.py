"""Dates as people spell them, read into `2026`, `2026-06` or `2026-06-04`: as precise as they were given."""

import datetime
import re
from collections.abc import Iterable

from dateutil import parser

from app.domain.dates import is_date
from app.importers.cells import Unreadable, is_missing, quoted
from app.schemas.imports.table_options import DateOrder

_TIME = r"(?:,?[T ] ?[0-9]{1,2}[:-][0-9]{2}.*)?"
_YEAR_FIRST = re.compile(rf"([0-9]{{4}})(?:[-/.年] ?([0-9]{{1,2}})(?:月|[-/.月] ?([0-9]{{1,2}})日?{_TIME})?)?")
_COMPACT = re.compile(r"((?:19|20)[0-9]{2})([0-9]{2})([0-9]{2})(?:[T_ -][0-9]{4,6}Z?)?")
_MONTH_YEAR = re.compile(r"([0-9]{1,2})[-/.]([0-9]{4})")
_YEAR_LAST = re.compile(rf"([0-9]{{1,2}})([-/.]) ?([0-9]{{1,2}})\2 ?([0-9]{{4}}|[0-9]{{2}}){_TIME}")
_DAY_COUNT = re.compile(r"[34][0-9]{4}(?:[.,][0-9]+)?")
# In seconds or milliseconds, from 2001 to 2033.
_UNIX_TIME = re.compile(r"1[0-9]{9}(?:[0-9]{3}|\.[0-9]+)?")
# Whatever a text leaves out comes from the default, so two defaults show what it gave.
_DEFAULTS = (datetime.datetime(2000, 1, 1), datetime.datetime(2004, 3, 2))  # noqa: DTZ001
_LONGEST = 60


def read_date(text: str, order: DateOrder | None = None) -> str | Unreadable | None:
    """The date, or None if it is missing. `order` settles what `01/02/2024` is. A time of day is dropped."""
    if is_missing(text):
        return None
    # A column of years with gaps comes out of a data frame as 2024.0.
    text = re.sub(r"^([0-9]{4})\.0$", r"\1", " ".join(text.split()))
    if _DAY_COUNT.fullmatch(text):
        # Spreadsheets count from 1900 or from 1904, and the number does not say which.
        return Unreadable(f"{quoted(text)} is not a date. If it is a spreadsheet's day number, format it as a date.")
    date: str | None
    if len(text) > _LONGEST:
        date = None
    elif found := _YEAR_FIRST.fullmatch(text) or _COMPACT.fullmatch(text):
        date = _joined(*found.groups())
    elif _UNIX_TIME.fullmatch(text):
        date = datetime.datetime.fromtimestamp(int(text[:10]), datetime.UTC).date().isoformat()
    elif found := _MONTH_YEAR.fullmatch(text):
        date = _joined(found[2], found[1])
    elif found := _YEAR_LAST.fullmatch(text):
        readings = _readings(found)
        if order is None and len(set(readings.values())) > 1:
            return Unreadable(
                f"The date {quoted(text)} is ambiguous: the day or the month may come first.", ambiguous=True
            )
        date = readings.get(order) if order else next(iter(readings.values()), None)
    else:
        date = _in_words(text)
    return date if date and is_date(date) else Unreadable(f"{quoted(text)} is not a date.")


def date_order(cells: Iterable[str]) -> DateOrder | None:
    """The order that these dates show, or None if they show both or neither."""
    readings = (_readings(found) for text in cells if (found := _YEAR_LAST.fullmatch(text.strip())))
    shown = {order for possible in readings if len(possible) == 1 for order in possible}
    return shown.pop() if len(shown) == 1 else None


def _joined(*parts: str | None) -> str:
    return "-".join(part.zfill(2) for part in parts if part)


def _readings(found: re.Match[str]) -> dict[DateOrder, str]:
    first, _, second, year = found.groups()
    if len(year) == len("24"):
        year = f"{19 if int(year) >= 69 else 20}{year}"  # The POSIX rule.
    dates = {DateOrder.DMY: _joined(year, second, first), DateOrder.MDY: _joined(year, first, second)}
    return {order: date for order, date in dates.items() if is_date(date)}


def _in_words(text: str) -> str | None:
    if not re.search("[A-Za-z]{3}", text):
        return None
    try:
        one, other = (parser.parse(text, default=default, ignoretz=True) for default in _DEFAULTS)
    except (ValueError, ArithmeticError):
        return None
    if (one.year, one.month) != (other.year, other.month):
        return None
    return one.date().isoformat()[: None if one.day == other.day else len("2026-06")]
