"""Where a number would stand."""

from pydantic import Field

from app.domain.names import Scalar
from app.domain.terms import Comparability, Role
from app.schemas.base import Input, Output
from app.schemas.boards.board import AboutMetric, GroupSummary, KeyedValues, Keys
from app.schemas.fields import LARGEST, Id, Name


class PlaceQuery(Input):
    value: float = Field(allow_inf_nan=False, ge=-LARGEST, le=LARGEST)
    """In the metric's unit."""
    setting: KeyedValues = []
    """`Key:Value`: a setting under which the number was obtained."""
    metric: Name | None = None
    """By default, the benchmark's primary metric."""
    ignore: Keys = []
    """Do not split on this key."""
    evaluator: Name | None = None
    """Who obtained the number, if they have other results here."""
    paper: Id | None = None
    """The paper that reports the number, if it has other results here."""


class Rival(Output):
    id: str
    rank: int | None
    """As the board has it now."""
    method: str
    value: float
    label: str = ""
    """Where a method is listed twice, what tells the rows apart, such as their checkpoints."""


class Mismatch(Output):
    """A splitting setting that differs. Null means not recorded."""

    key: str
    role: Role
    yours: Scalar
    theirs: Scalar


class NearGroup(GroupSummary):
    differences: list[Mismatch]
    """Empty where only the source parts it from the number."""
    baselines: list[Rival]
    """Its first five results: the ones to rerun under the number's settings."""


class Place(AboutMetric):
    value: float
    rank: int | None
    """Null without a group to join, or without a direction."""
    group: GroupSummary | None
    """The group that it would join, as that is now. Null where it would stand alone."""
    comparability: Comparability | None
    """The label that the group would have with the number in it."""
    ahead: Rival | None
    """The nearest better result of that group."""
    behind: Rival | None
    """The nearest result that is no better."""
    nearest: list[NearGroup]
    """Up to five other groups, by how few settings differ."""
    other_groups: int
    """How many there are in all."""
    explanation: str
