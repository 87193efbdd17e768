"""Two metrics against each other, with each group's Pareto front."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain

from app.domain.figures import readable
from app.domain.names import fold
from app.domain.terms import Unit
from app.schemas.analysis.frontier import Frontier, TradeOff
from app.schemas.catalog.metrics import Metric
from app.services.boards.grouping import GroupedBoard
from app.web.cards import telling_facts, title_of
from app.web.charts.axes import fitting
from app.web.charts.scatter import MOST_SERIES, Point, Scatter, Series
from app.web.words import axis_title

# What a result may be traded against, most telling first: money, time, and the size of the method or of its answers.
_COSTS = (
    (Unit.CURRENCY, re.compile(r"cost|price|usd|\$")),
    (Unit.TIME, re.compile(r"latency|\btime|runtime|second|duration|throughput")),
    (None, re.compile(r"param|flop|macs|compute|size|memory|token|length|character")),
)


def partner(grouped: GroupedBoard) -> Metric | None:
    """The second metric to plot unasked: a cost, else another score, and only then a count such as of test cases."""
    counts = Counter(chain.from_iterable([entry.values for entry, _ in grouped.members]))

    def order(metric: Metric) -> tuple[int, bool, int]:
        name = fold(metric.name)
        kinds = (n for n, (unit, words) in enumerate(_COSTS) if (unit and metric.unit is unit) or words.search(name))
        return next(kinds, len(_COSTS)), not metric.direction.sign, -counts[metric.name]

    others = [m for m in grouped.board.benchmark.metrics if m.name != grouped.metric.name and counts[m.name] > 1]
    return min(others, key=order, default=None)


def trade_off(found: Frontier) -> Scatter | None:
    shown = found.groups[:MOST_SERIES]
    if not shown:
        return None
    series = [
        Series(title_of(facts), group.comparability, _points([*group.front, *group.others]), _points(group.front)[::-1])
        for facts, group in zip(telling_facts(shown), shown, strict=True)
    ]
    every = [point for one in series for point in one.points]
    return Scatter(
        title=f"{found.metric.name} against {found.against.name}",
        x=fitting([point.x for point in every]),
        y=fitting([point.y for point in every]),
        x_title=axis_title(found.against),
        y_title=axis_title(found.metric),
        series=series,
        left_out=found.page.total - len(shown),
    )


def _points(listed: Sequence[TradeOff]) -> list[Point]:
    return [
        Point(one.id, one.method, one.against, one.value, readable(one.against), readable(one.value)) for one in listed
    ]
