"""What a table's headers and headings say of the values under them."""

import re
from dataclasses import dataclass, replace

from app.domain.directions import is_score
from app.domain.terms import Role
from app.importers.findings import Setting
from app.importers.shots import shots_in
from app.importers.tables.columns import CHOSEN, Column
from app.importers.tables.labels import MetricLabel, metric_label, names_a_metric, split_metric
from app.importers.tables.layout import Table
from app.importers.tables.plan import is_plain_value
from app.schemas.imports.options import ImportOptions
from app.schemas.imports.table_options import ColumnsAre


@dataclass(frozen=True, slots=True)
class Target:
    """What the header of a column of values says of them."""

    column: Column
    metric: MetricLabel
    benchmark: str | None = None
    method: str | None = None
    # A size or a cost, which belongs to every result of its row.
    shared: bool = False


def target_of(column: Column, options: ImportOptions) -> Target:
    label = metric_label(column.header)
    if options.columns_are is ColumnsAre.METRICS:
        return Target(column, replace(label, name="") if is_plain_value(column) else label)
    if not is_score(column.header) and column.claim != CHOSEN:
        return Target(column, label, shared=True)
    lowest = metric_label(column.tiers[-1]) if len(column.tiers) > 1 else None
    name, metric = column.header, MetricLabel("")
    if lowest and names_a_metric(lowest.name):
        name, metric = " ".join(column.tiers[:-1]), replace(lowest, name=lowest.name.strip("()"))
    elif parts := split_metric(label.name):
        name, metric = parts[0], replace(label, name=parts[1])
    if options.columns_are is ColumnsAre.METHODS:
        return Target(column, metric, method=name)
    return Target(column, metric, benchmark=name)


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
