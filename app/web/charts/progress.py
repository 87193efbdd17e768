"""Progress over time, inside each group: a record set under other conditions is not a record."""

import datetime
from collections.abc import Sequence

from app.domain.dates import first_day, last_day
from app.domain.figures import readable
from app.domain.groups import Group
from app.domain.terms import Status
from app.services.boards.grouping import GroupedBoard
from app.web.cards import telling_facts, title_of
from app.web.charts.axes import calendar, fitting
from app.web.charts.scatter import MOST_SERIES, Point, Scatter, Series
from app.web.words import axis_title


def progress(grouped: GroupedBoard) -> Scatter | None:
    """None unless some group has results from two dates."""
    metric = grouped.metric
    plotted = ((group, _points(group, grouped)) for group in grouped.groups)
    dated = [(group, points) for group, points in plotted if len({point.x for point in points}) > 1]
    if not dated:
        return None
    shown = dated[:MOST_SERIES]
    titles = map(title_of, telling_facts([grouped.summary(group) for group, _ in shown]))
    series = [
        Series(title, group.comparability, points, _records(points, metric.direction.sign))
        for title, (group, points) in zip(titles, shown, strict=True)
    ]
    every = [point for one in series for point in one.points]
    return Scatter(
        title=f"{metric.name} over time",
        x=calendar([int(point.x) for point in every]),
        y=fitting([point.y for point in every]),
        x_title="Date",
        y_title=axis_title(metric),
        series=series,
        left_out=len(dated) - len(shown),
    )


def _points(group: Group, grouped: GroupedBoard) -> list[Point]:
    name, sign = grouped.metric.name, grouped.metric.direction.sign
    points = [
        Point(entry.id, entry.method, _middle(entry.date), entry.values[name], entry.date, readable(entry.values[name]))
        for entry, _ in group.members
        if entry.date and entry.status is Status.ACTIVE
    ]
    return sorted(points, key=lambda point: (point.x, -sign * point.y, point.id))


def _middle(date: str) -> int:
    """The day that stands for a date, which may be a whole month or year."""
    return sum(datetime.date.fromisoformat(day).toordinal() for day in (first_day(date), last_day(date))) // 2


def _records(points: Sequence[Point], sign: int) -> list[Point]:
    records: list[Point] = []
    for point in points if sign else ():
        if not records or sign * point.y > sign * records[-1].y:
            records.append(point)
    return records
