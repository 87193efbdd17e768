"""Arithmetic on figures as people wrote them, so that 78.8 - 76.2 is 2.6."""

from collections.abc import Sequence
from decimal import Decimal

from app.domain.terms import Unit

_MOST_DECIMALS = 5
_FULL_SCALE = {Unit.PERCENT: 100, Unit.FRACTION: 1}


def exact(value: float) -> Decimal:
    """The shortest decimal that reads back as this number."""
    return Decimal(repr(value))


def plain(value: float) -> str:
    """The number without an exponent or a trailing `.0`."""
    return format(exact(value), "f").removesuffix(".0") if value else "0"


def figure(value: float) -> str:
    """The number for a reader: plain, unless that would be a long run of zeros."""
    return plain(value) if not value or 1e-9 <= abs(value) < 1e18 else repr(value)


def decimals(value: float) -> int:
    return len(plain(value).partition(".")[2])


def aligned(values: Sequence[float]) -> list[str]:
    """Figures for one column: all with the decimals of the most precise, up to a number that can be read."""
    places = min(max(map(decimals, values), default=0), _MOST_DECIMALS)
    return [f"{v:.{places}f}" if not v or 10.0**-places <= abs(v) < 1e15 else f"{v:.4g}" for v in values]


def readable(value: float) -> str:
    """A reported figure, without the long tail that a program's arithmetic leaves."""
    return aligned([value])[0]


def difference(a: float, b: float) -> float:
    return float(exact(a) - exact(b))


def full_scale(unit: Unit | None) -> int | None:
    """The value of a perfect score, for the units that have one."""
    return _FULL_SCALE.get(unit) if unit else None


def conversion(source: Unit | None, target: Unit | None) -> Decimal | None:
    """The factor between percent and fraction; None unless both units are known and it is needed."""
    old, new = full_scale(source), full_scale(target)
    return Decimal(new) / old if old and new and old != new else None


def scaled(value: float, factor: Decimal | int) -> float:
    return float(exact(value) * factor)
