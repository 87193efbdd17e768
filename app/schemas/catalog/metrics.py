"""Metrics. Each belongs to one benchmark."""

from typing import Any, Literal, Self

from pydantic import Field, model_validator

from app.domain.figures import full_scale
from app.domain.lengths import LengthAdjustment
from app.domain.terms import Direction, Unit
from app.schemas.base import Input, Output, Paged, Paging, example
from app.schemas.fields import Name, NonNegative, Number, Reason, Slug


class Derivation(Input):
    """Declares a metric as the length adjustment of two others."""

    kind: Literal["length_adjusted"]
    score: Name
    """The metric that holds the raw score."""
    length: Name
    """The metric that holds the mean length of the answers, in characters."""
    center: NonNegative
    penalty_per_500: Number
    """In the score's unit."""


class MetricIn(Input):
    model_config = example({"name": "Time/step (s)", "unit": "TIME", "direction": "lower"})

    name: Name
    unit: Unit | None = None
    direction: Direction | None = None
    """Left out, it is taken from the table of well-known names, or is `unknown`."""
    min: Number | None = None
    max: Number | None = None
    derivation: Derivation | None = None
    aliases: list[Name] = Field(default=[], max_length=100)
    """Further names under which results may report this metric."""

    @model_validator(mode="after")
    def _bounds_in_order(self) -> Self:
        if self.min is not None and self.max is not None and self.min > self.max:
            raise ValueError("min is above max")
        return self


class MetricPatch(Input):
    """Only the fields that are sent change; null clears one. A new unit relabels values and does not convert them."""

    model_config = example({"direction": "lower", "reason": "It is an error rate."})

    name: Name | None = None
    """The old name stays as an alias."""
    unit: Unit | None = None
    direction: Direction | None = None
    min: Number | None = None
    max: Number | None = None
    derivation: Derivation | None = None
    aliases: list[Name] | None = Field(default=None, max_length=100)
    """Further names under which results may report this metric. They are added to those it has."""
    reason: Reason | None = None


class MetricMerge(Input):
    model_config = example({"metric": "acc", "into": "accuracy"})

    metric: Name
    """The metric that becomes an alias."""
    into: Name
    reason: Reason | None = None


class Metric(Output):
    name: str
    unit: Unit | None = None
    direction: Direction = Direction.UNKNOWN
    direction_assumed: bool = False
    """True when the direction comes from the table of well-known names."""
    min: float | None = None
    max: float | None = None
    derivation: Derivation | None = None
    aliases: list[str] = []

    @property
    def adjustment(self) -> LengthAdjustment | None:
        if (declared := self.derivation) is None:
            return None
        return LengthAdjustment(
            declared.score, declared.length, declared.center, declared.penalty_per_500, full_scale(self.unit)
        )

    def admits(self, value: float) -> bool:
        return (self.min is None or value >= self.min) and (self.max is None or value <= self.max)

    def declaration(self) -> dict[str, Any]:
        """The `MetricIn` body that would make this metric again."""
        unstated = {"direction_assumed", *["direction"] * self.direction_assumed, *["aliases"] * (not self.aliases)}
        return self.model_dump(mode="json", exclude=unstated, exclude_none=True)


class ListedMetric(Metric):
    benchmark: str


class MetricQuery(Paging):
    benchmark: Slug | None = None
    name: Name | None = None
    unit: Unit | None = None
    direction: Direction | None = None


class MetricList(Paged[ListedMetric]):
    pass
