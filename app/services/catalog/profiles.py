"""Where a method's results, or a paper's, stand: each board once."""

from itertools import islice
from typing import Literal

from app.domain.names import natural
from app.domain.terms import Role
from app.schemas.boards.board import Selection
from app.schemas.catalog.profiles import Profile, ProfileBoard, ProfileQuery, ProfileResult
from app.schemas.catalog.search import Kind
from app.services import benchmarks, names
from app.services.boards import grouping
from app.services.boards.grouping import BoardResults
from app.services.catalog import papers
from app.services.registry import Read
from app.storage import results

_Link = Literal["method_slug", "paper_id"]


def method_profile(read: Read, slug: str, query: ProfileQuery) -> Profile:
    return _profile(read, "method_slug", names.get(read, Kind.METHOD, slug).slug, query)


def paper_profile(read: Read, id: str, query: ProfileQuery) -> Profile:
    return _profile(read, "paper_id", papers.get(read, id).id, query)


def _profile(read: Read, link: _Link, value: str, query: ProfileQuery) -> Profile:
    slugs = results.linked(read.connection, "benchmark", link, value)
    shown = query.cut(slugs)
    known = benchmarks.resolve(read, shown)
    boards = [_on_board(read, grouping.load(read, known[slug]), link, value, query.top) for slug in shown]
    return Profile.of(boards, len(slugs), query)


def _on_board(read: Read, board: BoardResults, link: _Link, value: str, top: int) -> ProfileBoard:
    benchmark = board.benchmark
    own = {member.entry.id: member for member in board.members if getattr(member.entry, link) == value}
    metric = benchmark.leading({name for member in own.values() for name in member.entry.values})
    grouped = grouping.group_results(read, board, Selection.model_construct(metric=metric.name))
    first = next(iter(own.values())).settings.items()
    differing = {key for member in own.values() for key, _ in member.settings.items() ^ first}
    keys = sorted((key for key in differing if benchmark.rules.role(key)[0] is not Role.NOTE), key=natural)
    placed = (
        ProfileResult(
            id=entry.id,
            method=entry.method,
            value=entry.values[metric.name],
            rank=rank,
            of=len(group.members),
            group_id=group.id,
            comparability=group.comparability,
            settings=board.shown(own[entry.id], keys),
        )
        for group in grouped.groups
        for rank, entry in grouped.ranked(group)
        if entry.id in own
    )
    return ProfileBoard(
        benchmark=benchmark.slug,
        title=benchmark.title,
        does_not_mean=benchmark.does_not_mean,
        metric=metric.name,
        unit=metric.unit,
        direction=metric.direction,
        results=list(islice(placed, top)),
        total=len(own),
    )
