"""What an import, and its undoing, report back."""

from app.domain.terms import Comparability
from app.schemas.base import Notice, Output, Paged
from app.schemas.results.result import Config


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


class ImportReport(Output):
    id: str | None
    """For undoing it. Null when nothing was stored: a dry run, or a file that changed nothing."""
    file: str
    format: str
    dry_run: bool = False
    created: int
    updated: int
    unchanged: int
    benchmarks: list[str]
    skipped: list[Skipped] = []
    warnings: list[Notice] = []
    columns: list[ColumnReading] = []
    groups: list[GroupPreview] = []
    """The groups that the file's results would join. Only a dry run lists them."""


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
    benchmarks: list[str]
    undone_at: str | None = None


class ImportList(Paged[Import]):
    pass


class UndoReport(Output):
    """The counts are of results. Undoing an import again changes nothing."""

    id: str
    retracted: int
    reverted: int
    skipped: list[Skipped]
