"""Methods against each other, inside groups only."""

from app.schemas.analysis.compare import Separation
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


class PassedOverFigure(Output):
    """What another source reports for a contestant in the same group."""

    method: str
    value: float
    source: str | None
    results: list[str]
    group_id: str
    changes_winner: bool


class Pair(GroupSummary):
    """A group that holds both contestants. Both figures are from a source that reports both, where there is one."""

    a: float
    """The median, where its source reports repeats."""
    b: float
    delta: float
    """a − b."""
    a_results: list[str]
    """The results behind `a`."""
    b_results: list[str]
    a_source: str | None
    b_source: str | None
    same_source: bool
    """One owner's results without a source count as one source."""
    a_passed_over: list[PassedOverFigure]
    b_passed_over: list[PassedOverFigure]
    separation: Separation | None
    """The best test that the two figures allow: on their examples, or else on the uncertainty that both carry."""
    explanation: str = ""


class HeadToHead(AboutMetric):
    pairs: list[Pair]
    wins: int
    """Of `a`, by the metric's direction. The counts cover all pages."""
    losses: int
    ties: int
    disputed: int
    """In how many groups a figure that was passed over would change the winner."""
    mean_delta: float | None
    sign_test_p: float | None
    """Of the groups won against those lost, two-sided. Null where there are none. Each pair has its own test."""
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
    passed_over: list[PassedOverFigure]
    """Its figures that at least one meeting did not use."""


class Standings(AboutMetric):
    items: list[Standing]
    page: Page
