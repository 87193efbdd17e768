"""What a harness reports for each example of a run."""

import json
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import Annotated, Self

from pydantic import AfterValidator, Field, StrictBool, model_validator
from typing_extensions import TypeAliasType

from app.domain.runs.rubrics import rubric_score, tag_scores
from app.schemas.base import Input, Output, Paged, Paging, example
from app.schemas.fields import Count, Name, NonNegative, Number, Reason, at_most

# No rubric means a score below this, and sums of squares stay finite above it.
_LOWEST = -1e12


def _distinct(names: Iterable[str], what: str) -> None:
    for name, count in Counter(names).most_common(1):
        if count > 1:
            raise ValueError(f"the {what} '{name}' is given twice")


def _tags(tags: list[str]) -> list[str]:
    if len(set(tags)) < len(tags):
        _distinct(tags, "tag")
    return sorted(tags)


Sha256 = Annotated[str, Field(pattern="^[0-9a-fA-F]{64}$"), AfterValidator(str.lower)]
Size = Annotated[int, Field(strict=True, ge=0, le=2**53)]
Tags = Annotated[list[Name], at_most("max_result_settings", "tags"), AfterValidator(_tags)]
TagScores = TypeAliasType("TagScores", dict[str, float])


class CriterionIn(Input):
    id: Name | None = None
    """By default its place in the list, counted from 1. Disputes and comparisons name a criterion by it."""
    points: Number
    """Negative for what a response should not do."""
    met: StrictBool
    tags: Tags = []
    """Each is scored on the criteria that carry it, such as `axis:accuracy`."""


def _identified(criteria: list[CriterionIn]) -> list[CriterionIn]:
    named = [c if c.id else c.model_copy(update={"id": str(place)}) for place, c in enumerate(criteria, start=1)]
    _distinct((str(criterion.id) for criterion in named), "criterion")
    return sorted(named, key=lambda criterion: str(criterion.id))


Criteria = Annotated[list[CriterionIn], at_most("max_batch_items", "criteria"), AfterValidator(_identified)]


class ExampleIn(Input):
    """One response to one example, with exactly one of `criteria`, `score` and `error`."""

    example_id: Name
    repeat: Count = 1
    criteria: Criteria | None = None
    score: Annotated[float, Field(strict=True, ge=0, le=1)] | None = None
    error: Reason | None = None
    """Why there is no grade. The example can be sent again."""
    response_chars: Size | None = None
    """In Unicode code points. A length adjustment needs it."""
    response_sha256: Sha256 | None = None
    cost: NonNegative | None = None
    """In the unit of the run's budget."""
    tags: Tags = []
    """Each takes the example's whole score, such as `theme:triage`."""

    @model_validator(mode="after")
    def _can_be_scored(self) -> Self:
        if [self.criteria, self.score, self.error].count(None) != 2:
            raise ValueError("give exactly one of criteria, score and error")
        if self.error is None and self.value is None:
            raise ValueError("no criterion has positive points, so the example has no score")
        if min([self.value or 0, *self.by_tag.values()]) < _LOWEST:
            raise ValueError("the negative points are out of all proportion to the positive ones")
        return self

    @cached_property
    def value(self) -> float | None:
        """Its score, or None for an error."""
        return self.score if self.criteria is None else rubric_score(self.criteria)

    @cached_property
    def by_tag(self) -> dict[str, float]:
        return {} if self.value is None else tag_scores(self.value, self.tags, self.criteria or ())

    @cached_property
    def line(self) -> str:
        """Its line in the run's export. Digests depend on this form, so it must never change."""
        fields = self.model_dump(exclude_none=True)
        return json.dumps(fields, sort_keys=True, separators=(",", ":"), ensure_ascii=False) + "\n"


class ExamplesIn(Input):
    model_config = example(
        {
            "examples": [
                {
                    "example_id": "p1",
                    "repeat": 1,
                    "response_chars": 2600,
                    "cost": 0.02,
                    "tags": ["theme:triage"],
                    "criteria": [{"id": "c1", "points": 7, "met": True, "tags": ["axis:accuracy"]}],
                }
            ]
        }
    )

    examples: Annotated[list[ExampleIn], at_most("max_batch_items", "examples")]


class Criterion(Output):
    id: str
    points: float
    met: bool
    tags: list[str] = []


class Example(Output):
    example_id: str
    repeat: int
    score: float | None = None
    """Not clipped. A percentage is on the 0 to 1 scale. Null for an error."""
    tag_scores: TagScores = {}
    error: str | None = None
    criteria: list[Criterion] = []
    tags: list[str] = []
    response_chars: int | None = None
    response_sha256: str | None = None
    cost: float | None = None
    question_hash: str | None = None
    """Of an imported example, where its file held the question or a hash of it."""
    other_scores: TagScores = {}
    """An imported example's scores under the run's `other_metrics`."""


class ExampleQuery(Paging):
    example_id: Name | None = None
    errored: bool | None = None


class ExampleList(Paged[Example]):
    pass
