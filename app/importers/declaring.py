"""The metrics that a file's results declare on their benchmark: units, directions, and the one that it opens on."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from shlex import quote
from typing import Any, NamedTuple

from app.domain.boards.scales import can_be_share
from app.domain.directions import (
    contradicts_name,
    could_go_either_way,
    is_average,
    is_score,
    known_direction,
    may_be_count,
    names_harm,
)
from app.domain.names import fold
from app.domain.terms import Direction, Unit
from app.schemas.base import Notice
from app.schemas.imports.options import ImportOptions


class StatedMetric(NamedTuple):
    """A metric, with the unit and direction that the file gives it."""

    name: str
    unit: Unit | None
    direction: Direction | None


def metric_fields(stated: Sequence[StatedMetric], title: str, options: ImportOptions) -> dict[str, Any]:
    """A benchmark's `metrics` and `primary_metric`.

    An option that names the metric counts first, then the file, then an option that names no metric.
    """
    units, directions = _by_metric(options.unit), _by_metric(options.direction)
    # An option that names no metric is meant for the scores, not for the sizes, counts and costs beside them.
    ranked = [m.name for m in stated if (m.direction or known_direction(m.name)) is not Direction.NEUTRAL]
    scores = [name for name in ranked if is_score(name)] or ranked
    takes_unit = set(filter(can_be_share, scores) if units.get("") in (Unit.PERCENT, Unit.FRACTION) else scores)
    # Nor is "higher" meant for an error rate or a harm among other scores.
    open_ended = [name for name in scores if could_go_either_way(name)]
    if directions.get("") == Direction.HIGHER and len(scores) > 1:
        open_ended = [name for name in open_ended if not names_harm(name)]
    takes_direction = set(scores if options.benchmark and len(scores) == 1 else open_ended)
    doubted = _doubted_scores(scores, title)
    metrics = [
        {
            "name": name,
            "unit": units.get(fold(name)) or unit or (units.get("") if name in takes_unit else None),
            "direction": directions.get(fold(name))
            or direction
            or (directions.get("") if name in takes_direction else None)
            or (Direction.UNKNOWN if name in doubted else None),
        }
        for name, unit, direction in stated
    ]
    return {"metrics": metrics, "primary_metric": _primary(metrics, set(scores))}


def disputes(stated: Iterable[StatedMetric], slug: str, options: ImportOptions) -> Iterator[Notice]:
    """A warning for each direction in the file that is the opposite of what its metric is known for."""
    chosen = _by_metric(options.direction)
    for name, _, direction in stated:
        if direction and fold(name) not in chosen and contradicts_name(name, direction):
            usual = known_direction(name)
            yield Notice(
                code="direction_disputed",
                message=f"The file says that {direction} is better for '{name}', but that name usually means {usual} "
                f"is better. If the file is wrong, run: likewise edit {slug} --direction {quote(f'{name}={usual}')}",
            )


def _by_metric(choices: Iterable[str]) -> Mapping[str, str]:
    """`Metric=WORD` options by folded metric. The one that names no metric is under the empty name."""
    return {fold(name): word for name, _, word in (choice.rpartition("=") for choice in choices)}


def _doubted_scores(scores: Sequence[str], title: str) -> set[str]:
    """A "Score" or "Average" is not taken to be better higher on a benchmark of harms, or among error rates."""
    assumed = {name for name in scores if could_go_either_way(name) and known_direction(name).sign}
    others = [name for name in scores if name not in assumed and (known_direction(name).sign or names_harm(name))]
    bad = bool(others) and all(known_direction(name) is not Direction.HIGHER for name in others)
    return {name for name in assumed if names_harm(title) or (bad and is_average(name))}


def _primary(metrics: Sequence[dict[str, Any]], scores: set[str]) -> str | None:
    """The score to open on, where the first metric that has a direction is a cost or may be a count."""
    directed = {m["name"]: bool(Direction(m["direction"] or known_direction(m["name"])).sign) for m in metrics}
    if not scores:
        return None
    best = min((name for name in directed if name in scores), key=lambda name: score_order(name, directed[name]))
    default = next((name for name, has in directed.items() if has), None) or next(n for n in directed if n in scores)
    return None if best == default else str(best)


def score_order(name: str, directed: bool) -> tuple[bool, bool]:
    """Sorts first the score that a board should open on."""
    return not directed, may_be_count(name)
