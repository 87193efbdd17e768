"""What an import, and its undoing, report back."""

from typing import Any

from app.domain.terms import Comparability, Direction, Unit
from app.schemas.base import Notice, Output, Paged, Paging
from app.schemas.fields import Name
from app.schemas.results.result import Config, Values


class Skipped(Output):
    """Something in the file that was not stored."""

    where: str
    reason: str


class ColumnReading(Output):
    """How one column of a table was read."""

    table: str
    column: str
    read_as: str


class GroupPreview(Output):
    benchmark: str
    metric: str
    conditions: Config
    comparability: Comparability
    size: int
    imported: int
    """How many of its results come from this file."""


class ValueReading(Output):
    metric: str
    value: float
    """As it would be stored, in the metric's unit."""
    unit: Unit | None
    direction: Direction


class RowReading(Output):
    """One result of a file, as it was read."""

    where: str
    benchmark: str
    method: str
    values: list[ValueReading]
    config: Config


class ResultDifference(Output):
    """One result that a new version of a file adds, changes or takes off the board."""

    change: str
    """`created`, `updated`, `superseded` or `retracted`."""
    benchmark: str
    method: str
    config: Config
    before: Values | None
    after: Values | None
    result_id: str
    """The earlier result, or the new one where there was none."""
    new_benchmark: str | None = None
    new_method: str | None = None
    new_config: Config | None = None
    """This and the two above are given where the new version has another."""


class ImportReport(Output):
    id: str | None
    """For undoing it. Null when nothing was stored: a dry run, or a file that changed nothing."""
    file: str
    format: str
    dry_run: bool = False
    created: int
    updated: int
    unchanged: int
    superseded: int = 0
    """Earlier results that changed rows took the place of. Those rows are among the `created`."""
    retracted: int = 0
    """Earlier results whose rows are gone."""
    replaces: str | None = None
    """The import that this file is a new version, or a new reading, of."""
    benchmarks: list[str]
    skipped: list[Skipped] = []
    warnings: list[Notice] = []
    columns: list[ColumnReading] = []
    groups: list[GroupPreview] = []
    """The groups that the file's results would join. Only a dry run lists them."""
    rows: list[RowReading] = []
    """The first 20 results as they were read. Only a dry run lists them."""
    differences: list[ResultDifference] = []
    """How the file differs from the import that it replaces, up to 1,000 results."""


class Import(Output):
    """An import that changed something."""

    id: str
    file: str
    format: str
    at: str
    owner: str
    created: int
    updated: int
    unchanged: int
    superseded: int = 0
    retracted: int = 0
    benchmarks: list[str]
    replaces: str | None = None
    """The import that it is a new version, or a new reading, of."""
    replaced_by: str | None = None
    """The import that has taken its place."""
    undone_at: str | None = None
    options: dict[str, Any] = {}
    """The options that it was read with, apart from the defaults. Empty for imports from before they were kept."""


class ImportQuery(Paging):
    owner: Name | None = None
    """Only the imports made with tokens of this name."""


class ImportList(Paged[Import]):
    pass


class UndoReport(Output):
    """The counts are of results. Undoing an import again changes nothing."""

    id: str
    dry_run: bool = False
    retracted: int
    reverted: int
    restored: int = 0
    """Results of the version that it replaced, which are back on their boards."""
    kept: int = 0
    """Results that stay because another import or a request also sent them."""
    unlisted: list[str] = []
    """Benchmarks that only this import needed. They leave the lists and search."""
    skipped: list[Skipped]
