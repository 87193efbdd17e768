"""Whether two metrics can be one, and the metric that they make."""

import shlex
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from app.domain.entries import Entry
from app.domain.errors import Conflict
from app.domain.figures import conversion, figure, full_scale, scaled
from app.domain.names import fold
from app.domain.terms import Direction, Unit
from app.schemas.catalog.metrics import Metric, SentUnit
from app.services.registry import Read
from app.storage import results

# The least and the greatest of a metric's values.
Extent = tuple[float, float]


class Measured(NamedTuple):
    metric: Metric
    benchmark: str
    # None where it has no values.
    extent: Extent | None

    @property
    def at_most_one(self) -> bool | None:
        return None if self.extent is None else self.extent[1] <= 1

    @property
    def spellings(self) -> list[str]:
        return [self.metric.name, *self.metric.aliases]


class UnitsDiffer(Conflict):
    """Only their units keep two metrics apart."""

    def __init__(self, reason: str, commands: list[str]) -> None:
        super().__init__(f"{reason} If this is right, it frees them: {' && '.join(commands)}")
        self.reason = reason
        self.commands = commands


def extents_of(entries: Iterable[Entry]) -> dict[str, Extent]:
    extents: dict[str, Extent] = {}
    for entry in entries:
        for name, value in entry.values.items():
            low, high = extents.get(name, (value, value))
            extents[name] = min(low, value), max(high, value)
    return extents


def load_extents(read: Read, slug: str) -> dict[str, Extent]:
    return extents_of(map(results.entry_of, results.documents(read.connection, slug)))


def join(source: Measured, target: Measured, *, check_sizes: bool = True, slugs: Sequence[str] = ()) -> Measured:
    """The target with the source's names, or a `Conflict` that says why they are not one.

    `slugs` are the addresses of the source's benchmark, where that is being merged too.
    """
    old, kept = source.metric, target.metric
    if old.direction.sign * kept.direction.sign < 0:
        raise Conflict(f"'{old.name}' and '{kept.name}' have opposite directions, so they are not one metric.")
    if old.derivation and kept.derivation and old.derivation != kept.derivation:
        raise Conflict(f"'{old.name}' and '{kept.name}' are derived differently, so they are not one metric.")
    _check_units(source, target, check_sizes)
    factor = conversion(old.unit, kept.unit) or 1
    moved = [scaled(value, factor) for value in source.extent or ()]
    for value in moved:
        if not kept.admits(value):
            raise Conflict(
                f"'{old.name}' would be {figure(value)}, outside the bounds of '{kept.name}'. Correct it first."
            )

    known = old if kept.direction is Direction.UNKNOWN else kept
    held = set(map(fold, target.spellings))
    joined = kept.replace(
        aliases=[*kept.aliases, *(name for name in source.spellings if fold(name) not in held)],
        unit=kept.unit or old.unit,
        direction=known.direction,
        direction_assumed=known.direction_assumed,
        derivation=kept.derivation or old.derivation,
    )
    for slug in dict.fromkeys([None, *slugs, *(sent.benchmark for sent in old.sent_units)]):
        names = [name for name in source.spellings if slug or fold(name) not in held]
        differing = [
            SentUnit(name=name, benchmark=slug, unit=unit)
            for name in names
            if (unit := old.unit_sent(slug, name)) and unit is not joined.unit_sent(slug, name)
        ]
        joined = joined.replace(sent_units=[*joined.sent_units, *differing])
    values = [*moved, *(target.extent or ())]
    return Measured(joined, target.benchmark, (min(values), max(values)) if values else None)


def conversion_note(source: Metric, target: Metric) -> list[str]:
    units = f"{source.unit} to {target.unit}".lower()
    return [f"'{source.name}' from {units}"] if conversion(source.unit, target.unit) else []


def _check_units(source: Measured, target: Measured, check_sizes: bool) -> None:
    """The size of the values can refuse a merge. It never converts them."""
    units = source.metric.unit, target.metric.unit
    sizes = source.at_most_one, target.at_most_one
    if all(units) and (units[0] is units[1] or conversion(*units)):
        return
    if not all(units) and set(sizes) == {True, False} and (check_sizes or any(units)):
        small, large = (source, target) if source.at_most_one else (target, source)
        reason = (
            f"Only metrics of one unit can be merged, or percent with fraction. The values of {_called(small, large)} "
            f"are all at most 1, those of {_called(large, small)} are not, and not both have a unit."
        )
    elif not any(units) or (not all(units) and any(map(full_scale, units)) and None not in sizes):
        return
    else:
        described = [
            f"{_called(a, b)} is {a.metric.unit or 'without one'}" for a, b in ((source, target), (target, source))
        ]
        reason = f"Only metrics of one unit can be merged, or percent with fraction: {', '.join(described)}."
    raise UnitsDiffer(reason, _edit_commands(source, target))


def _called(one: Measured, other: Measured) -> str:
    return f"'{one.metric.name}'" + (f" on '{one.benchmark}'" if one.benchmark != other.benchmark else "")


def _edit_commands(source: Measured, target: Measured) -> list[str]:
    flags: dict[str, list[str]] = {}
    for one, other in ((source, target), (target, source)):
        if one.metric.unit is None or (one is source and other.metric.unit):
            unit = other.metric.unit
            if one.extent and (unit is None or full_scale(unit)):
                unit = Unit.FRACTION if one.at_most_one else Unit.PERCENT
            flags.setdefault(one.benchmark, []).extend(["--unit", f"{one.metric.name}={unit}"])
    return [shlex.join(["likewise", "edit", slug, *words]) for slug, words in flags.items()]
