"""Which settings that were typed as text are numbers."""

import re

from app.domain.figures import plain
from app.domain.names import fold

# These are amounts, and never versions or scores.
NUMERIC_SETTINGS = (
    "temperature", "temp", "top p", "top k", "k", "beam size", "beam width", "num beams", "max tokens",
    "max new tokens", "max output tokens", "max length", "max steps", "limit", "fold", "resolution", "image size",
    "img size", "input size", "crop pct", "threshold", "bits", "rank", "lora rank",
)  # fmt: skip
_DECIMAL = re.compile(r"-?[0-9]+(?:\.[0-9]+)?")


def typed_setting(key: str, text: str) -> str | int | float:
    """The number, if it prints back the same but for `.0`. `1.10` may be a version, unless the key names an amount."""
    if not _DECIMAL.fullmatch(text):
        return text
    name, number = fold(key), float(text)
    is_amount = name in NUMERIC_SETTINGS or name.endswith(" temperature")
    if plain(number) != (text.rstrip("0").removesuffix(".") if is_amount and "." in text else text.removesuffix(".0")):
        return text
    return int(number) if number.is_integer() else number
