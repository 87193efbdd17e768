"""The date in a model's name, however it is written."""

import re
from typing import NamedTuple

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_NAMED = (
    "(?<![a-z])(?P<named>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_YEAR, _SHORT_YEAR = "(?P<year>20[12][0-9]|203[0-9])", "(?P<year>[23][0-9])"
_MONTH, _DAY = "(?P<month>0[1-9]|1[0-2])", "(?P<day>0[1-9]|[12][0-9]|3[01])"
_ANY_DAY, _LATE_DAY = "(?P<day>0?[1-9]|[12][0-9]|3[01])(?:st|nd|rd|th)?", "(?P<day>1[3-9]|2[0-9]|3[01])"
# In the order in which they are tried. Without a group for the month, a form is left as it is.
_FORMS = [
    re.compile(rf"(?<![0-9])(?<![0-9]\.)(?:{form})(?![0-9a-z]|\.[0-9])")
    for form in (
        f"{_YEAR}(?P<gap>[ /.]?){_MONTH}(?P=gap){_DAY}",
        f"{_LATE_DAY}[ /.]{_MONTH}[ /.]{_YEAR}",
        f"{_MONTH}[ /.]{_LATE_DAY}[ /.]{_YEAR}",
        f"(?P<month>[1-9])/{_LATE_DAY}/{_YEAR}",
        f"{_YEAR}(?P<gap>[ /.])(?P<month>[1-9])(?P=gap){_ANY_DAY}",
        # 05-06-2025 may be in May or in June.
        f"[0-9]{{2}}[ /.][0-9]{{2}}[ /.]{_YEAR}",
        f"{_NAMED} ?{_ANY_DAY}[ ,]{_YEAR}",
        f"{_ANY_DAY} {_NAMED}[ ,]?{_YEAR}",
        f"{_NAMED}[ ,]?{_YEAR}",
        f"{_NAMED}'{_SHORT_YEAR}",
        f"{_YEAR}[ /]?{_MONTH}",
        f"{_MONTH}[ /]{_YEAR}",
        f"{_SHORT_YEAR}{_MONTH}{_DAY}",
        f"{_MONTH} ?{_DAY}",
        f"(?P<year>2[1-9]){_MONTH}",
    )
]
_TWO_DIGITS = re.compile("[0-9]{2}")


class NameDate(NamedTuple):
    before: str
    after: str
    # "05-13", or for a month "2024-05". A day's year is apart, since `0513` leaves it out.
    date: str
    year: str | None


def find_date(text: str) -> NameDate | None:
    """The date in a folded name, with the text on each side of it."""
    if not _TWO_DIGITS.search(text):
        return None
    for form in _FORMS:
        if found := form.search(text, 1):
            parts = found.groupdict()
            if "month" not in parts and "named" not in parts:
                return None
            month = f"{parts.get('month') or _MONTHS.index(parts['named'][:3]) + 1:0>2}"
            year = f"20{parts['year'][-2:]}" if "year" in parts else None
            date = f"{month}-{parts['day']:0>2}" if "day" in parts else f"{year}-{month}"
            return NameDate(text[: found.start()].removesuffix("@"), text[found.end() :], date, year)
    return None
