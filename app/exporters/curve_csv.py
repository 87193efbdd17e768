"""A curve as CSV: one row for each point."""

import json

from app.exporters.spreadsheet import csv_text
from app.schemas.analysis.curves import Curve

_HEADER = (
    "method", "settings", "group_id", "conditions", "comparability", "x", "label", "metric", "value", "low", "high",
    "source", "result_id",
)  # fmt: skip


def curve_csv(curve: Curve) -> str:
    rows = [
        (
            *(one.method, json.dumps(one.settings, ensure_ascii=False)),
            *(one.group_id, json.dumps(one.conditions, ensure_ascii=False), one.comparability),
            *(point.x, point.label, curve.metric.name, point.value, point.low, point.high),
            *(point.source, point.result_id),
        )
        for one in curve.series
        for point in one.points
    ]
    return csv_text([_HEADER, *rows])
