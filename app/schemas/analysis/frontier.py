"""The trade-off between two metrics."""

from enum import StrEnum

from app.schemas.base import Output, Page, Paging
from app.schemas.boards.board import AboutMetric, GroupSummary, Selection
from app.schemas.catalog.metrics import Metric
from app.schemas.fields import Name


class Preference(StrEnum):
    HIGHER = "higher"
    LOWER = "lower"


class FrontierQuery(Paging, Selection):
    against: Name
    """The second metric."""
    prefer: Preference | None = None
    """Which way is better for `against`. Needed where it has no direction, as a size has none."""


class TradeOff(Output):
    id: str
    method: str
    method_slug: str
    value: float
    against: float


class FrontierGroup(GroupSummary):
    front: list[TradeOff]
    """The results that no other in the group matches on both metrics and beats on one, best `value` first."""
    others: list[TradeOff]
    """The rest; without two directions, all of them."""


class Frontier(AboutMetric):
    against: Metric
    """With the direction that was used."""
    groups: list[FrontierGroup]
    without_metric: int
    """How many results pass the filters but lack one of the two metrics."""
    page: Page
    """Pages run over groups."""
