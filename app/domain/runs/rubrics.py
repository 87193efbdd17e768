"""One response scored against its rubric, as HealthBench's reference code scores it."""

from collections.abc import Iterable, Sequence
from math import fsum
from typing import Protocol


class Graded(Protocol):
    """A criterion and the grader's verdict on it. Negative points mark what a response should not do."""

    @property
    def points(self) -> float: ...
    @property
    def met(self) -> bool: ...
    @property
    def tags(self) -> Sequence[str]: ...


def rubric_score(criteria: Sequence[Graded]) -> float | None:
    """Points met over positive points, not clipped. None where there are no positive points to earn."""
    possible = fsum(criterion.points for criterion in criteria if criterion.points > 0)
    return fsum(criterion.points for criterion in criteria if criterion.met) / possible if possible else None


def tag_scores(score: float, example_tags: Iterable[str], criteria: Iterable[Graded]) -> dict[str, float]:
    """An example's tag takes its whole score. A criterion's tag scores the criteria that carry it, and prevails."""
    tagged: dict[str, list[Graded]] = {}
    for criterion in criteria:
        for tag in criterion.tags:
            tagged.setdefault(tag, []).append(criterion)
    parts = {tag: part for tag, members in tagged.items() if (part := rubric_score(members)) is not None}
    return dict.fromkeys(example_tags, score) | parts
