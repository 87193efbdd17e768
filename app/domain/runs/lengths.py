"""The length adjustment: a score loses a penalty for each 500 characters over a centre, and gains under it."""

from dataclasses import dataclass
from decimal import Decimal

from app.domain.figures import decimals, exact

_STEP = 500


@dataclass(frozen=True, slots=True)
class LengthAdjustment:
    """How a metric follows from two others. The penalty is in the score's unit."""

    score: str
    length: str
    center: float
    penalty_per_500: float
    full_scale: int | None = None

    def penalty(self, characters: float) -> Decimal:
        return exact(self.penalty_per_500) * (exact(characters) - exact(self.center)) / _STEP

    def apply(self, score: float, characters: float) -> float:
        """The adjustment of a published mean, kept on the scale where the unit has one."""
        adjusted = float(exact(score) - self.penalty(characters))
        return min(max(adjusted, 0.0), float(self.full_scale)) if self.full_scale else adjusted

    def agrees(self, reported: float, score: float, characters: float) -> bool:
        """Whether rounding, of the three figures and of the penalty, can explain a reported value."""
        scores = 2 * _half_step(max(decimals(reported), decimals(score)))
        length = _half_step(decimals(characters)) * abs(self.penalty_per_500) / _STEP
        penalty = _half_step(max(decimals(self.penalty_per_500), 2)) * abs(characters - self.center) / _STEP
        return abs(reported - self.apply(score, characters)) <= scores + length + penalty + 1e-9


def _half_step(places: int) -> float:
    return 0.5 * 10.0**-places
