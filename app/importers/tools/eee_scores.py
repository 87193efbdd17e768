"""The value of an Every Eval Ever result, with its unit, its direction and its uncertainty."""

import re
from dataclasses import replace
from typing import Any

from app.domain.directions import known_direction
from app.domain.figures import difference
from app.domain.names import fold
from app.domain.terms import Direction, Unit
from app.importers.findings import Measure
from app.importers.tools.eee_record import Entry, MetricConfig, ScoreDetails
from app.importers.tools.values import Values, number_of

_MISSING = -1
_UNITS = {
    Unit.FRACTION: ("proportion", "fraction"),
    Unit.PERCENT: ("percent", "percentage", "%"),
    Unit.SCALAR: ("scalar", "points"),
    Unit.TIME: ("time", "s", "ms", "µs", "ns", "min", "h"),
    Unit.COUNT: ("count", "tokens"),
    Unit.CURRENCY: ("currency", "usd"),
}
_SPELLINGS = {
    **dict.fromkeys(("second", "seconds", "sec", "secs"), "s"),
    **dict.fromkeys(("millisecond", "milliseconds", "msec"), "ms"),
    **dict.fromkeys(("microsecond", "microseconds", "us", "μs"), "µs"),
    **dict.fromkeys(("nanosecond", "nanoseconds"), "ns"),
    **dict.fromkeys(("minute", "minutes", "mins"), "min"),
    **dict.fromkeys(("hour", "hours", "hr", "hrs"), "h"),
    **dict.fromkeys(("$", "dollars", "us dollars"), "usd"),
}
# A value in one of these is on the scale that its metric's name alone stands for.
_PLAIN_UNITS = {
    *_UNITS[Unit.FRACTION], *_UNITS[Unit.PERCENT], *_UNITS[Unit.SCALAR], *_UNITS[Unit.COUNT], *_UNITS[Unit.CURRENCY],
    "time", "s", "", "unknown", "none", "score", "ratio", "unitless",
}  # fmt: skip
_OTHER_SPREADS = ("standard_deviation", "stddev", "std")
_SPREADS = ("run_sd", "runs", "plus_minus")
_READ = {"standard_error", "stderr", "num_samples", "confidence_interval", *_SPREADS, *_OTHER_SPREADS}


def _unit(stated: str) -> str:
    return _SPELLINGS.get(fold(stated), fold(stated))


def unit_to_name(stated: str, metric: str) -> str | None:
    """The unit, if the metric's name must gain it: `latency (ms)` is not ranked against a `latency` in seconds."""
    unit = _unit(stated)
    named = {_unit(word) for word in re.findall(r"[^\W_]+", metric)}
    return None if unit in _PLAIN_UNITS or unit in named or f"({unit})" in fold(metric) else unit


def measure_of(entry: Entry, metric: str, examples: int | None, values: Values) -> Measure | None:
    config = entry.metric_config
    measure = values.measure(metric, entry.score_details.score)
    if measure is None:
        return None
    lowest = number_of(config.min_score)
    if measure.value == _MISSING and (config.has_unknown_level or (lowest is not None and lowest > _MISSING)):
        values.skip(metric, "The score is -1, outside its stated bounds, which marks it as missing.")
        return None
    unit = next((unit for unit, words in _UNITS.items() if _unit(config.metric_unit) in words), measure.unit)
    spread = dict(measure.uncertainty) | _uncertainty(entry.score_details, measure.value, values)
    if examples:
        spread.setdefault("examples", examples)
    return replace(measure, unit=unit, direction=_direction(config, metric), uncertainty=spread)


def _direction(config: MetricConfig, metric: str) -> Direction | None:
    """The format demands `lower_is_better` even of a count, where false does not mean that more is better."""
    if config.additional_details.get("direction") in (Direction.NEUTRAL, Direction.UNKNOWN):
        return Direction(config.additional_details["direction"])
    if config.lower_is_better:
        return Direction.LOWER
    if metric.startswith("#") or known_direction(metric) is Direction.NEUTRAL:
        return Direction.NEUTRAL
    return None if config.lower_is_better is None else Direction.HIGHER


def _uncertainty(score: ScoreDetails, value: float, values: Values) -> dict[str, float]:
    """By version, it is in `details`, beside the score, or in `uncertainty`."""
    beside = {"confidence_interval": score.confidence_interval, "standard_error": score.standard_error}
    stated = {
        key: item
        for home in (score.details, beside, score.uncertainty)
        for key, item in home.items()
        if item is not None
    }
    error = stated.get("standard_error", stated.get("stderr"))
    found = {
        "stderr": number_of(error.get("value") if isinstance(error, dict) else error),
        "examples": number_of(stated.get("num_samples")) or None,
        **{kind: number_of(stated.get(kind)) for kind in _SPREADS},
    }
    if "confidence_interval" in stated:
        interval = _interval(stated["confidence_interval"], value)
        if not interval:
            values.skip("confidence_interval", "It is neither bounds around the score nor offsets from it.")
        found |= interval
    for key in _OTHER_SPREADS:
        if key in stated:
            values.skip(key, "It is not stated to be a standard error or a spread over runs.")
    for key, raw in score.details.items():
        if key not in _READ and number_of(raw) not in (None, value):
            values.skip(key, "Of a score's details, only its uncertainty is stored.")
    return {kind: size for kind, size in found.items() if size is not None}


def _interval(stated: Any, value: float) -> dict[str, float | None]:
    if not isinstance(stated, dict):
        # A bare number is the interval's half width.
        half = number_of(stated)
        return {} if half is None or half < 0 else {"low": difference(value, half), "high": difference(value, -half)}
    low, high = number_of(stated.get("lower")), number_of(stated.get("upper"))
    if low is None or high is None:
        return {}
    # Bounds around a score near zero can also straddle zero, but they are centred on the score.
    around_zero = low <= 0 <= high and (not low <= value <= high or abs(low + high) < abs(low + high - 2 * value) / 2)
    if around_zero and (low < 0 or value > high):
        low, high = difference(value, -low), difference(value, -high)
    return (
        {"low": low, "high": high, "level": number_of(stated.get("confidence_level"))} if low <= value <= high else {}
    )
