"""Curves as line charts: one for each group, so that no two lines on a chart are unlike."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from statistics import median_low
from typing import Any

from app.domain.errors import NotFound
from app.domain.names import spell
from app.domain.phrases import settings_text
from app.schemas.analysis.curves import Curve, CurvePoint, CurveSeries
from app.web.charts.axes import Axis, Tick, fitting, linear, logarithmic
from app.web.charts.scatter import MOST_SERIES, Scatter
from app.web.charts.sheets import sheet_of
from app.web.words import axis_title

# Each colour is used twice, solid and dashed.
_MOST_LINES = 2 * MOST_SERIES
_MOST_CHARTS = 6
# Past this, marks would hide their line.
_MOST_MARKS = 60


@dataclass(frozen=True, slots=True)
class Line:
    series: CurveSeries
    title: str
    colour: int
    dashed: bool
    # In SVG's notation, with x from 0 to 100.
    path: str
    band: str | None
    marks: list[tuple[CurvePoint, str, float]]


@dataclass(frozen=True, slots=True)
class LineChart:
    # The axes and their titles. It has no series of its own.
    frame: Scatter
    lines: list[Line]
    left_out: int
    # The conditions of all the charts, which their titles leave out.
    shared: str

    @property
    def remarks(self) -> list[str]:
        said = []
        if self.left_out:
            said.append(f"Only {len(self.lines)} of {len(self.lines) + self.left_out} lines are drawn.")
        if self.shared:
            said.append(f"Settings: {self.shared}.")
        if any(len(line.marks) < len(line.series.points) for line in self.lines):
            said.append("A long line has an even sample of its points marked and listed.")
        if any(line.band for line in self.lines):
            said.append("Bands are 95% intervals.")
        return said + self.frame.remarks


def line_charts(curve: Curve) -> list[LineChart]:
    """A chart for each of the first groups, all on the same axes."""
    groups = [list(series) for _, series in groupby(curve.series, lambda one: one.group_id)][:_MOST_CHARTS]
    points = [point for series in groups for one in series[:_MOST_LINES] for point in one.points]
    if not points:
        return []
    x = _x_axis([point.x for point in points], log=curve.logarithmic)
    y = fitting([end for point in points for end in (point.value, point.low, point.high) if end is not None])
    firsts = [series[0] for series in groups]
    keys = dict.fromkeys(key for first in firsts for key in first.conditions)
    telling = [key for key in keys if len({spell(first.conditions.get(key)) for first in firsts}) > 1]
    shared = "; ".join(_facts(firsts[0], [key for key in keys if key not in telling]))
    y_title = axis_title(curve.metric)
    frames = [Scatter(_title(first, telling), x, y, curve.x, y_title, series=(), left_out=0) for first in firsts]
    return [
        LineChart(
            frame,
            [_line(frame, one, index) for index, one in enumerate(series[:_MOST_LINES])],
            max(0, len(series) - _MOST_LINES),
            shared,
        )
        for frame, series in zip(frames, groups, strict=True)
    ]


def groups_left_out(curve: Curve) -> str:
    groups = len({one.group_id for one in curve.series})
    return f"Only {_MOST_CHARTS} of {groups:,} groups are drawn." if groups > _MOST_CHARTS else ""


def curve_file(curve: Curve, address: str) -> dict[str, Any]:
    """What `charts/curve.svg` draws."""
    if not (charts := line_charts(curve)):
        raise NotFound(
            f"No result has both '{curve.metric.name}' and a number for '{curve.x}'.", code="nothing_to_plot"
        )
    remarks = dict.fromkeys([groups_left_out(curve), *(remark for chart in charts for remark in chart.remarks)])
    return {"curve": curve, "charts": charts, "sheet": sheet_of(curve.benchmark, curve.caveats, address, remarks)}


def _x_axis(xs: Sequence[float], *, log: bool) -> Axis:
    if not log or not any(xs):
        return linear(xs)
    axis = logarithmic([x for x in xs if x])
    if min(xs):
        return axis
    # Training starts at step 0, which a logarithmic axis lacks. It is drawn one power of ten further left.
    return Axis([Tick(10.0 ** (round(math.log10(axis.ticks[0].value)) - 1), "0"), *axis.ticks], logarithmic=True)


def _facts(series: CurveSeries, keys: Sequence[str]) -> list[str]:
    return [f"{key}: {spell(series.conditions.get(key)) or 'not recorded'}" for key in keys]


def _title(series: CurveSeries, telling: Sequence[str]) -> str:
    """What tells a series' group from the other groups in view."""
    return "; ".join([*_facts(series, telling), *[f"Source: {series.source}"] * bool(series.source)]) or "All results"


def _line(frame: Scatter, series: CurveSeries, index: int) -> Line:
    def across(point: CurvePoint) -> float:
        x = max(point.x, frame.x.ticks[0].value)
        return round(100 * frame.x.share(x), 2)

    def trace(points: Sequence[CurvePoint], field: str) -> list[str]:
        return [f"{across(point)},{frame.down(getattr(point, field))}" for point in points]

    # Where an x has several results, the line goes through the middle one, which is a reported figure too.
    at_each_x = [list(points) for _, points in groupby(series.points, lambda point: point.x)]
    middles = [next(p for p in points if p.value == median_low(q.value for q in points)) for points in at_each_x]
    settings = settings_text(series.settings, ", ")
    return Line(
        series=series,
        title=f"{series.method} ({settings})" if settings else series.method,
        colour=index % MOST_SERIES,
        dashed=index >= MOST_SERIES,
        path=" ".join(trace(middles, "value")),
        band=" ".join(trace(middles, "low") + trace(middles[::-1], "high")) if series.uncertainty_kind else None,
        marks=[
            (point, f"{across(point)}%", frame.down(point.value))
            for point in series.points[:: len(series.points) // _MOST_MARKS + 1]
        ],
    )
