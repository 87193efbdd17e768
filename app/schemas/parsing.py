"""Reading JSON without the liberties that would lose data."""

import json
import re
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

from app.domain.errors import Invalid, TooLarge
from app.schemas.limits import in_force

# About what a parsed object or list, and any other value, takes in memory, with what a reader then makes of it.
_CONTAINER_BYTES = 256
_VALUE_BYTES = 48
# While an object is built, each key is also held in a pair and in the parser's table of keys.
_KEY_BYTES = 144
# How many characters a text is best read at a time.
PIECE = 1 << 16
_LIST_START = re.compile(r"\s*\[\s*")
_AFTER_ITEM = re.compile(r"\s*([,\]])\s*")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        repeated = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise ValueError(f"the key {repeated!r} is given twice in one object")
    return mapping


_DECODER = json.JSONDecoder(object_pairs_hook=_without_repeats)


def parse_json(text: str, extra_memory: int = 0) -> Any:
    """The value of a JSON text. A repeated key is refused, since one of its values would vanish."""
    limits, containers = in_force.get(), text.count("{") + text.count("[")
    # Most texts are single lines of a file, too short to need the count.
    if len(text) * _CONTAINER_BYTES > limits.max_unpacked_bytes:
        check_memory(json_memory(text), extra_memory)
    try:
        value = _DECODER.decode(text)
    except RecursionError:
        raise too_deep() from None
    except ValueError as error:
        raise Invalid.at(message=f"Not valid JSON: {error}", code="invalid_json") from None
    if containers > limits.max_nesting:
        check_nesting(value)
    return value


def parse_json_items(pieces: Iterator[str], extra_memory: int = 0) -> Iterator[Any]:
    """The items of a JSON list, holding little more than one at a time. Unlike ijson, it reads Python's NaN."""
    text = next(pieces, "")
    if not (start := _LIST_START.match(text)):
        raise Invalid.at(message="Not a JSON list", code="invalid_json")
    at, ended = start.end(), text.startswith("]", start.end())
    while not ended:
        try:
            item, end = _DECODER.raw_decode(text, at)
            after = _AFTER_ITEM.match(text, end)
        except RecursionError:
            raise too_deep() from None
        except ValueError:
            after = None
        if after:
            yield item
            at, ended = after.end(), after[1] == "]"
            continue
        # The item goes on. Doubling what is held keeps the attempts at a long one few.
        rest = text[at:]
        more = list(islice(pieces, 1 + len(rest) // PIECE))
        if not more:
            raise Invalid.at(message="Not valid JSON: the list is damaged or cut short", code="invalid_json")
        text, at = "".join([rest, *more]).lstrip(), 0
        check_memory(json_memory(text), extra_memory)


def json_memory(text: str) -> int:
    """About how many bytes the text and its parsed value take. Punctuation inside strings makes it an overestimate."""
    containers, values, keys = text.count("{") + text.count("["), text.count(","), text.count(":")
    return 2 * sys.getsizeof(text) + containers * _CONTAINER_BYTES + values * _VALUE_BYTES + keys * _KEY_BYTES


def check_memory(size: int, extra_memory: int = 0) -> None:
    """Refuses input before `size` bytes are built from it."""
    limits = in_force.get()
    if size > limits.max_unpacked_bytes + extra_memory:
        raise TooLarge(
            f"Reading this would take more bytes of memory than {limits.describe('max_unpacked_bytes')}. "
            "Send it in smaller parts."
        )


def check_nesting(value: Any) -> None:
    level = [value]
    for _ in range(in_force.get().max_nesting + 1):
        containers = [item for item in level if isinstance(item, dict | list)]
        if not containers:
            return
        level = [child for item in containers for child in (item.values() if isinstance(item, dict) else item)]
    raise too_deep()


def too_deep() -> Invalid:
    return Invalid.at(message=f"The nesting is past {in_force.get().describe('max_nesting')}", code="too_deep")
