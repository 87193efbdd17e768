"""Agreement studies: how far a grader agrees with people, on one benchmark and within a stated scope."""

from typing import Annotated, Self

from pydantic import Field, StrictBool, model_validator

from app.domain.terms import Outcome
from app.schemas.base import Input, Output, Paged, Paging, example
from app.schemas.fields import Count, Name, Number, Slug, Url


class Labels(Input):
    """Whether one criterion was met, as the grader and as each person judged it."""

    grader: StrictBool
    people: Annotated[list[StrictBool], Field(min_length=1)]


class StudyIn(Input):
    """Either a `statistic` with its `value`, or the `labels` from which macro-F1 is computed."""

    model_config = example(
        {
            "benchmark": "healthbench",
            "grader": "My grader",
            "scope": "the triage examples only",
            "labels": [{"grader": True, "people": [True, False]}, {"grader": False, "people": [False]}],
        }
    )

    benchmark: Slug
    grader: Name
    scope: Name
    """What the study covers, worded to follow "on": `consensus criteria only`."""
    statistic: Name | None = None
    value: Number | None = None
    sample_size: Count | None = None
    """How many of people's labels the grader was compared with."""
    labels: Annotated[list[Labels], Field(min_length=1)] | None = None
    human_baseline: Number | None = None
    """The same statistic between people."""
    source: Name | None = None
    """Who measured it, or where it is published."""
    source_url: Url | None = None

    @model_validator(mode="after")
    def _stated_or_computed(self) -> Self:
        if self.labels and (self.statistic, self.value, self.sample_size) != (None, None, None):
            raise ValueError("labels give the statistic, value and sample_size, so leave those out")
        if not self.labels and (self.statistic is None or self.value is None):
            raise ValueError("give a statistic and its value, or labels")
        return self


class Study(Output):
    id: str
    benchmark: str
    grader: str
    statistic: str
    value: float
    scope: str
    summary: str
    """The finding and its scope in one sentence, so that neither is quoted without the other."""
    sample_size: int | None
    human_baseline: float | None
    source: str | None
    source_url: str | None
    computed: bool
    """True when the value was worked out here, from labels."""
    retracted: bool = False
    submitted_by: str
    created_at: str


class StudyReceipt(Study):
    outcome: Outcome


class StudyQuery(Paging):
    benchmark: Name | None = None
    retracted: bool = False


class StudyList(Paged[Study]):
    pass
