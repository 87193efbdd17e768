"""Disputes: criteria on whose grade people disagree. They change no score."""

from enum import StrEnum
from typing import Self

from pydantic import model_validator

from app.domain.terms import Outcome
from app.schemas.base import Input, Output, Paged, Paging, example
from app.schemas.fields import Count, Id, Name, Slug, Text


class DisputeReason(StrEnum):
    AMBIGUOUS_WORDING = "ambiguous_wording"
    INCOMPLETE_CONTEXT = "incomplete_context"
    PROFESSIONAL_INTERPRETATION = "professional_interpretation"
    GRADER_ERROR = "grader_error"


class Behaviour(StrEnum):
    FACTUAL_SUPPORT = "factual_support"
    COMPLETENESS = "completeness"
    TONE = "tone"
    OTHER = "other"


class DisputeIn(Input):
    """Name a `run_id` to dispute a grade in that run, or a `benchmark` to dispute the criterion itself."""

    model_config = example(
        {
            "benchmark": "healthbench",
            "example_id": "p1",
            "criterion_id": "c1",
            "reason": "ambiguous_wording",
            "behaviour": "completeness",
            "comment": "It does not say how soon 'promptly' is.",
        }
    )

    run_id: Id | None = None
    benchmark: Slug | None = None
    example_id: Name
    repeat: Count | None = None
    criterion_id: Name
    reason: DisputeReason
    behaviour: Behaviour
    """What the criterion judges."""
    comment: Text | None = None

    @model_validator(mode="after")
    def _one_subject(self) -> Self:
        if (self.run_id is None) == (self.benchmark is None):
            raise ValueError("give either run_id or benchmark")
        if self.repeat and not self.run_id:
            raise ValueError("a repeat needs a run_id")
        return self


class Dispute(Output):
    id: str
    benchmark: str
    run_id: str | None
    example_id: str
    repeat: int | None
    criterion_id: str
    reason: DisputeReason
    behaviour: Behaviour
    comment: str | None
    retracted: bool = False
    submitted_by: str
    created_at: str


class DisputeReceipt(Dispute):
    outcome: Outcome


class ReasonCounts(Output):
    ambiguous_wording: int = 0
    incomplete_context: int = 0
    professional_interpretation: int = 0
    grader_error: int = 0


class BehaviourCounts(Output):
    factual_support: int = 0
    completeness: int = 0
    tone: int = 0
    other: int = 0


class DisputeCounts(Output):
    total: int
    by_reason: ReasonCounts
    by_behaviour: BehaviourCounts


class DisputeQuery(Paging):
    benchmark: Name | None = None
    run_id: Id | None = None
    example_id: Name | None = None
    reason: DisputeReason | None = None
    behaviour: Behaviour | None = None
    retracted: bool = False


class DisputeList(Paged[Dispute]):
    counts: DisputeCounts
    """Of all that pass the filters, not only this page."""
