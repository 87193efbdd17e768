"""A board: one metric of one benchmark, in comparable groups."""

from enum import StrEnum
from typing import Annotated, Any, Self

from pydantic import AfterValidator, model_validator

from app.domain.terms import Comparability, DecidedBy, Provenance, Role
from app.domain.uncertainty import SpreadKind
from app.schemas.base import Input, Notice, Output, Page, Paging
from app.schemas.catalog.benchmarks import BenchmarkSummary
from app.schemas.catalog.metrics import Metric
from app.schemas.fields import Date, Id, Name, Positive, Text, at_most
from app.schemas.results.result import Config, Result


def _key_and_value(text: str) -> str:
    key, colon, _ = text.partition(":")
    if not colon or not key.strip():
        raise ValueError("must be written Key:Value, or Key: for a setting that is not recorded")
    return text


_SETTINGS = at_most("max_result_settings", "settings")
KeyedValues = Annotated[list[Annotated[Text, AfterValidator(_key_and_value)]], _SETTINGS]
Keys = Annotated[list[Name], _SETTINGS]


class View(StrEnum):
    GROUPED = "grouped"
    FLAT = "flat"


class Include(StrEnum):
    HISTORY = "history"


class Selection(Input):
    """Which results of a benchmark to look at, and how to group them."""

    metric: Name | None = None
    """By default, the benchmark's primary metric."""
    where: KeyedValues = []
    """`Key:Value` keeps results with that setting; `Key:` those without it. The same key twice means either value."""
    method: Name | None = None
    """A method's name or slug."""
    method_contains: Name | None = None
    """Words that are all part of the method's name."""
    paper: Id | None = None
    """The reporting paper."""
    evaluator: Name | None = None
    provenance: Provenance | None = None
    date_from: Date | None = None
    date_to: Date | None = None
    group: Id | None = None
    """A group's id."""
    ignore: Keys = []
    """Do not split on this key."""
    group_by: Keys = []
    """Split on exactly these keys."""
    by_source: bool = False
    """Also split by source."""
    view: View = View.GROUPED
    """`flat` gives one group that holds everything."""

    @model_validator(mode="after")
    def _flat_has_no_groups(self) -> Self:
        if self.view is View.FLAT and (self.group_by or self.by_source):
            raise ValueError("view=flat makes one group, so it cannot go with group_by or by_source")
        return self

    def parameters(self, **changes: Any) -> dict[str, Any]:
        """The query parameters that ask for this again, with some changed."""
        return self.model_dump(mode="json", exclude_defaults=True) | changes


class BoardQuery(Paging, Selection):
    top: Positive | None = None
    """The first N results of each group."""
    include: Include | None = None
    """`history` also lists superseded results, unranked."""
    distinct: bool = False
    """List a contestant's equal figures once, with all their sources."""


class RankRange(Output):
    """The ranks that the 95% intervals of a group leave open."""

    best: int
    worst: int


class Quote(Output):
    """One report of a figure."""

    result_id: str
    value: float
    source: str | None
    """The evaluator, else the reporting paper's id, else the source URL."""
    locator: str | None


class BoardRow(Result):
    rank: int | None
    """Among the results of its group that pass the filters."""
    rank_in_group: int | None = None
    """Among all the results of its group, whatever the filters."""
    value: float
    rank_range: RankRange | None
    paired_rank_range: RankRange | None = None
    """The ranks that paired tests leave open, where the group's results have per-example scores."""
    with_the_leader: bool | None = None
    """Whether a paired test fails to separate it from the first row. False for that row, and null without a test."""
    sources: list[Quote] = []
    """With `distinct`, every result that this row stands for, itself first."""


class GroupSummary(Output):
    id: str
    conditions: Config
    not_recorded: list[str]
    """The splitting and required settings that its results lack: the first 200."""
    source: str | None
    """Set when source is what split the group off, and is known."""
    split_by_source: bool
    mixed: list[str]
    """The keys, or `source`, on which the default keeps these results apart."""
    comparability: Comparability
    size: int
    uncertainty_kind: SpreadKind | None = None
    """The kind of uncertainty that all its results carry, and that `rank_range` is made from."""


class BoardGroup(GroupSummary):
    full_size: int | None = None
    """Its size without the filters, which `rank_in_group` is out of."""
    results: list[BoardRow]

    @property
    def is_filtered(self) -> bool:
        return self.size < (self.full_size or 0)


class BoardMetric(Metric):
    results: int


class BoardSetting(Output):
    key: str
    role: Role
    decided_by: DecidedBy


class Hint(Notice):
    key: str
    """The setting that it is about."""


class AboutMetric(Output):
    """What every answer about a board's scores carries."""

    benchmark: BenchmarkSummary
    metric: Metric
    caveats: list[Notice]


class BoardHeading(AboutMetric):
    """What is the same on every page of a board."""

    metrics: list[BoardMetric]
    settings: list[BoardSetting]
    grouped_by: list[str]
    without_metric: int
    """How many results pass the filters but have no value for this metric."""
    hints: list[Hint]
    group_count: int | None = None
    """On all pages."""


class Board(BoardHeading):
    groups: list[BoardGroup]
    page: Page
