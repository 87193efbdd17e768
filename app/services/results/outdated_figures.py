"""What a corrected value leaves behind: uncertainty and adjusted scores that were made for the old one."""

from collections.abc import Collection

from app.domain.figures import figure, scaled
from app.schemas.base import Notice
from app.schemas.catalog.benchmarks import Benchmark
from app.schemas.results.result import Result, Uncertainty

_INTERVAL = {"low", "high", "level"}
_SIZES = {"stderr", "run_sd", "plus_minus"}


def drop_outdated(
    benchmark: Benchmark, before: Result, after: Result, stated_values: Collection[str]
) -> tuple[Result, list[Notice]]:
    """`after` without the figures that no longer fit its changed values, and a warning for each.

    What the change itself gives is kept: a value in `stated_values`, and any part of an uncertainty that differs.
    """
    old, values, uncertainty = before.reported_values, after.reported_values, dict(after.uncertainty)
    changed = [name for name, value in values.items() if old.get(name, value) != value]
    warnings = []
    for name in changed:
        if parts := _outdated_parts(old[name], values[name], before.uncertainty.get(name), uncertainty.get(name)):
            dropped = ", ".join(
                f"{part} {figure(n)}" for part, n in uncertainty[name].model_dump(include=parts).items()
            )
            uncertainty[name] = uncertainty[name].model_copy(update=dict.fromkeys(parts))
            message = f"The uncertainty of '{name}' ({dropped}) does not fit {figure(values[name])}, and was dropped."
            warnings.append(Notice(code="uncertainty_dropped", message=message))
    for name, rule in benchmark.adjustments.items():
        if name not in values or name in stated_values or {rule.score, rule.length}.isdisjoint(changed):
            continue
        reported = f"The reported '{name}' of {figure(values[name])}"
        if rule.score not in values or rule.length not in values:
            message = f"{reported} was kept. It cannot be checked against the new figure, so correct it if need be."
            warnings.append(Notice(code="adjusted_value_unchecked", message=message))
        elif not rule.agrees(values[name], values[rule.score], values[rule.length]):
            del values[name]
            uncertainty.pop(name, None)
            message = f"{reported} no longer follows from '{rule.score}' and '{rule.length}'. It is now derived."
            warnings.append(Notice(code="adjusted_value_dropped", message=message))
    kept = {name: spread for name, spread in uncertainty.items() if spread.model_dump()}
    return after.replace(values=values, derived=[], uncertainty=kept), warnings


def _outdated_parts(old: float, new: float, before: Uncertainty | None, after: Uncertainty | None) -> set[str]:
    if before is None or after is None:
        return set()
    carried_over = {part for part, size in after.model_dump().items() if getattr(before, part) == size}
    parts: set[str] = set()
    if {"low", "high"} <= carried_over and not (after.low or 0) <= new <= (after.high or 0):
        parts |= _INTERVAL
    # A fraction restated as a percentage, or the reverse, leaves its errors on the other scale.
    if new == scaled(old, 100) or old == scaled(new, 100):
        parts |= _SIZES & carried_over
    return parts
