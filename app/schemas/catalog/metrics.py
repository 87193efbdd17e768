"""Metrics. Each belongs to one benchmark."""

from typing import Any, Literal, Self

from pydantic import Field, model_validator

from app.domain.figures import full_scale
from app.domain.names import fold
from app.domain.runs.lengths import LengthAdjustment
from app.domain.terms import Direction, Unit
from app.schemas.base import Input, Output, Paged, Paging, example
from app.schemas.catalog.merge_ids import absent_merge_id
from app.schemas.fields import Name, NonNegative, Number, Reason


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


class SentUnit(Output):
    """Values that are sent under a merged name are in the unit that it had, and are converted."""

    name: str
    benchmark: str | None
    """The merged benchmark that they are sent to, or null for any."""
    unit: Unit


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
    sent_units: list[SentUnit] = Field(default=[], exclude_if=lambda units: not units)
    """Present after a merge of percent with fraction."""
    merge_id: str | None = absent_merge_id()

    def unit_sent(self, benchmark: str | None, name: str) -> Unit | None:
        """The unit of a value that is sent to this slug under this name, and states no unit itself."""
        if not self.sent_units:
            return self.unit
        units = {sent.benchmark: sent.unit for sent in self.sent_units if fold(sent.name) == fold(name)}
        return units.get(benchmark) or units.get(None) or self.unit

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
        # A declared alias has the metric's unit, so one that has another is left out.
        aliases = [alias for alias in self.aliases if self.unit_sent(None, alias) is self.unit]
        unstated = {"direction_assumed", "sent_units", *["direction"] * self.direction_assumed}
        stated = self.model_dump(mode="json", exclude=unstated | {"aliases"}, exclude_none=True)
        return stated | ({"aliases": aliases} if aliases else {})


class ListedMetric(Metric):
    benchmark: str


class MetricQuery(Paging):
    benchmark: Name | None = None
    name: Name | None = None
    unit: Unit | None = None
    direction: Direction | None = None


class MetricList(Paged[ListedMetric]):
    pass
