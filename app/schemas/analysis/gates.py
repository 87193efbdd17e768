"""A new evaluation against a stored one, for CI."""

from enum import StrEnum
from typing import Annotated, Self

from pydantic import Field, model_validator

from app.domain.terms import Direction, Unit
from app.schemas.base import Input, Notice, Output
from app.schemas.boards.board import KeyedValues
from app.schemas.fields import LARGEST, Name, Text, at_most
from app.schemas.imports.options import ImportOptions
from app.schemas.imports.table_options import ColumnsAre
from app.schemas.pairs import UnitChoice
from app.schemas.results.result import Config

_FOR_READING = {"benchmark", "method", "metric", "set", "unit", "evaluator", "encoding", "columns_are"}


class GateQuery(Input):
    baseline: Name
    """The stored method to compare with."""
    where: KeyedValues = []
    """Key:Value picks among the baseline's results, such as one checkpoint."""
    column: Annotated[list[Name], at_most("max_result_metrics", "columns")] = []
    """BENCHMARK or BENCHMARK:METRIC. By default, the primary metric of every benchmark that the baseline has."""
    max_drop: float = Field(default=0, ge=0, le=LARGEST, allow_inf_nan=False)
    """How much worse a value may be, in its metric's unit."""
    benchmark: Name | None = None
    """As for an import."""
    method: Name | None = None
    """As for an import."""
    metric: Name | None = None
    """As for an import."""
    set: list[Text] = []
    """As for an import."""
    unit: list[UnitChoice] = []
    """As for an import."""
    evaluator: Name | None = None
    """As for an import."""
    encoding: Name | None = None
    """As for an import."""
    columns_are: ColumnsAre | None = None
    """As for an import."""

    @model_validator(mode="after")
    def _readable(self) -> Self:
        self.import_options()
        return self

    def import_options(self) -> ImportOptions:
        return ImportOptions(**self.model_dump(include=_FOR_READING, exclude_defaults=True))


class GateOutcome(StrEnum):
    REGRESSED = "regressed"
    IMPROVED = "improved"
    UNCHANGED = "unchanged"
    NOT_COMPARABLE = "not_comparable"
    MISSING = "missing"


class GateVerdict(StrEnum):
    REGRESSED = "regressed"
    INCONCLUSIVE = "inconclusive"
    PASSED = "passed"


class GateItem(Output):
    benchmark: str
    metric: str
    unit: Unit | None
    direction: Direction
    method: str
    """The new evaluation's."""
    settings: Config = {}
    """Those in which the files' results for this benchmark differ from each other."""
    value: float | None = None
    baseline: float | None = None
    baseline_result_ids: list[str] = []
    passed_over: list[float] = []
    """The baseline's figures from other sources."""
    delta: float | None = None
    """value − baseline."""
    test: str | None = None
    """Null where the two carry nothing to test by. Then the size of the drop alone decides."""
    p_value: float | None = None
    adjusted_p_value: float | None = None
    """After Holm's correction over the items."""
    outcome: GateOutcome
    explanation: str


class Gate(Output):
    verdict: GateVerdict
    """`regressed` if any item did. Else `inconclusive` if any is not comparable or missing, or there is none."""
    baseline: str
    items: list[GateItem]
    warnings: list[Notice]
