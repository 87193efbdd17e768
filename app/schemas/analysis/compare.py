"""Two results, side by side."""

from enum import StrEnum

from app.domain.names import Scalar
from app.domain.terms import Role
from app.schemas.base import Input, Notice, Output
from app.schemas.catalog.metrics import Metric
from app.schemas.fields import Id, Name
from app.schemas.results.result import Result
from app.schemas.runs.run import RunComparison


class CompareQuery(Input):
    a: Id
    """A result's id."""
    b: Id
    """Another result's id."""
    metric: Name | None = None
    """By default the primary metric or, where they do not both have it, one that they do."""


class Verdict(StrEnum):
    COMPARABLE = "comparable"
    UNVERIFIED = "unverified"
    NOT_COMPARABLE = "not_comparable"


class Difference(Output):
    """A setting that differs. Null means not recorded."""

    key: str
    role: Role
    a: Scalar
    b: Scalar


class Separation(Output):
    """Whether the difference is more than the uncertainty that both results carry."""

    test: str
    separated: bool
    """At the 5% level."""
    p_value: float | None
    low: float | None
    """With `high`, the 95% interval of the difference."""
    high: float | None
    covers: str
    does_not_cover: str


class Comparison(Output):
    verdict: Verdict
    differences: list[Difference]
    delta: float | None
    """a − b. Null when they are not comparable."""
    separation: Separation | None
    """A paired test for two runs over the same examples. Otherwise null unless both carry one kind of uncertainty."""
    runs: RunComparison | None
    """The comparison example by example, where both results came from runs."""
    explanation: str
    metric: Metric | None
    """Null for results of different benchmarks."""
    a: Result
    b: Result
    caveats: list[Notice]
