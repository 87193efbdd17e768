"""A board as CSV: one row for each result, in the order shown."""

import json
from collections import Counter
from collections.abc import Sequence
from itertools import chain

from app.domain.names import Scalar
from app.exporters.boards.export import Export, Writer
from app.exporters.spreadsheet import csv_text
from app.exporters.wording import sources_words
from app.schemas.boards.board import BoardRow
from app.schemas.results.result import Uncertainty

_LEADING = ("group", "comparability", "rank", "method", "metric", "value")
_DETAILS = ("provenance", "evaluator", "date", "paper_id", "origin_paper_id", "source_url", "status", "id")
_CLOSING = (*_DETAILS, "derived", "caveats", "rank_in_group")
# Further settings share one column, as JSON. Else a board whose results each have their own would be mostly commas.
_MOST_SETTINGS = 200


def _write(export: Export) -> str:
    board, metric = export.board, export.board.metric.name
    rows = [(group, row) for group in board.groups for row in group.results]
    spreads = [row.uncertainty[metric].model_dump() if metric in row.uncertainty else {} for _, row in rows]
    kinds = [kind for kind in Uncertainty.model_fields if any(kind in spread for spread in spreads)]
    keys, settings = _setting_columns(export, [row for _, row in rows])
    sources = ["sources"] if export.query.distinct else []
    taken = {*_LEADING, *kinds, *_CLOSING, *sources}
    header = [*_LEADING, *kinds, *(f"{key} (setting)" if key.lower() in taken else key for key in keys), *_CLOSING]
    caveats = " ".join(caveat.message for caveat in board.caveats)

    lines: list[Sequence[Scalar]] = [header + sources]
    for index, (group, row) in enumerate(rows):
        cells: list[Scalar] = [group.id, group.comparability, row.rank, row.method, metric, row.value]
        cells += [*map(spreads[index].get, kinds), *settings[index], *(getattr(row, name) for name in _DETAILS)]
        cells += [metric in row.derived, "" if index else caveats, row.rank_in_group]
        lines.append([*cells, sources_words(row)] if sources else cells)
    return csv_text(lines)


def _setting_columns(export: Export, rows: Sequence[BoardRow]) -> tuple[list[str], list[list[Scalar]]]:
    """Their headings, and each row's cells under them."""
    rules = export.benchmark.rules
    labels = {rules.key(setting.key): setting.key for setting in export.board.settings}
    recorded = [rules.all_shown(row.config) for row in rows]
    if len(labels) <= _MOST_SETTINGS:
        return list(labels.values()), [[values.get(key) for key in labels] for values in recorded]
    commonest = dict(Counter(chain.from_iterable(recorded)).most_common(_MOST_SETTINGS))
    keys = [key for key in labels if key in commonest]
    cells = []
    for values in recorded:
        others = {labels.get(key, key): value for key, value in values.items() if key not in commonest}
        cells.append([*map(values.get, keys), json.dumps(others, ensure_ascii=False) if others else ""])
    return [*(labels[key] for key in keys), "other settings"], cells


WRITER = Writer(".csv", "csv", "text/csv", "The rows of a board as CSV, in the order shown.", _write)
