"""Suites: tables saved under a title."""

from typing import Annotated

from pydantic import Field
from typing_extensions import TypeAliasType

from app.domain.terms import Outcome
from app.schemas.base import Input, Output, Paged, Paging, example
from app.schemas.boards.board import KeyedValues
from app.schemas.fields import Name, NonNegative, Reason, Slug, Text
from app.schemas.results.result import Config
from app.schemas.suites.table import (
    PER_COLUMN,
    ColumnNames,
    Decimals,
    GroupIds,
    MethodNames,
    Table,
    TableContent,
    TableStyle,
)

WeightsIn = TypeAliasType("WeightsIn", Annotated[dict[Name, NonNegative], PER_COLUMN])
Weights = TypeAliasType("Weights", dict[str, float])


class SuiteIn(TableStyle, TableContent):
    model_config = example(
        {
            "title": "Hard health questions",
            "column": ["healthbench-hard:Adjusted score", "healthbench-professional"],
            "weights": {"healthbench-hard": 2},
        }
    )

    title: Name
    slug: Slug | None = None
    """Left out, it is made from the title."""
    description: Text | None = None
    average: bool = True
    weights: WeightsIn = Field(default_factory=dict)
    """By column, written as in `column`. The others weigh 1, and one that weighs 0 is shown but not averaged."""


class SuitePatch(Input):
    """Only the fields that are sent change, each as a whole; null clears one."""

    model_config = example({"description": "The two sets on which models differ most.", "reason": "Say what it is."})

    title: Name | None = None
    description: Text | None = None
    column: ColumnNames | None = None
    method: MethodNames | None = None
    where: KeyedValues | None = None
    group: GroupIds | None = None
    average: bool | None = None
    baseline: Name | None = None
    baseline_where: KeyedValues | None = None
    weights: WeightsIn | None = None
    sort: Name | None = None
    reverse: bool | None = None
    decimals: Decimals | None = None
    percent: bool | None = None
    archived: bool | None = None
    """An archived suite leaves the lists, and keeps its address."""
    reason: Reason | None = None


class PinnedGroup(Output):
    """What a chosen group stood for. A merge or a new role changes its id, and it is then found by this."""

    id: str
    benchmark: str
    conditions: Config
    """Null for a setting that is not recorded."""
    source: str | None


class Suite(Output):
    """The table's parameters are kept with slugs in place of names, so they outlast renames."""

    slug: str
    title: str
    description: str | None = None
    column: list[str] = []
    method: list[str] = []
    where: list[str] = []
    group: list[str] = []
    pinned: list[PinnedGroup] = []
    average: bool = True
    baseline: str | None = None
    baseline_where: list[str] = []
    weights: Weights = {}
    sort: str | None = None
    reverse: bool = False
    decimals: int | None = None
    percent: bool = False
    archived: bool = False
    owner: str
    updated_at: str


class SuiteReceipt(Suite):
    outcome: Outcome


class SuiteTable(Table, Suite):
    """A suite with its table as it is now."""


class SuiteQuery(Paging):
    archived: bool = False
    """List the archived suites instead."""


class SuiteList(Paged[Suite]):
    pass
