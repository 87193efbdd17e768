"""Merges of methods, benchmarks and metrics, each of which can be undone."""

from enum import StrEnum
from typing import Self

from pydantic import model_validator

from app.schemas.base import Input, Output, Paged, example
from app.schemas.catalog.benchmarks import Benchmark
from app.schemas.fields import Name, Reason

# Tells a merge's id from an import's.
MERGE_PREFIX = "merge-"


class NameKind(StrEnum):
    METHOD = "method"
    BENCHMARK = "benchmark"
    METRIC = "metric"


class MergeIn(Input):
    model_config = example({"kind": "metric", "name": "EM", "into": "Accuracy"})

    kind: NameKind
    name: Name
    """The name, alias or slug of the one that is merged away."""
    into: Name
    """The same for the one that stays."""
    benchmark: Name | None = None
    """For a metric, merge it on this benchmark only. Otherwise it is merged on every one that has both."""
    reason: Reason | None = None

    @model_validator(mode="after")
    def _benchmark_only_for_metrics(self) -> Self:
        if self.benchmark and self.kind is not NameKind.METRIC:
            raise ValueError("benchmark: is only for merging a metric")
        return self


class MergedName(Output):
    kind: NameKind
    name: str
    into: str
    benchmark: str | None = None
    """The slug of a metric's benchmark."""
    results: int | None = None
    """How many results it changed. Null for a merge from before they were counted."""
    conversions: list[str] = []
    """Each metric whose values were converted, with its old and new unit."""


class MergeRecord(Output):
    id: str | None
    """What undoes it. Null for a dry run, and where there was nothing to merge."""
    merged: int
    """How many names were merged into another."""
    names: list[MergedName]
    at: str
    actor: str
    reason: str | None = None
    undone_at: str | None = None
    undone_by: str | None = None
    restored: int | None = None
    """How many times undoing it moved a result back, counting those that arrived in between."""
    dry_run: bool = False


class MergeList(Paged[MergeRecord]):
    pass


class MergeStep(Output):
    """What is kept in order to take one name out of a merge again. It is stored, and never sent."""

    kind: NameKind
    # The slug of the method or benchmark that was merged away, or of the metric's benchmark.
    subject: str
    # The slug of the method or benchmark that stayed.
    target: str
    name: str
    # All that went with it: a method's names, or a benchmark's slugs.
    members: list[str] = []
    # The change log's last entry before the merge.
    since: int
    # The benchmark that stayed.
    before: Benchmark | None = None
    after: Benchmark | None = None
    # It was made before results remembered the benchmark that they were sent to.
    untraced: bool = False
