"""Whether two printed figures could be roundings of one number."""

from collections.abc import Collection
from decimal import Decimal

from app.domain.figures import decimals, exact

# With fewer whole numbers than this, their source may as well have printed 85.0 as 85.
_ENOUGH_WHOLE = 3
_SCALE_GAP = 20


def same_figure(a: float, a_decimals: int, b: float, b_decimals: int) -> bool:
    """Whether they are equal at the coarser of the two precisions. An exact half may have been rounded either way."""
    return abs(exact(a) - exact(b)) <= Decimal(5).scaleb(-min(a_decimals, b_decimals) - 1)


def printed_decimals(column: Collection[float]) -> int:
    """How many decimals a source printed. Trailing zeros are not stored, so this takes all its figures to tell."""
    return max(map(decimals, column), default=0) or int(len(column) < _ENOUGH_WHOLE)


def looks_rescaled(a: float, b: float) -> bool:
    """Whether one may be a fraction and the other a percentage. That can stop a comparison, and converts nothing."""
    small, large = sorted((abs(a), abs(b)))
    return 0 < small <= 1 < large <= 100 and large >= _SCALE_GAP * small
