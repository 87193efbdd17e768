"""A score against a checkpoint, a size or any other number."""

from app.domain.terms import Comparability
from app.domain.uncertainty import SpreadKind
from app.schemas.base import Output, Page
from app.schemas.boards.board import AboutMetric, BoardQuery
from app.schemas.fields import Name
from app.schemas.results.result import Config


class CurveQuery(BoardQuery):
    x: Name
    """A setting or another metric. A number is read from text such as `step3000` or `1.4B`."""


class CurvePoint(Output):
    x: float
    label: str
    """The x as it was reported."""
    value: float
    result_id: str
    source: str | None
    low: float | None
    high: float | None
    """`low` to `high` is the 95% interval, of the series' `uncertainty_kind`."""


class CurveSeries(Output):
    """One method inside one group."""

    method: str
    method_slug: str
    settings: Config
    """The settings that tell it from the method's other series in the group."""
    group_id: str
    conditions: Config
    comparability: Comparability
    source: str | None
    """Set where source is what split the group off."""
    uncertainty_kind: SpreadKind | None
    points: list[CurvePoint]
    """By x. Results with the same x are all listed, and never averaged."""


class Curve(AboutMetric):
    x: str
    logarithmic: bool
    """Whether the range of x calls for a logarithmic axis."""
    series: list[CurveSeries]
    without_x: int
    """How many results pass the filters but have no number for x."""
    page: Page
    """Pages run over series."""
