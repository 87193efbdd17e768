"""Where sources report one contestant differently, on every board."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from app.domain.boards.repeats import Repeats, disagreeing, find_repeats
from app.domain.entries import Entry
from app.domain.figures import difference
from app.domain.groups import Group, form_groups
from app.domain.names import fold, natural
from app.domain.terms import Direction, Role
from app.schemas.boards.board import Quote
from app.schemas.boards.disagreements import Disagreement, DisagreementList, DisagreementQuery
from app.schemas.catalog.search import Kind
from app.services import benchmarks, names
from app.services.boards.board_encoding import quote_of
from app.services.boards.board_results import BoardResults, from_stored
from app.services.registry import BoardRevision, Read
from app.storage import boards as store

_KEY = "disagreements"
# How many boards' results are in memory at once.
_AT_A_TIME = 200
_BOARD_BYTES = 300


class _Found(NamedTuple):
    """A board's disagreements at one revision: the method's slug and the JSON of each."""

    revision: BoardRevision
    items: Sequence[tuple[str, str]]


def list_disagreements(read: Read, query: DisagreementQuery) -> DisagreementList:
    """By benchmark and metric, and then the widest first."""
    if query.benchmark:
        benchmark = benchmarks.named(read, query.benchmark)
        found = _on_boards(read, {benchmark.slug: (benchmark.revision, benchmark.updated_at)})
    else:
        found = _on_boards(read, store.revisions(read.connection))
        size = sum(_BOARD_BYTES + sum(200 + len(item) for _, item in one.items) for one in found.values())
        read.cache.put(_KEY, found, size)
    method = query.method and names.named(read, Kind.METHOD, query.method).slug
    items = [item for slug in sorted(found) for of, item in found[slug].items if method in (None, of)]
    on_page = query.cut(items)
    return DisagreementList.of(list(map(Disagreement.model_validate_json, on_page)), len(items), query)


def _on_boards(read: Read, revisions: Mapping[str, BoardRevision]) -> dict[str, _Found]:
    """Only the boards whose revision has changed are read, and of them only the methods with several sources."""
    cached: Mapping[str, _Found] = read.cache.get(_KEY) or {}
    found = {slug: cached[slug] for slug in revisions if slug in cached and cached[slug].revision == revisions[slug]}
    changed = sorted(revisions.keys() - found.keys())
    found |= {slug: _Found(revisions[slug], ()) for slug in changed}
    for start in range(0, len(changed), _AT_A_TIME):
        candidates = store.from_several_sources(read.connection, changed[start : start + _AT_A_TIME])
        for slug, benchmark in benchmarks.resolve(read, candidates).items():
            items = _on_board(from_stored(benchmark, candidates[slug]))
            found[slug] = _Found(revisions[slug], [(item.method_slug, item.model_dump_json()) for item in items])
    return found


def _on_board(board: BoardResults) -> list[Disagreement]:
    benchmark = board.benchmark
    # A size or a count describes a result, and is no score to disagree on.
    places = {m.name: place for place, m in enumerate(benchmark.metrics) if m.direction is not Direction.NEUTRAL}
    found = [
        _disagreement(board, group, repeats, metric, entries)
        for group in form_groups(benchmark.slug, board.members, board.default, board.default)
        for repeats in find_repeats(group.members, benchmark.rules)
        for metric, entries in _by_metric(repeats)
        if metric in places
    ]
    return sorted(found, key=lambda one: (places[one.metric], -one.spread, natural(fold(one.method)), one.group_id))


def _by_metric(repeats: Repeats) -> Iterator[tuple[str, list[Entry]]]:
    """Each metric on which these results disagree, with the results that report it."""
    for metric in dict.fromkeys(name for entry, _ in repeats for name in entry.values):
        if entries := disagreeing([member for member in repeats if metric in member.entry.values], metric):
            yield metric, entries


def _disagreement(
    board: BoardResults, group: Group, repeats: Repeats, metric: str, entries: Sequence[Entry]
) -> Disagreement:
    benchmark, first = board.benchmark, repeats[0]
    figures = sorted([Quote(**quote_of(entry, metric)) for entry in entries], key=lambda quote: quote.value)
    return Disagreement(
        benchmark=benchmark.slug,
        benchmark_title=benchmark.title,
        metric=metric,
        method=first.entry.method,
        method_slug=first.entry.method_slug,
        settings=board.shown(first, [key for key in first.settings if benchmark.rules.role(key)[0] is Role.METHOD]),
        group_id=group.id,
        conditions=board.shown(first, group.conditions),
        spread=difference(figures[-1].value, figures[0].value),
        figures=figures,
    )
