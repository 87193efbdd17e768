"""Results: one method on one benchmark under one configuration."""

from decimal import Decimal
from enum import StrEnum
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, PlainValidator, ValidationError, model_validator
from typing_extensions import TypeAliasType

from app.domain.errors import Fault
from app.domain.figures import scaled
from app.domain.names import Scalar
from app.domain.terms import Outcome, Provenance, Status, Unit
from app.schemas.base import DryRun, Input, Notice, Output, Paged, Paging, example, faults_of
from app.schemas.fields import Count, Date, Id, Name, NonNegative, Number, SettingValue, Slug, Text, Url, at_most


def _absent() -> Any:
    return Field(default=None, exclude_if=lambda value: value is None)


def _as_fraction(level: float) -> float:
    if not 0 < level < 100 or 1 <= level < 50:
        raise ValueError("a confidence level is written 0.95 or 95")
    return level if level < 1 else scaled(level, Decimal("0.01"))


class Uncertainty(Input):
    """Three different things, which never stand in for each other, and a `±` of unknown kind."""

    stderr: NonNegative | None = _absent()
    """The standard error over examples."""
    examples: Count | None = _absent()
    run_sd: NonNegative | None = _absent()
    """The sample deviation over repeated runs."""
    runs: Count | None = _absent()
    low: Number | None = _absent()
    high: Number | None = _absent()
    level: Annotated[Number, AfterValidator(_as_fraction)] | None = _absent()
    """The confidence level of `low` and `high`, such as 0.95."""
    plus_minus: NonNegative | None = _absent()

    @model_validator(mode="after")
    def _interval_in_order(self) -> Self:
        if (self.low is None) != (self.high is None):
            raise ValueError("an interval needs both low and high")
        if self.low is not None and self.high is not None and self.low > self.high:
            raise ValueError("low is above high")
        return self

    def scaled(self, factor: Decimal | int) -> Self:
        sizes = self.model_dump(include={"stderr", "run_sd", "low", "high", "plus_minus"})
        return self.model_copy(update={name: scaled(size, factor) for name, size in sizes.items()})


_PER_METRIC = at_most("max_result_metrics", "metrics")
ValuesIn = TypeAliasType("ValuesIn", Annotated[dict[Name, Number], _PER_METRIC])
ConfigIn = TypeAliasType("ConfigIn", Annotated[dict[Name, SettingValue], at_most("max_result_settings", "settings")])
UncertaintiesIn = TypeAliasType("UncertaintiesIn", Annotated[dict[Name, Uncertainty], _PER_METRIC])
Units = TypeAliasType("Units", Annotated[dict[Name, Unit], _PER_METRIC])

Values = TypeAliasType("Values", dict[str, float])
Config = TypeAliasType("Config", dict[str, Scalar])
Uncertainties = TypeAliasType("Uncertainties", dict[str, Uncertainty])
Spellings = TypeAliasType("Spellings", dict[str, str])


class ResultDetails(Input):
    """Where a result comes from."""

    paper_id: Id | None = None
    """The paper that reports the number."""
    origin_paper_id: Id | None = None
    """The paper that introduced the method."""
    locator: Name | None = None
    """Where in the paper, such as `Table 2`."""
    provenance: Provenance | None = None
    """By default `paper_reported` with a paper, and `self_reported` without."""
    evaluator: Name | None = None
    """Who ran the evaluation. `third_party` and `reproduction` need one."""
    reproduces: Id | None = None
    """The result that this `reproduction` reproduces."""
    source_url: Url | None = None
    date: Date | None = None
    notes: Text | None = None


class ResultFields(ResultDetails):
    """What is said of a result apart from its figures."""

    benchmark: Slug
    method: Name
    config: ConfigIn = Field(default_factory=dict)
    id: Id | None = None
    """Left out, it is derived from the content, so that a retry changes nothing."""


class ResultIn(ResultFields):
    model_config = example(
        {
            "benchmark": "reward-aggregation-on-healthbench-500",
            "method": "My method",
            "values": {"Score": 60.1},
            "config": {"Policy Model": "Qwen2.5-7B-Instruct"},
            "uncertainty": {"Score": {"stderr": 0.9, "examples": 500}},
        }
    )

    values: ValuesIn
    uncertainty: UncertaintiesIn = Field(default_factory=dict)
    units: Units = Field(default_factory=dict)
    """The units that values are sent in. Percent and fraction are converted to the metric's own."""
    note_settings: Annotated[list[Name], at_most("max_result_settings", "settings")] = Field(default_factory=list)
    """Keys of `config` that are notes on this result only. They are no part of a derived id."""


class Result(Output):
    id: str
    benchmark: str
    method: str
    method_slug: str
    values: Values
    derived: list[str] = []
    """The metrics in `values` that were worked out here rather than reported."""
    uncertainty: Uncertainties = {}
    config: Config = {}
    note_settings: list[str] = []
    """Keys of `config` that are notes on this result only, as its file showed. A role declared on the board wins."""
    provenance: Provenance
    evaluator: str | None = None
    source_url: str | None = None
    date: str | None = None
    paper_id: str | None = None
    origin_paper_id: str | None = None
    locator: str | None = None
    notes: str | None = None
    reproduces: str | None = None
    run_id: str | None = None
    reported_benchmark: str | None = None
    """The slug that it was sent to, where that benchmark has since been merged into this one."""
    reported_method: str | None = None
    """The method's name as reported, where a curator has since given it another."""
    reported_metrics: Spellings = {}
    """The same for metrics, by their present names."""
    status: Status = Status.ACTIVE
    supersedes: list[str] = []
    superseded_by: str | None = None
    submitted_by: str
    version: int = 1

    @property
    def etag(self) -> str:
        return f'"{self.version}"'

    @property
    def reported_values(self) -> dict[str, float]:
        values = self.values.copy()
        for name in self.derived:
            values.pop(name, None)
        return values


class OnConflict(StrEnum):
    ERROR = "error"
    UPDATE = "update"


class RecordOptions(DryRun):
    on_conflict: OnConflict = OnConflict.ERROR
    """`update` lets a result sent with its `id` change what is already recorded."""


class Placement(Output):
    metric: str
    group_id: str
    rank: int | None
    size: int


class ResultReceipt(Output):
    outcome: Outcome
    result: Result
    placement: Placement | None
    """Null for a result that has left the board."""
    warnings: list[Notice] = []


def _result_or_faults(item: Any) -> ResultIn | list[Fault]:
    try:
        return ResultIn.model_validate(item)
    except ValidationError as error:
        return faults_of(error.errors())


# A malformed item does not stop the parsing, so that one answer can also name the items that the registry refuses.
_ResultOrFaults = Annotated[ResultIn | list[Fault], PlainValidator(_result_or_faults, json_schema_input_type=ResultIn)]


class BatchIn(Input):
    model_config = example(
        {
            "results": [
                {"benchmark": "reward-aggregation-on-healthbench-500", "method": "Mine", "values": {"Score": 60.1}}
            ]
        }
    )

    results: Annotated[list[_ResultOrFaults], at_most("max_batch_items", "results")]


class BatchItem(Output):
    id: str
    outcome: Outcome


class BatchReceipt(Output):
    created: int
    updated: int
    unchanged: int
    items: list[BatchItem]
    warnings: list[Notice] = []


class ResultFilter(Input):
    benchmark: Annotated[list[Name], at_most("max_batch_items", "benchmarks")] = []
    """A benchmark's slug or name. Repeat it for any of several."""
    method: Annotated[list[Name], at_most("max_batch_items", "methods")] = []
    """A method's name or slug. Repeat it for any of several."""
    paper: Id | None = None
    origin_paper: Id | None = None
    evaluator: Name | None = None
    provenance: Provenance | None = None
    date_from: Date | None = None
    date_to: Date | None = None
    status: Status = Status.ACTIVE


class ResultQuery(ResultFilter, Paging):
    pass


class ResultList(Paged[Result]):
    pass
