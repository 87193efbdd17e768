"""What a table's writer is given, and what it is."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from app.domain.addresses import Site
from app.schemas.catalog.papers import Paper
from app.schemas.suites.table import Table, TableStyle


@dataclass(frozen=True, slots=True)
class TableExport:
    table: Table
    style: TableStyle
    # The papers that its rows and cells name, by id.
    papers: Mapping[str, Paper]
    site: Site
    path: str
    parameters: Mapping[str, Any] = field(default_factory=dict)
    # A suite's or a snapshot's own words.
    title: str | None = None
    description: str | None = None

    def url(self, suffix: str = "") -> str:
        return self.site.url(self.path + suffix, self.parameters)


@dataclass(frozen=True, slots=True)
class TableWriter:
    suffix: str
    # Makes the operation ids, such as `get_table_<name>`.
    name: str
    media_type: str
    description: str
    write: Callable[[TableExport], str]
