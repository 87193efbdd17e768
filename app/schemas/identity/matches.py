"""Matches: proposals that several names mean one method, benchmark or metric."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from app.domain.identity.matching import Confidence
from app.schemas.base import Input, Output, Paged, Paging, example
from app.schemas.fields import Id, Reason, at_most
from app.schemas.identity.merges import NameKind


class Match(Output):
    id: str
    """It changes if the names do, so applying it merges only what was listed."""
    kind: NameKind
    names: list[str]
    into: str
    """The name that would stay. It is the last of `names`."""
    confidence: Confidence
    reasons: list[str]
    results: int
    """How many results on the boards have one of these names."""
    slugs: list[str]
    """The address of each of `names`. Empty for metrics."""
    benchmark: str | None = None
    """The slug of the metrics' benchmark."""


class BlockedMatch(Output):
    """Names that would be proposed if their units were known."""

    kind: NameKind
    names: list[str]
    benchmark: str | None = None
    reason: str
    commands: list[str]
    """The `likewise edit` commands that would free it. Check the units in them, which follow the size of the values."""


class MatchQuery(Paging):
    kind: NameKind | None = None
    confidence: Confidence | None = None


class MatchList(Paged[Match]):
    blocked: list[BlockedMatch] = []
    """The first 1,000, on the first page."""


class MatchChoice(Input):
    model_config = example({"confidence": "sure"})

    confidence: Confidence | None = None
    """`sure`, or `likely`, which includes the sure. A `possible` match is applied only by its id."""
    ids: Annotated[list[Id], at_most("max_batch_items", "matches")] = Field(default=[])
    reason: Reason | None = None

    @model_validator(mode="after")
    def _one_way_of_choosing(self) -> Self:
        if (self.confidence is None) == (not self.ids):
            raise ValueError("give either a confidence or ids")
        if self.confidence is Confidence.POSSIBLE:
            raise ValueError("a possible match is applied only by its id")
        return self
