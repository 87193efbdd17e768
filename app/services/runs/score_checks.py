"""Whether a file's per-example scores are the ones behind a figure, and if not, why."""

from collections import Counter
from math import isnan

from app.domain.figures import conversion, figure, scaled
from app.domain.runs.example_scores import ExampleScores, adds_up
from app.domain.runs.scores import mean
from app.domain.terms import Unit
from app.schemas.fields import LARGEST
from app.schemas.limits import in_force
from app.schemas.runs.run import MOST_REPEATS


class ScoresDoNotFit(Exception):
    """Its text says why, as the end of a sentence."""


def scores_adding_up(
    given: ExampleScores, value: float, unit: Unit | None, examples: int | None = None
) -> ExampleScores:
    """The scores in the unit of the figure that they add up to. `examples` is how many the figure is said to cover."""
    _check_form(given)
    means = given.means()
    if not means:
        raise ScoresDoNotFit("no example has a score")
    # Some tools count every repeat as an example.
    if examples and len(means) < examples and sum(not isnan(score) for score in given.scores) != examples:
        raise ScoresDoNotFit(f"they cover {len(means):,} of its {examples:,} examples")
    found = mean(means)
    if adds_up(found, value):
        return given
    # Harnesses score an example from 0 to 1 even where they report a percentage.
    factor = conversion(Unit.FRACTION, unit)
    if factor and adds_up(scaled(found, factor), value):
        return given.divided(float(1 / factor))
    raise ScoresDoNotFit(f"their mean is {found:.6g}, and the reported figure is {figure(value)}")


def _check_form(given: ExampleScores) -> None:
    limits = in_force.get()
    if not all(given.ids) or not "".join([*given.ids, *given.question_hashes]).isprintable():
        raise ScoresDoNotFit("an example's id is empty, or is not plain text")
    if max(map(len, [*given.ids, *given.question_hashes]), default=0) > limits.max_name_length:
        raise ScoresDoNotFit(f"an example's id is longer than {limits.describe('max_name_length')}")
    if given.repeats and not 1 <= min(given.repeats) <= max(given.repeats) <= MOST_REPEATS:
        raise ScoresDoNotFit(f"their repeats are not numbered from 1 to at most {MOST_REPEATS:,}")
    slots = list(zip(given.ids, given.repeats, strict=True)) if given.repeats else given.ids
    if len(set(slots)) < len(slots):
        ((twice, _),) = Counter(slots).most_common(1)
        raise ScoresDoNotFit(f"the example '{twice if isinstance(twice, str) else twice[0]}' is scored twice")
    if any(abs(score) > LARGEST for score in given.scores):
        raise ScoresDoNotFit(f"a score is past {LARGEST}")
