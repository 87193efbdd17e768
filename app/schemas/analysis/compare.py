"""Two results, side by side."""

from enum import StrEnum

from app.domain.names import Scalar
from app.domain.terms import Role
from app.schemas.base import Input, Notice, Output, Paged, Paging
from app.schemas.catalog.metrics import Metric
from app.schemas.fields import Id, Name
from app.schemas.results.result import Result
from app.schemas.runs.comparison import RunComparison


class CompareQuery(Input):
    a: Id
    """A result's id."""
    b: Id
    """Another result's id."""
    metric: Name | None = None
    """By default the primary metric or, where they do not both have it, one that they do."""


class ExampleDifferenceQuery(Paging, CompareQuery):
    pass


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
    examples: int | None = None
    """For a paired test, on how many examples."""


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


class ExampleDifference(Output):
    """An example on which two results score differently. Scores are means over repeats, in the metric's unit."""

    example_id: str
    a: float
    b: float
    delta: float
    """a − b."""


class ExampleDifferences(Paged[ExampleDifference]):
    """The widest differences first, and then by id."""

    metric: Metric
    shared_examples: int
    a: Result
    b: Result
