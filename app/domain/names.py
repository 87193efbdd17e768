"""When two names, keys or values are the same, and how a name becomes an address."""

import hashlib
import re
import unicodedata
from functools import lru_cache

from app.domain.figures import plain

Scalar = str | bool | int | float | None

_DASHES = re.compile("[\u058a\u05be\u1806\u2010-\u2015\u2212\u2e17\u2e3a\u2e3b\u301c\ufe31\ufe32\ufe58\ufe63\uff0d]")
_SEPARATORS = re.compile(r"[\s_-]+")
# Most names: ASCII words with one separator between them, which need none of the steps for the rest.
_PLAIN = re.compile(r"[A-Za-z0-9]+(?:[ _.-][A-Za-z0-9]+)*")
_DIGITS = re.compile(r"([0-9]{1,18}(?:\.[0-9]{1,18})?)")
_SLUG_LENGTH = 110


@lru_cache(maxsize=1 << 14)
def fold(name: str) -> str:
    """The form in which names are compared. Only case and separators are lost: `C++` is not `C#`."""
    if _PLAIN.fullmatch(name):
        return name.lower().replace("-", " ").replace("_", " ")
    text = unicodedata.normalize("NFC", unicodedata.normalize("NFC", name).casefold())
    return _SEPARATORS.sub(_join, _DASHES.sub("-", text).strip())


def _join(run: re.Match[str]) -> str:
    text, start, end = run.string, run.start(), run.end()
    if start > 0 and end < len(text) and _in_word(text[start - 1]) and _in_word(text[end]):
        return " "
    return "".join(run.group().split())


def _in_word(character: str) -> bool:
    # Marks count, because many scripts write their vowels with them.
    return unicodedata.category(character)[0] in "LNM"


def spell(value: Scalar) -> str:
    """A setting's value as text. 5 and 5.0 are both "5"; text is left as it is."""
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "true" if value else "false"
    return "" if value is None else plain(value)


@lru_cache(maxsize=1 << 12, typed=True)
def fold_value(value: Scalar) -> str:
    """The form in which values are compared; empty when the value is not recorded."""
    return fold(spell(value))


@lru_cache(maxsize=1 << 14)
def natural(text: str) -> tuple[tuple[str | float, ...], str]:
    """A sort key that puts 4B before 14B. Text and numbers alternate in it, so any two keys compare."""
    return tuple(float(part) if index % 2 else part for index, part in enumerate(_DIGITS.split(text))), text


def digest(text: str, length: int = 24) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:length]


def slugify(name: str) -> str:
    bare = "".join(c for c in unicodedata.normalize("NFKD", name.casefold()) if not unicodedata.combining(c))
    return "-".join(re.findall("[a-z0-9]+", bare))[:_SLUG_LENGTH].rstrip("-") or digest(fold(name), 8)


def benchmark_title(task: str | None, dataset: str) -> str:
    return f"{task} on {dataset}" if task else dataset


def with_suffix(slug: str, identity: str) -> str:
    """Another address for a name whose slug is taken."""
    return f"{slug}-{digest(identity, 8)}"
