"""A table: contestants by columns, where each column is one comparable group of one board."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from app.domain.terms import Comparability, Direction, Unit
from app.schemas.base import Input, Notice, Output, Page, Paging
from app.schemas.boards.board import GroupSummary, KeyedValues
from app.schemas.fields import Id, Name
from app.schemas.results.result import Config, Uncertainty

MAX_COLUMNS = 200
MAX_METHODS = 500


def _at_most(most: int, things: str) -> BeforeValidator:
    def check(items: Any) -> Any:
        if isinstance(items, list | dict) and len(items) > most:
            raise ValueError(f"{len(items):,} {things} is past a table's limit of {most:,}")
        return items

    return BeforeValidator(check)


PER_COLUMN = _at_most(MAX_COLUMNS, "columns")
ColumnNames = Annotated[list[Name], PER_COLUMN]
MethodNames = Annotated[list[Name], _at_most(MAX_METHODS, "methods")]
GroupIds = Annotated[list[Id], _at_most(MAX_COLUMNS, "groups")]
Decimals = Annotated[int, Field(ge=0, le=10)]


class TableContent(Input):
    """Which figures a table holds."""

    column: ColumnNames = []
    """`BENCHMARK` or `BENCHMARK:METRIC`, at most 200. `PREFIX*` stands for every benchmark that starts so.
    Without any, the boards that all the named methods share."""
    method: MethodNames = []
    """The rows, in this order. Without any, every contestant of the columns' groups."""
    where: KeyedValues = []
    """`Key:Value` keeps results with that setting, in every column; `Key:` those without it."""
    group: GroupIds = []
    """Use this group for its column; two groups of one board make two columns.
    By default a column takes the group that holds most of the rows."""
    average: bool = False
    """Add the mean of each row that has no gap."""
    baseline: Name | None = None
    """A method. Adds each cell's difference from its row, and whether that is more than noise."""
    baseline_where: KeyedValues = []
    """`Key:Value` picks the baseline among the rows of its method, such as one checkpoint."""


class TableStyle(Input):
    """How a table's figures are ordered and printed."""

    sort: Name | None = None
    """`average`, `method` or a column, best first. By default the order of `method`, else the average, else the
    first column."""
    reverse: bool = False
    """Turn the order round. Gaps stay last."""
    decimals: Decimals | None = None
    """Decimals to print. By default those reported, up to 2, or 4 for figures below 1. JSON is never rounded."""
    percent: bool = False
    """Print columns whose unit is FRACTION as percentages. JSON keeps each column's own unit."""

    def parameters(self, **changes: Any) -> dict[str, Any]:
        """The query parameters that ask for this again, with some changed."""
        return self.model_dump(mode="json", exclude_defaults=True) | changes


class TableView(Paging, TableStyle):
    pass


class TableQuery(TableView, TableContent):
    pass


class OtherGroup(GroupSummary):
    rows: int
    """How many of the table's methods have a result in it."""


class TableColumn(Output):
    key: str
    """What `sort` takes for it."""
    benchmark: str
    title: str
    revision: int
    metric: str
    unit: Unit | None
    direction: Direction
    group_id: str | None
    """Null where no result is left to fill the column."""
    conditions: Config
    not_recorded: list[str]
    split_by_source: bool
    comparability: Comparability | None
    other_groups: list[OtherGroup]
    """The board's other groups, at most 20, those with most rows first."""
    weight: float = 1
    """Its weight in the average."""


class UnusedFigure(Output):
    """A figure that another source reports for the same cell."""

    value: float
    result_id: str
    source: str | None
    changes_winner: bool
    """Whether the column's best row would be another if this figure were shown."""


class SharedSource(Output):
    """The two figures behind a difference, where they are not the two that the table shows."""

    source: str | None
    value: float
    baseline: float


class TableCell(Output):
    value: float
    result_id: str
    rank: int | None
    """Among the table's rows, on all its pages."""
    source: str | None
    paper_id: str | None
    """The paper that reports it."""
    uncertainty: Uncertainty | None
    derived: bool
    result_ids: list[str]
    """More than one where `value` is the median of a source's repeats."""
    passed_over: list[UnusedFigure]
    delta: float | None = None
    """The value less the baseline's, both from a source that reports both where there is one."""
    separated: bool | None = None
    """At the 5% level, for this cell alone. Null where the two results allow no test."""
    test: str | None = None
    p_value: float | None = None
    shared_source: SharedSource | None = None


class TableRow(Output):
    method: str
    method_slug: str
    settings: Config
    """Its settings with the role `method`."""
    label: str
    """The method's name, with the settings that tell its rows apart."""
    origin_paper_id: str | None
    cells: list[TableCell | None]
    """One for each column: null where the row has no result in the column's group."""
    average: float | None = None
    average_rank: int | None = None
    is_baseline: bool = False
    average_delta: float | None = None
    wins: int | None = None
    """The columns in which its figure is better than the baseline's, whether separated or not."""
    losses: int | None = None
    ties: int | None = None


class Averaging(Output):
    unit: Unit | None
    direction: Direction
    weighted: bool


class Table(Output):
    columns: list[TableColumn]
    rows: list[TableRow]
    averaging: Averaging | None
    """Null unless an average was asked for and the columns allow one."""
    baseline_label: str | None
    sorted_by: str | None
    """`average`, `method` or a column's `key`; null for the order in which the methods were named."""
    caveats: list[Notice]
    page: Page
