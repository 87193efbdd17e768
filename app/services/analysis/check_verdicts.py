"""The verdict on one cell of a checked table, and its explanation."""

from collections.abc import Sequence
from dataclasses import dataclass

from app.domain.analysis.precision import looks_rescaled
from app.domain.names import spell
from app.domain.phrases import first_few
from app.domain.vocabulary import canonical_key
from app.schemas.analysis.checks import CellVerdict, KnownFigure
from app.schemas.catalog.metrics import Metric

_NAMED = 3


@dataclass(frozen=True, slots=True)
class Candidate:
    """A recorded figure of the cell's method, benchmark and metric."""

    figure: KnownFigure
    metric: Metric
    same_figure: bool
    same_group: bool
    shown: str

    @property
    def contradicts(self) -> bool:
        """Whether it records another value for a setting that the table states."""
        return any(found.yours is not None and found.theirs is not None for found in self.figure.differences)


def judge(value: float, candidates: Sequence[Candidate]) -> tuple[CellVerdict, str, list[Candidate]]:
    """The verdict, its explanation (empty for `unknown`), and the candidates with those behind the verdict first."""
    nearest = sorted(candidates, key=lambda one: len(one.figure.differences))
    equal = [one for one in nearest if one.same_figure]
    # Another checkpoint or reasoning effort shares the group, but is not what the cell is a figure of.
    alike = [one for one in nearest if one.same_group and not one.contradicts]
    if behind := [one for one in equal if not one.contradicts]:
        verdict, explanation = CellVerdict.AGREES, f"It agrees with {_listed(behind)}."
    elif behind := alike:
        verdict = CellVerdict.DIFFERS
        explanation = f"Under these settings the record has {_listed(behind)}.{_elsewhere(equal)}{_scale(value, alike)}"
    elif behind := equal or nearest:
        verdict = CellVerdict.OTHER_SETTINGS
        explanation = _elsewhere(equal).strip() or f"It is known only under other settings: {_listed(nearest)}."
    else:
        return CellVerdict.UNKNOWN, "", []
    first = {id(one) for one in behind}
    return verdict, explanation, sorted(nearest, key=lambda one: id(one) not in first)


def _listed(candidates: Sequence[Candidate]) -> str:
    return first_few(map(_described, candidates), _NAMED)


def _described(candidate: Candidate) -> str:
    known, settings = candidate.figure, _settings(candidate)
    return f"{candidate.shown} from {known.source or 'an unknown source'}{settings and f' ({settings})'}"


def _settings(candidate: Candidate) -> str:
    """The settings in which a recorded figure differs from the cell, with those that contradict it first."""
    found = sorted(candidate.figure.differences, key=lambda one: one.yours is None or one.theirs is None)
    words = [
        f"{spell(one.theirs)}-shot" if canonical_key(one.key) == "shots" and one.theirs is not None
        else f"{one.key}: {spell(one.theirs) or 'not recorded'}"
        for one in found[:_NAMED]
    ]  # fmt: skip
    return ", ".join(words) + (f" and {len(found) - _NAMED} more" if len(found) > _NAMED else "")


def _elsewhere(equal: Sequence[Candidate]) -> str:
    if not equal:
        return ""
    known, settings = equal[0].figure, _settings(equal[0])
    which = (
        f"the {settings} figure" if settings.endswith("-shot") and "," not in settings else f"the figure for {settings}"
    )
    return f" {equal[0].shown} is {which}, from {known.source or 'an unknown source'}."


def _scale(value: float, alike: Sequence[Candidate]) -> str:
    if looks_rescaled(value, alike[0].figure.value):
        return " One may be a fraction and the other a percentage: they convert once both units are known (--unit)."
    return ""
