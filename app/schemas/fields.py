"""The kinds of text and number that input is made of. Each refuses what could not be stored or shown safely."""

import math
import re
from typing import Annotated, Any
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, Field, PlainValidator, WithJsonSchema

from app.domain import dates
from app.domain.names import Scalar
from app.schemas.limits import in_force

FORMAT_SUFFIXES = (".json", ".jsonl", ".md", ".csv", ".tex", ".bib", ".html", ".svg", ".atom", ".txt")
ID_PATTERN = r"^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$"
SLUG_PATTERN = r"^[A-Za-z0-9][A-Za-z0-9_-]{0,127}$"
# Far beyond any measurement, and small enough that sums and squares of such numbers stay finite.
LARGEST = 1e100

_UNSTORABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]")


def _checked(text: str, limit: str) -> str:
    limits = in_force.get()
    if len(text) > getattr(limits, limit):
        raise ValueError(f"{len(text):,} characters is past {limits.describe(limit)}")
    if not text.isprintable() and (found := _UNSTORABLE.search(text)):
        what = "a NUL character" if found.group() == "\0" else "a character that is not text"
        raise ValueError(f"holds {what} (U+{ord(found.group()):04X})")
    return text


def _name(text: str) -> str:
    # Nearly every name passes this first test, and a result has about ten.
    if text.isprintable() and len(text) <= in_force.get().max_name_length and (name := text.strip()):
        return name
    name = _checked(text, "max_name_length").strip()
    if not name:
        raise ValueError("must not be empty")
    if not name.isprintable() and len(name.splitlines()) > 1:
        raise ValueError("a name must be on one line")
    return name


def _text(text: str) -> str:
    return _checked(text, "max_text_length")


def _reason(text: str) -> str:
    if not text.strip():
        raise ValueError("must not be empty")
    return _text(text)


def _id(text: str) -> str:
    if text.lower().endswith(FORMAT_SUFFIXES):
        raise ValueError(f"an id must not end in a format suffix ({', '.join(FORMAT_SUFFIXES)})")
    return text


def _url(text: str) -> str:
    url = _checked(text, "max_value_length").strip()
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or re.search(r"[\s<>]", url):
        raise ValueError("must be an http or https URL, without spaces or angle brackets")
    return url


def _date(text: str) -> str:
    if not dates.is_date(text):
        raise ValueError("must be a real date, written 2026, 2026-06 or 2026-06-04")
    return text


def _in_range(number: float) -> float:
    if abs(number) > LARGEST:
        raise ValueError(f"must be a number between -{LARGEST} and {LARGEST}")
    return number or 0.0  # There is one zero: -0.0 would hash and print as another.


def _scalar(value: Any) -> Scalar:
    if isinstance(value, str):
        return _checked(value, "max_value_length")
    if value is None or isinstance(value, bool):
        return value
    if not isinstance(value, (int, float)):
        raise ValueError("a setting's value must be text, a number, true, false or null")
    if isinstance(value, float) and not math.isfinite(value):
        raise ValueError("must be a finite number")
    _in_range(value)
    return value


def at_most(limit: str, things: str) -> BeforeValidator:
    """Refuses a collection past a limit before any of its items is looked at."""

    def check(items: Any) -> Any:
        if not isinstance(items, (dict, list)) or len(items) < 2:
            return items
        if len(items) > getattr(limits := in_force.get(), limit):
            raise ValueError(f"{len(items):,} {things} is past {limits.describe(limit)}")
        # Keys are trimmed, which would let one replace another unseen.
        if isinstance(items, dict) and len({*map(str.strip, map(str, items))}) < len(items):
            raise ValueError("two keys differ only by the spaces around them")
        return items

    return BeforeValidator(check)


def _whole(value: Any) -> Any:
    return int(value) if isinstance(value, float) and value.is_integer() else value


Name = Annotated[str, AfterValidator(_name)]
Text = Annotated[str, AfterValidator(_text)]
Reason = Annotated[str, AfterValidator(_reason)]
Id = Annotated[str, Field(pattern=ID_PATTERN), AfterValidator(_id)]
Slug = Annotated[str, Field(pattern=SLUG_PATTERN)]
Url = Annotated[str, AfterValidator(_url)]
Date = Annotated[str, AfterValidator(_date), WithJsonSchema({"type": "string", "pattern": dates.PATTERN})]
Number = Annotated[float, Field(strict=True, allow_inf_nan=False), AfterValidator(_in_range)]
NonNegative = Annotated[float, Field(strict=True, allow_inf_nan=False, ge=0), AfterValidator(_in_range)]
Count = Annotated[int, Field(strict=True, ge=1, le=2**31 - 1), BeforeValidator(_whole)]
SettingValue = Annotated[Scalar, PlainValidator(_scalar, json_schema_input_type=Scalar)]
# Not strict, since a query parameter arrives as text.
Positive = Annotated[int, Field(ge=1, le=2**31 - 1)]
