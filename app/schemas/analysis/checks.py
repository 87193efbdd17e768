"""A table's figures, set against the record."""

from enum import StrEnum

from app.schemas.analysis.placing import Mismatch
from app.schemas.base import Notice, Output
from app.schemas.imports.reports import Skipped
from app.schemas.results.result import Config


class CellVerdict(StrEnum):
    """The first that applies."""

    AGREES = "agrees"
    DIFFERS = "differs"
    OTHER_SETTINGS = "other_settings"
    UNKNOWN = "unknown"


class KnownFigure(Output):
    result_id: str
    value: float
    """In the table's unit, where both units are known."""
    source: str | None
    locator: str | None
    differences: list[Mismatch]
    """The settings, notes aside, in which it differs from the cell."""


class CheckedCell(Output):
    where: str
    method: str
    """As the table has it."""
    benchmark: str
    """The slug, or the table's name for one that is not known."""
    metric: str | None
    """As the record has it, if it does. Null where neither names one."""
    value: float
    decimals: int
    """How many the table gives."""
    config: Config
    verdict: CellVerdict
    explanation: str
    known: list[KnownFigure]
    """The method's results on that benchmark and metric, those behind the verdict first. At most 20."""


class LeftOut(Output):
    """A result that beats the table's best in its group, by a method that the table lacks."""

    benchmark: str
    metric: str
    conditions: Config
    method: str
    value: float
    result_id: str
    source: str | None
    best_in_table: float


class CheckCounts(Output):
    agrees: int = 0
    differs: int = 0
    other_settings: int = 0
    unknown: int = 0


class Check(Output):
    counts: CheckCounts
    cells: list[CheckedCell]
    left_out: list[LeftOut]
    """Each method's best, and at most 20 methods for a group."""
    skipped: list[Skipped]
    """What could not be read, and so was not checked."""
    warnings: list[Notice]
