"""The number that a setting's value stands for, such as 3,000 for `step3000` and 1.4 billion for `1.4B`."""

import re
from decimal import Decimal

from app.domain.names import Scalar

_POWERS = {"k": 3, "m": 6, "b": 9, "t": 12}
_NUMBER = re.compile(
    r"""(?P<step>(?:step|checkpoint|ckpt|iter|iteration|epoch)s?[\s_=:-]*)?
    (?P<digits>(?:^-)?(?:[0-9]{1,3}(?:,[0-9]{3})+(?![0-9])|[0-9]+|(?<!\w)(?=\.[0-9]))(?:\.[0-9]+)?(?:e[+-]?[0-9]{1,2}\b)?)
    (?:\ ?(?P<power>[kmbt])(?![a-z]))?""",
    re.VERBOSE,
)
# A product of sizes, or a hash, holds digits but no one quantity.
_NO_QUANTITY = re.compile(r"[0-9]x[0-9]|^(?=.*[a-df])[0-9a-f]{7,}$")
_MOST_DIGITS = 40


def quantity_in(value: Scalar) -> float | None:
    """None where the value holds no number, or several of which none is plainly the step or the size."""
    if not isinstance(value, str):
        return None if value is None or isinstance(value, bool) else float(value)
    text = value.strip().casefold()
    numbers = [] if _NO_QUANTITY.search(text) else list(_NUMBER.finditer(text))
    candidates = [n for n in numbers if n["step"]] or [n for n in numbers if n["power"]] or numbers
    if len(candidates) != 1 or len((number := candidates[0])["digits"]) > _MOST_DIGITS:
        return None
    return float(Decimal(number["digits"].replace(",", "")).scaleb(_POWERS.get(number["power"], 0)))
