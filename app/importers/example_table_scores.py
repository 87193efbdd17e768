"""One example's score, as a cell of a long table holds it."""

from math import nan
from typing import Any

from app.importers.cells import Cell, read_cell
from app.schemas.fields import LARGEST

_VERDICTS = dict.fromkeys(("true", "yes", "pass", "passed", "correct", "right", "success"), 1.0) | dict.fromkeys(
    ("false", "no", "fail", "failed", "incorrect", "wrong", "failure"), 0.0
)


class Percent(float):
    """A score that was written with a percent sign."""


def score_of(cell: Any, decimal: str | None = None) -> float | None:
    """A cell's score. It is NaN where the cell is empty, and None where it holds something else."""
    if isinstance(cell, str) and (decimal == "," or "_" in cell):
        return _written(cell, decimal)
    try:
        score = float(cell)
    except (TypeError, ValueError, OverflowError):
        return _written(cell, decimal) if isinstance(cell, str) else nan if cell is None else None
    return None if abs(score) > LARGEST else score


def _written(text: str, decimal: str | None) -> float | None:
    if (verdict := _VERDICTS.get(text.strip().lower())) is not None:
        return verdict
    cell = read_cell(text.strip(), decimal)
    if isinstance(cell, Cell):
        return Percent(cell.value) if cell.percent else cell.value
    return nan if cell is None else None
