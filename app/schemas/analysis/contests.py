"""Methods against each other, inside groups only."""

from app.schemas.base import Output, Page, Paging
from app.schemas.boards.board import AboutMetric, BoardQuery, GroupSummary, Selection
from app.schemas.fields import Id, Name
from app.schemas.results.result import Config


class HeadToHeadQuery(BoardQuery):
    a: Name
    """A method's name or slug."""
    b: Name
    """Another method, or the same one with another variant."""
    a_variant: Id | None = None
    """Where `a` covers several variants: the `variant` of one, from `a_variants`."""
    b_variant: Id | None = None
    """The same for `b`."""


class Variant(Output):
    """A contestant: a method together with its `method` settings."""

    method: str
    method_slug: str
    variant: str
    settings: Config


class Pair(GroupSummary):
    """A group that holds both contestants."""

    a: float
    """The median, where it has repeats in the group."""
    b: float
    delta: float
    """a − b."""
    a_results: list[str]
    b_results: list[str]


class HeadToHead(AboutMetric):
    pairs: list[Pair]
    wins: int
    """Of `a`, by the metric's direction. The counts cover all pages."""
    losses: int
    ties: int
    mean_delta: float | None
    sign_test_p: float | None
    """Two-sided, without the ties. Null where nobody won or lost."""
    explanation: str
    a: Variant | None
    """Null until one variant is picked, or where no result passes the filters."""
    b: Variant | None
    a_variants: list[Variant]
    b_variants: list[Variant]
    in_the_way: list[str]
    """With no shared group: the settings, or `source`, that part their two nearest groups."""
    page: Page


class StandingsQuery(Paging, Selection):
    pass


class Standing(Variant):
    wins: int
    """One for each contestant that it beats in each group."""
    losses: int
    ties: int
    groups: int
    """The groups in which it met another contestant."""


class Standings(AboutMetric):
    items: list[Standing]
    page: Page
