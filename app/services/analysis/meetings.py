"""Who meets whom on a board: the contestants of each group. Head to head and standings both start here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

from app.domain.contestants import Contestant, GroupInView, contestants_of
from app.domain.groups import Group, Member
from app.domain.names import Scalar
from app.domain.reported import GroupFigures, PassedOver
from app.schemas.analysis.contests import PassedOverFigure, Variant
from app.schemas.boards.board import Selection
from app.schemas.catalog.metrics import Metric
from app.services import benchmarks
from app.services.boards import grouping
from app.services.boards.grouping import GroupedBoard
from app.services.registry import Read


@dataclass(frozen=True)
class Meeting:
    """One group, with the results of each contestant in it."""

    group: Group
    metric: Metric
    results: Mapping[Contestant, Sequence[Member]]

    @cached_property
    def figures(self) -> GroupFigures[Contestant]:
        return GroupFigures(self.results, self.metric.name, self.metric.direction.sign)


@dataclass(frozen=True, slots=True)
class Meetings:
    grouped: GroupedBoard
    in_groups: Sequence[Meeting]
    # Each contestant's results in all the groups.
    contestants: Mapping[Contestant, Sequence[Member]]

    def variant(self, contestant: Contestant) -> Variant:
        """A contestant as its results spell it. The lowest id decides, whatever the order of writes."""
        members = sorted(self.contestants[contestant], key=lambda member: member.entry.id)
        of_method = (m for c, own in self.contestants.items() if c.method_slug == contestant.method_slug for m in own)
        board, candidates = self.grouped.board, chain(members, of_method)
        keys = [key for key, _ in contestant.settings]
        spelled: dict[str, Scalar] = {}
        while lacking := [key for key in keys if board.label(key) not in spelled]:
            spelled |= board.shown(next(m for m in candidates if not m.settings.keys().isdisjoint(lacking)), lacking)
        settings = {label: spelled[label] for label in map(board.label, keys)}
        method = members[0].entry.method
        return Variant(method=method, method_slug=contestant.method_slug, variant=contestant.variant, settings=settings)


def meetings_of(read: Read, slug: str, selection: Selection, top: int | None = None) -> Meetings:
    """With `top`, only the first results of each group take part."""
    grouped = grouping.group_results(read, grouping.load(read, benchmarks.get(read, slug)), selection)
    rules, default = grouped.board.benchmark.rules, grouped.board.default
    view = [GroupInView(_best(grouped, group, top) if top else group, rules, default) for group in grouped.groups]
    found = [Meeting(g, grouped.metric, held) for g, held in zip(grouped.groups, contestants_of(view), strict=True)]
    contestants: dict[Contestant, list[Member]] = {}
    for meeting in found:
        for contestant, results in meeting.results.items():
            contestants.setdefault(contestant, []).extend(results)
    return Meetings(grouped, found, contestants)


def _best(grouped: GroupedBoard, group: Group, top: int) -> Group:
    kept = {entry.id for _, entry in grouped.ranked(group)[:top]}
    return replace(group, members=[member for member in group.members if member.entry.id in kept])


def passed_over_figures(group: Group, found: Sequence[PassedOver]) -> list[PassedOverFigure]:
    return [
        PassedOverFigure(
            method=figure.entries[0].method,
            value=figure.value,
            source=figure.source,
            results=figure.result_ids,
            group_id=group.id,
            changes_winner=changes_winner,
        )
        for figure, changes_winner in found
    ]
