"""Dates that stay as precise as they were given: `2026`, `2026-06` or `2026-06-04`."""

import calendar
import datetime
import re
from functools import lru_cache

PATTERN = r"^[0-9]{4}(-[0-9]{2}(-[0-9]{2})?)?$"


@lru_cache(maxsize=1 << 12)
def is_date(text: str) -> bool:
    if not re.fullmatch(PATTERN, text):
        return False
    try:
        datetime.date.fromisoformat(first_day(text))
    except ValueError:
        return False
    return True


def first_day(date: str) -> str:
    return f"{date}-01-01"[:10]


@lru_cache(maxsize=1 << 12)
def last_day(date: str) -> str:
    if len(date) == len("2026"):
        return f"{date}-12-31"
    if len(date) == len("2026-06"):
        return f"{date}-{calendar.monthrange(int(date[:4]), int(date[5:]))[1]}"
    return date


def within(date: str | None, start: str | None, end: str | None) -> bool:
    """Whether every day that the date could mean lies in the range."""
    if date is None:
        return start is None and end is None
    return (start is None or first_day(date) >= first_day(start)) and (end is None or last_day(date) <= last_day(end))


def timestamp(moment: datetime.datetime | None = None) -> str:
    """A moment (by default, now) as fixed-width UTC text, which sorts in time order."""
    moment = moment or datetime.datetime.now(datetime.UTC)
    return moment.astimezone(datetime.UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
