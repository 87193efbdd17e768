"""Whether the uncertainty that two scores carry can tell them apart. Kinds of uncertainty are never mixed."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

from app.domain.analysis.student import critical_95, two_sided_p
from app.domain.figures import scaled
from app.domain.uncertainty import Interval, Spread, SpreadKind, shared_intervals

if TYPE_CHECKING:
    from app.domain.analysis.paired import Pairing

# Every test is two-sided, at this level.
LEVEL = 0.05
SIGN_TEST, PAIRED_T = "sign_test", "paired_t"
TEST_NAMES = {
    SIGN_TEST: "exact sign test",
    PAIRED_T: "paired t test",
    "unpaired_z": "unpaired z test",
    "welch_t": "Welch’s t test",
    "interval_overlap": "overlap of the 95% intervals",
}

Score = tuple[float, Spread | None]


@dataclass(frozen=True, slots=True)
class Separated:
    test: str
    separated: bool
    covers: str
    does_not_cover: str
    p_value: float | None = None
    # The 95% interval of the difference.
    low: float | None = None
    high: float | None = None
    # For a paired test, how many examples the two share.
    examples: int | None = None


def separate(a: Score, b: Score) -> Separated | None:
    """The test for the first kind of uncertainty that both scores carry; None where they share none."""
    shared = shared_intervals([a, b])
    (value_a, spread_a), (value_b, spread_b) = a, b
    if shared is None or spread_a is None or spread_b is None:
        return None
    kind, intervals = shared
    if kind is SpreadKind.INTERVAL:
        return _by_overlap(*intervals)
    if kind is SpreadKind.STDERR:
        return _by_error(
            "unpaired_z",
            value_a - value_b,
            math.hypot(spread_a.stderr or 0, spread_b.stderr or 0),
            freedom=None,
            covers="Which examples happened to be drawn, taking the two scores as independent.",
            does_not_cover="Variation between runs, and the grader's errors. "
            "On shared examples a paired test is usually sharper.",
        )
    return _by_runs(value_a - value_b, spread_a, spread_b)


def by_examples(pairing: "Pairing", scale: int, *, exact: bool = True) -> Separated | None:
    """The sign test where `exact` allows it and every score is 0 or 1, and otherwise the paired t.

    `scale` takes a score to the metric's unit.
    """
    if (t := pairing.t_test()) is None:
        return None
    exact_p = pairing.exact_p() if exact else None
    p_value, has_interval = t.p if exact_p is None else exact_p, exact_p is None and t.stderr > 0
    return Separated(
        PAIRED_T if exact_p is None else SIGN_TEST,
        separated=p_value < LEVEL,
        covers=f"Which examples happened to be drawn, comparing the two on each of {pairing.examples:,}.",
        does_not_cover="The grader's errors, and examples of another kind.",
        p_value=p_value,
        low=scaled(t.low, scale) if has_interval else None,
        high=scaled(t.high, scale) if has_interval else None,
        examples=pairing.examples,
    )


def _by_error(
    test: str, delta: float, error: float, *, freedom: float | None, covers: str, does_not_cover: str
) -> Separated:
    """A two-sided test at the 5% level of a difference whose standard error is above zero."""
    p_value, reach = two_sided_p(delta / error, freedom), critical_95(freedom) * error
    return Separated(test, p_value < LEVEL, covers, does_not_cover, p_value, delta - reach, delta + reach)


def _by_runs(delta: float, *spreads: Spread) -> Separated | None:
    runs = [spread.runs or 0 for spread in spreads]
    errors = [(spread.run_sd or 0) / math.sqrt(count) for spread, count in zip(spreads, runs, strict=True)]
    if not (error := math.hypot(*errors)):
        return None
    # Welch and Satterthwaite's degrees of freedom, which need not be whole.
    freedom = 1 / sum((part / error) ** 4 / (count - 1) for part, count in zip(errors, runs, strict=True))
    return _by_error(
        "welch_t",
        delta,
        error,
        freedom=freedom,
        covers="Variation between repeated runs on the same examples.",
        does_not_cover="Which examples were drawn, and the grader's errors. It says nothing of other examples.",
    )


def _by_overlap(a: Interval, b: Interval) -> Separated:
    return Separated(
        "interval_overlap",
        separated=a[0] > b[1] or b[0] > a[1],
        covers="Whatever the two reported 95% intervals cover; their sources do not say here how they were made.",
        does_not_cover="Intervals that overlap can still hide a real difference, and no p-value follows from them.",
    )
