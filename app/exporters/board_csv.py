"""A board as CSV: one row for each result, in the order shown."""

import csv
import io

from app.domain.figures import figure
from app.domain.names import Scalar, spell
from app.exporters.export import Export, Writer
from app.schemas.results.result import Uncertainty

_DETAILS = ("provenance", "evaluator", "date", "paper_id", "origin_paper_id", "source_url", "status", "id")
_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def csv_cell(value: Scalar) -> str:
    """A spreadsheet runs text that starts like a formula, unless an apostrophe comes first. Numbers are safe."""
    if not isinstance(value, str):
        return figure(value) if isinstance(value, float) else spell(value)
    return f"'{value}" if value.startswith(("\t", "\r", "\n")) or value.lstrip().startswith(_FORMULA_STARTS) else value


def _write(export: Export) -> str:
    board, rules, metric = export.board, export.benchmark.rules, export.board.metric.name
    rows = [(group, row) for group in board.groups for row in group.results]
    spreads = [row.uncertainty[metric].model_dump() if metric in row.uncertainty else {} for _, row in rows]
    kinds = [kind for kind in Uncertainty.model_fields if any(kind in spread for spread in spreads)]
    own = ["group", "comparability", "rank", "method", "metric", "value", *kinds]
    closing = [*_DETAILS, "derived", "caveats"]
    keys = [setting.key for setting in board.settings]
    caveats = " ".join(caveat.message for caveat in board.caveats)

    text = io.StringIO()
    # Text is always quoted, so that a spreadsheet which splits on semicolons cannot start a cell inside it.
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)
    writer.writerow(
        map(csv_cell, [*own, *(f"{key} (setting)" if key.lower() in own + closing else key for key in keys), *closing])
    )
    for index, ((group, row), spread) in enumerate(zip(rows, spreads, strict=True)):
        cells = [group.id, group.comparability, row.rank, row.method, metric, row.value, *map(spread.get, kinds)]
        cells += [rules.shown(rules.key(key), row.config) for key in keys]
        cells += [*(getattr(row, name) for name in _DETAILS), metric in row.derived, "" if index else caveats]
        writer.writerow(map(csv_cell, cells))
    return text.getvalue()


WRITER = Writer(".csv", "csv", "text/csv", "The rows of a board as CSV, in the order shown.", _write)
