"""What a table's headers and headings say of the values under them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from app.domain.directions import is_score, known_direction
from app.domain.terms import Direction, Role
from app.importers.findings import Setting
from app.importers.shots import shots_in
from app.importers.tables import headers
from app.importers.tables.columns import CHOSEN, Column
from app.importers.tables.labels import (
    MetricLabel,
    is_known_benchmark,
    is_summary,
    metric_label,
    names_a_metric,
    split_metric,
    without_icons,
)
from app.importers.tables.layout import Table
from app.importers.tables.plan import Plan
from app.schemas.imports.table_options import ColumnKind, ColumnsAre


@dataclass(frozen=True, slots=True)
class Target:
    """What the header of a column of values says of them."""

    column: Column
    metric: MetricLabel
    benchmark: str | None = None
    method: str | None = None
    # A size or a cost, which belongs to every result of its row.
    shared: bool = False
    # It says how many examples the row's scores are over.
    counts_examples: bool = False
    # An average or a difference of other columns, and so no benchmark or method.
    summary: bool = False


def targets_of(plan: Plan) -> list[Target]:
    columns = plan.holding(ColumnKind.VALUE)
    categories = _categories(columns) if plan.columns_are is ColumnsAre.BENCHMARKS else set()
    targets = [_target(column, plan.columns_are, categories) for column in columns]
    counts = [index for index, column in enumerate(columns) if _counts_examples(column, plan)]
    if len(counts) == 1:
        label = metric_label(columns[counts[0]].header)
        if known_direction(label.name) is not Direction.NEUTRAL:
            label = label._replace(direction=Direction.NEUTRAL)
        targets[counts[0]] = Target(columns[counts[0]], label, shared=True, counts_examples=True)
    return targets


def _categories(columns: Sequence[Column]) -> set[str]:
    """The titles that only sort benchmarks into kinds, as "Math" above GSM8K does."""
    titled = [column for column in columns if len(column.tiers) > 1]
    # The same name under two titles must keep them.
    if len({column.tiers[1:] for column in titled}) < len(titled):
        return set()
    return {
        column.tiers[0]
        for column in titled
        if is_known_benchmark(column.tiers[1]) and headers.ABILITIES.issuperset(headers.words(column.tiers[0]).split())
    }


def _counts_examples(column: Column, plan: Plan) -> bool:
    if not headers.counts_examples(column.header) or not plan.cells[column.index].whole:
        return False
    others = [other.header for other in plan.numbers if other is not column]
    if headers.words(column.header) == "total":
        # Beside "Maths" and "Code" it is their sum, and beside an accuracy what that is out of.
        return plan.columns_are is ColumnsAre.METRICS and any(names_a_metric(o) and is_score(o) for o in others)
    return plan.columns_are is not ColumnsAre.BENCHMARKS and any(map(is_score, others))


def _target(column: Column, columns_are: ColumnsAre, categories: set[str]) -> Target:
    tiers = column.tiers[1:] if len(column.tiers) > 1 and column.tiers[0] in categories else column.tiers
    label = metric_label(header := " ".join(tiers))
    if columns_are is ColumnsAre.METRICS:
        return Target(column, label._replace(name="") if column.is_plain_value else label)
    if not is_score(column.header) and column.priority != CHOSEN:
        return Target(column, label, shared=True)
    lowest = metric_label(tiers[-1]) if len(tiers) > 1 else None
    name, metric = header, MetricLabel("")
    if lowest and names_a_metric(lowest.name):
        name, metric = " ".join(tiers[:-1]), lowest._replace(name=lowest.name.strip("()"))
    elif parts := split_metric(label.name):
        name, metric = parts[0], label._replace(name=parts[1])
    summary = is_summary(metric_label(name).name)
    if columns_are is ColumnsAre.METHODS:
        return Target(column, metric, method=without_icons(name), summary=summary)
    return Target(column, metric, benchmark=without_icons(name), summary=summary)


def stated_above(table: Table) -> list[Setting]:
    """The shot count in a table's heading, and what lm-evaluation-harness prints above its tables."""
    printed = dict(re.findall(r"\b(num_fewshot|limit): ([0-9]{1,9}(?:\.[0-9]{1,9})?)\b", table.grid.lead))
    shots = shots_in(next((text for text in reversed(table.headings) if "shot" in text.lower()), ""))
    if "num_fewshot" in printed:
        shots = int(float(printed["num_fewshot"]))
    if any(shots_in(" ".join(tiers)) is not None for tiers in table.headers):
        shots = None
    return [
        *([Setting("shots", shots)] if shots is not None else []),
        *([Setting("limit", float(printed["limit"]), Role.MEASUREMENT)] if "limit" in printed else []),
    ]
