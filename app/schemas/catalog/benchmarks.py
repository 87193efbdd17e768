"""Benchmarks: a dataset, perhaps a task, and the rules by which its results are compared."""

from collections import Counter
from collections.abc import Container
from functools import cached_property
from typing import Annotated, Any, Self

from pydantic import Field, model_validator
from typing_extensions import TypeAliasType

from app.domain.errors import NotFound, listing
from app.domain.names import benchmark_title, fold, slugify
from app.domain.runs.lengths import LengthAdjustment
from app.domain.settings import Rules
from app.domain.terms import Direction, Outcome, Role
from app.domain.vocabulary import canonical_key
from app.schemas.base import Input, Notice, Output, Paged, Paging, example
from app.schemas.catalog.merge_ids import absent_merge_id
from app.schemas.catalog.metrics import Metric, MetricIn
from app.schemas.fields import Count, Name, Reason, Slug, Text, Url, at_most

_PER_SETTING = at_most("max_batch_items", "settings")
Roles = TypeAliasType("Roles", Annotated[dict[Name, Role], _PER_SETTING])
RoleChanges = TypeAliasType("RoleChanges", Annotated[dict[Name, Role | None], _PER_SETTING])
Aliases = TypeAliasType("Aliases", Annotated[dict[Name, Name], _PER_SETTING])
AliasChanges = TypeAliasType("AliasChanges", Annotated[dict[Name, Name | None], _PER_SETTING])
ValueAliases = TypeAliasType("ValueAliases", Annotated[dict[Name, Aliases], _PER_SETTING])
ValueAliasChanges = TypeAliasType("ValueAliasChanges", Annotated[dict[Name, AliasChanges], _PER_SETTING])
RequiredSettings = Annotated[list[Name], at_most("max_result_settings", "settings")]

# The same maps once stored. They are not validated again, so a lowered limit cannot lock stored data away.
DeclaredRoles = TypeAliasType("DeclaredRoles", dict[str, Role])
DeclaredAliases = TypeAliasType("DeclaredAliases", dict[str, str])
DeclaredValueAliases = TypeAliasType("DeclaredValueAliases", dict[str, DeclaredAliases])


class LinksIn(Input):
    paper: Url | None = None
    evaluator: Url | None = None
    """The evaluation code, pinned to a version."""
    dataset_card: Url | None = None
    source: Url | None = None
    """Where the board's figures were collected from."""


class Links(Output):
    paper: str | None = None
    evaluator: str | None = None
    dataset_card: str | None = None
    source: str | None = None


class BenchmarkIn(Input):
    model_config = example(
        {
            "task": "Reward Aggregation",
            "dataset": "HealthBench Hard",
            "metrics": [{"name": "Score", "unit": "SCALAR", "direction": "higher"}],
            "roles": {"Pipeline Category": "condition"},
            "required_settings": ["grader"],
            "examples": 1000,
        }
    )

    dataset: Name
    """With its split, if one is stated."""
    metrics: Annotated[list[MetricIn], Field(min_length=1), at_most("max_batch_items", "metrics")]
    task: Name | None = None
    slug: Slug | None = None
    description: Text | None = None
    does_not_mean: Text | None = None
    """What a score here does not show. Every view of the board repeats it."""
    primary_metric: Name | None = None
    roles: Roles = {}
    required_settings: RequiredSettings = []
    """A result that lacks one of these is grouped with results of its own source only."""
    key_aliases: Aliases = {}
    """Setting keys, each with the key to read it as."""
    value_aliases: ValueAliases = {}
    """For a setting's key: values, each with the value to read it as."""
    examples: Count | None = None
    """The size of the full benchmark."""
    licence: Name | None = None
    links: LinksIn = LinksIn()

    @model_validator(mode="after")
    def _nothing_twice(self) -> Self:
        for name, count in Counter(fold(metric.name) for metric in self.metrics).items():
            if count > 1:
                raise ValueError(f"metrics: '{name}' is listed twice")
        _refuse_contradictions(self)
        return self

    @property
    def address(self) -> str:
        """The slug that it gets unless another benchmark has it."""
        return self.slug or slugify(benchmark_title(self.task, self.dataset))


class BenchmarkPatch(Input):
    """Only the fields that are sent change; null clears one. Maps are merged, and null removes an entry."""

    model_config = example({"roles": {"Protocol": "method"}, "reason": "It names the approach, not the protocol."})

    dataset: Name | None = None
    task: Name | None = None
    description: Text | None = None
    does_not_mean: Text | None = None
    primary_metric: Name | None = None
    roles: RoleChanges = {}
    required_settings: RequiredSettings | None = None
    key_aliases: AliasChanges = {}
    value_aliases: ValueAliasChanges = {}
    examples: Count | None = None
    licence: Name | None = None
    links: LinksIn | None = None
    reason: Reason | None = None

    @model_validator(mode="after")
    def _nothing_twice(self) -> Self:
        _refuse_contradictions(self)
        return self


def _refuse_contradictions(body: BenchmarkIn | BenchmarkPatch) -> None:
    """Of two spellings of one name that are told different things, the later would win unseen."""
    stated = [
        *(("roles", canonical_key(key), key, role) for key, role in body.roles.items()),
        *(("key_aliases", canonical_key(key), key, to and canonical_key(to)) for key, to in body.key_aliases.items()),
        *(
            ("value_aliases", f"{canonical_key(key)}\n{fold(value)}", value, to and fold(to))
            for key, aliases in body.value_aliases.items()
            for value, to in aliases.items()
        ),
    ]
    seen: dict[tuple[str, str], tuple[str, str | None]] = {}
    for field, name, spelling, meaning in stated:
        first, held = seen.setdefault((field, name), (spelling, meaning))
        if held != meaning:
            raise ValueError(f"{field}: '{first}' and '{spelling}' are one name, and are given different {field}")


class BenchmarkSummary(Output):
    slug: str
    title: str
    task: str | None = None
    task_slug: str | None = None
    dataset: str
    dataset_slug: str
    description: str | None = None
    does_not_mean: str | None = None
    revision: int = 0
    """Raised by every write that touches the benchmark's boards."""
    updated_at: str = ""


class Benchmark(BenchmarkSummary):
    metrics: list[Metric]
    primary_metric: str | None = None
    """As set. Without it, a board opens on the first metric that has a direction."""
    roles: DeclaredRoles = {}
    reader_roles: list[str] = []
    """The keys of `roles` that a file's reader suggested. A person's declaration takes a key off this list."""
    required_settings: list[str] = []
    key_aliases: DeclaredAliases = {}
    value_aliases: DeclaredValueAliases = {}
    examples: int | None = None
    licence: str | None = None
    links: Links = Links()
    owner: str
    merge_id: str | None = absent_merge_id()

    def replace(self, **changes: Any) -> Self:
        copy = super().replace(**changes)
        # A copy carries over what was cached from the old fields.
        for cached in ("rules", "metrics_by_name", "adjustments"):
            copy.__dict__.pop(cached, None)
        return copy

    @cached_property
    def rules(self) -> Rules:
        return Rules(self.roles, self.required_settings, self.key_aliases, self.value_aliases)

    @cached_property
    def metrics_by_name(self) -> dict[str, Metric]:
        """Each metric under its folded name and aliases."""
        return {fold(name): metric for metric in self.metrics for name in (*metric.aliases, metric.name)}

    @cached_property
    def adjustments(self) -> dict[str, LengthAdjustment]:
        """How each derived metric is worked out, by its name."""
        return {metric.name: adjustment for metric in self.metrics if (adjustment := metric.adjustment)}

    def leading(self, names: Container[str]) -> Metric:
        """Of some of its metrics, the primary one, or else the first that has a direction."""
        return min(
            (metric for metric in self.metrics if metric.name in names),
            key=lambda m: (m.name != self.primary_metric, not m.direction.sign, m.direction is Direction.NEUTRAL),
        )

    def metric(self, name: str | None = None) -> Metric:
        """The named metric, or without a name the one that the board opens on."""
        if name is None:
            return self.leading({metric.name for metric in self.metrics})
        if found := self.metrics_by_name.get(fold(name)):
            return found
        raise NotFound(self.lacks(name), code="unknown_metric")

    def summary(self) -> BenchmarkSummary:
        return BenchmarkSummary(**{name: getattr(self, name) for name in BenchmarkSummary.model_fields})

    def lacks(self, metric: str) -> str:
        return f"'{self.slug}' has no metric '{metric}'. Its metrics: {listing(m.name for m in self.metrics)}."

    def declaration(self) -> dict[str, Any]:
        """The `BenchmarkIn` body that would make this benchmark again."""
        stated = self.model_dump(mode="json", include=set(BenchmarkIn.model_fields), exclude_defaults=True)
        return stated | {"metrics": [metric.declaration() for metric in self.metrics]}


class BenchmarkReceipt(Benchmark):
    outcome: Outcome
    warnings: list[Notice] = []


class ListedBenchmark(Benchmark):
    results: int
    """How many results are on its boards."""


class BenchmarkQuery(Paging):
    q: Name | None = None
    """Part of the title."""
    task: Name | None = None
    """A task's name or slug."""
    dataset: Name | None = None
    """A dataset's name or slug."""
    recent: bool = False
    """List the most recently changed first, instead of by slug."""


class BenchmarkList(Paged[ListedBenchmark]):
    pass
