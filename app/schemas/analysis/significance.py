"""Which of a board's gaps are more than noise, by the results' per-example scores."""

from app.schemas.base import Output, Page
from app.schemas.boards.board import AboutMetric, GroupSummary


class SignificanceRow(Output):
    """A result that was tested."""

    id: str
    method: str
    label: str
    """What tells it from the other results of the group, besides its method."""
    value: float
    beats: list[int]
    """The places in `results`, from 0, of those that it is separated from and better than."""
    beats_after_holm: list[int]
    not_paired: list[int] = []
    """The places of those that it shares too few examples with to be tested against."""


class SignificanceGroup(GroupSummary):
    """The two-sided test at 5% of every two results that have scores for nearly the same examples."""

    test: str | None
    """`sign_test` where all scores are 0 or 1, else `paired_t`; `mixed` where that differs from pair to pair."""
    examples: int
    """The fewest that a tested pair shares."""
    pairs: int
    separated: int
    separated_after_holm: int
    smallest_separated_gap: float | None
    """In the metric's unit, before correction."""
    leader: str | None
    """The id of the group's first result. Null if it has no per-example scores, or the metric has no direction."""
    with_the_leader: list[str]
    """The ids of the other results that are not separated from the leader, before correction."""
    results: list[SignificanceRow]
    """Best first. Where the metric has no direction, `beats` counts the higher as the better."""
    untested: int
    """How many of the group's results have no per-example scores, or are past the most that are tested."""


class Significance(AboutMetric):
    groups: list[SignificanceGroup]
    """Those in which at least two results have per-example scores."""
    page: Page
