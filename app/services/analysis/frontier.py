"""Each group's Pareto front over two metrics."""

from app.domain.caveats import about_direction
from app.domain.entries import Entry
from app.domain.errors import Invalid
from app.domain.groups import Group
from app.domain.pareto import Point, undominated
from app.domain.terms import Direction
from app.schemas.analysis.frontier import Frontier, FrontierGroup, FrontierQuery, TradeOff
from app.schemas.base import Notice
from app.schemas.catalog.metrics import Metric
from app.services import benchmarks
from app.services.boards import grouping, notices
from app.services.boards.grouping import Layout
from app.services.registry import Read


def frontier(read: Read, slug: str, query: FrontierQuery) -> Frontier:
    benchmark = benchmarks.get(read, slug)
    against = benchmark.metric(query.against)
    if against is benchmark.metric(query.metric):
        raise Invalid.at("query", "against", message=f"must be another metric than '{against.name}'")
    if query.prefer:
        against = against.but(direction=Direction(query.prefer), direction_assumed=False)
    layout = grouping.lay_out(read, grouping.load(read, benchmark), query, also=against)
    groups = [_front(layout, group, against) for group in layout.groups[query.offset :][: query.page_size]]
    answer = Frontier(
        **notices.about(layout, query),
        against=against,
        groups=groups,
        without_metric=layout.without_metric,
        page=query.of(len(groups), len(layout.groups)),
    )
    return answer.but(caveats=[*_about_direction(against), *answer.caveats])


def _about_direction(against: Metric) -> list[Notice]:
    if against.direction.sign:
        return notices.notices(about_direction(against.name, against.direction, assumed=against.direction_assumed))
    message = f"'{against.name}' has no better direction, so there is no front. Choose one with prefer=lower or higher."
    return [Notice(code="no_preference", message=message)]


def _front(layout: Layout, group: Group, against: Metric) -> FrontierGroup:
    metric = layout.metric

    def point(entry: Entry) -> Point:
        return metric.direction.sign * entry.values[metric.name], against.direction.sign * entry.values[against.name]

    entries = [entry for _, entry in layout.ranked(group)]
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
    return FrontierGroup(**dict(layout.summary(group)), front=front, others=others)
