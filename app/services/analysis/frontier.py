"""Each group's Pareto front over two metrics."""

from app.domain.analysis.pareto import Point, undominated
from app.domain.boards.caveats import about_direction
from app.domain.entries import Entry
from app.domain.errors import Invalid
from app.domain.groups import Group
from app.domain.terms import Direction
from app.schemas.analysis.frontier import Frontier, FrontierGroup, FrontierQuery, TradeOff
from app.schemas.base import Notice
from app.schemas.catalog.metrics import Metric
from app.services import benchmarks
from app.services.boards import grouping, notices
from app.services.boards.grouping import BoardResults, GroupedBoard
from app.services.registry import Read


def frontier(read: Read, slug: str, query: FrontierQuery) -> Frontier:
    return fronts_of(read, grouping.load(read, benchmarks.get(read, slug)), query)


def fronts_of(read: Read, board: BoardResults, query: FrontierQuery) -> Frontier:
    benchmark = board.benchmark
    against = benchmark.metric(query.against)
    if against is benchmark.metric(query.metric):
        raise Invalid.at("query", "against", message=f"must be another metric than '{against.name}'")
    if query.prefer:
        against = against.replace(direction=Direction(query.prefer), direction_assumed=False)
    grouped = grouping.group_results(read, board, query, also=against)
    groups = [_front(grouped, group, against) for group in query.cut(grouped.groups)]
    answer = Frontier(
        **notices.about(grouped, query),
        against=against,
        groups=groups,
        without_metric=grouped.without_metric,
        page=query.of(len(groups), len(grouped.groups)),
    )
    return answer.replace(caveats=[*_about_direction(against), *answer.caveats])


def _about_direction(against: Metric) -> list[Notice]:
    if against.direction.sign:
        return notices.notices(about_direction(against.name, against.direction, assumed=against.direction_assumed))
    message = f"'{against.name}' has no better direction, so there is no front. Choose one with prefer=lower or higher."
    return [Notice(code="no_preference", message=message)]


def _front(grouped: GroupedBoard, group: Group, against: Metric) -> FrontierGroup:
    metric = grouped.metric

    def point(entry: Entry) -> Point:
        return metric.direction.sign * entry.values[metric.name], against.direction.sign * entry.values[against.name]

    entries = [entry for _, entry in grouped.ranked(group)]
    best = undominated([point(entry) for entry in entries]) if metric.direction.sign * against.direction.sign else set()
    front: list[TradeOff] = []
    others: list[TradeOff] = []
    for entry in entries:
        (front if point(entry) in best else others).append(
            TradeOff(
                id=entry.id,
                method=entry.method,
                method_slug=entry.method_slug,
                value=entry.values[metric.name],
                against=entry.values[against.name],
            )
        )
    return FrontierGroup(**dict(grouped.summary(group)), front=front, others=others)
