"""Two metrics against each other, with each group's Pareto front."""

from collections import Counter
from collections.abc import Sequence

from app.domain.terms import Unit
from app.schemas.analysis.frontier import Frontier, TradeOff
from app.schemas.catalog.metrics import Metric
from app.services.boards.grouping import GroupedBoard
from app.web.cards import telling_facts, title_of
from app.web.charts.axes import fitting
from app.web.charts.scatter import MOST_SERIES, Point, Scatter, Series
from app.web.words import axis_title, short

_COSTS = (Unit.TIME, Unit.COUNT, Unit.CURRENCY)


def partner(grouped: GroupedBoard) -> Metric | None:
    """The second metric to plot unasked: a cost if there is one, or else the one that most results have."""
    counts = Counter(name for entry, _ in grouped.members for name in entry.values)
    others = [m for m in grouped.board.benchmark.metrics if m.name != grouped.metric.name and counts[m.name] > 1]
    return max(others, key=lambda metric: (metric.unit in _COSTS, counts[metric.name]), default=None)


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
    return [Point(one.id, one.method, one.against, one.value, short(one.against), short(one.value)) for one in listed]
