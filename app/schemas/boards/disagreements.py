"""Figures on which sources differ."""

from app.schemas.base import Output, Paged, Paging
from app.schemas.boards.board import Quote
from app.schemas.fields import Name
from app.schemas.results.result import Config


class DisagreementQuery(Paging):
    benchmark: Name | None = None
    """A benchmark's name or slug."""
    method: Name | None = None
    """A method's name or slug."""


class Disagreement(Output):
    """One contestant that sources report differently inside one group."""

    benchmark: str
    benchmark_title: str
    metric: str
    method: str
    method_slug: str
    settings: Config
    """The settings of the method itself, such as its checkpoint."""
    group_id: str
    conditions: Config
    spread: float
    """The highest figure less the lowest."""
    figures: list[Quote]
    """Lowest first."""


class DisagreementList(Paged[Disagreement]):
    pass
