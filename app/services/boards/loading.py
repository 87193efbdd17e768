"""Loading a board. A worker keeps the large ones, and after a write reads only what the change log says has changed.

A kept board is used as it is only at the very revision that the reader's snapshot has, so it is never stale.
"""

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from app.domain.groups import Group, GroupKey, Member, in_board_order, new_group
from app.schemas.catalog.benchmarks import Benchmark
from app.services.boards.board_results import (
    BoardResults,
    earliest_with_each_setting,
    from_members,
    from_stored,
    read_settings,
)
from app.services.registry import Read
from app.storage import boards as store
from app.storage.boards import LogMark

# A board of more results than this is kept.
_LARGE = 1000
# What a result weighs once it is decoded and ranked, besides as much again as its JSON; and what a setting does.
_RESULT_BYTES, _SETTING_BYTES = 400, 200
# Catching up shifts a list for each changed result, so past this many it is quicker to load the board again.
_MOST_CHANGES = 2000
# Changes to these leave results as they are. Any kind that is not named here has the board loaded again.
_KINDS_WITHOUT_EFFECT = frozenset(
    {"paper", "token", "suggestion", "run", "study", "dispute", "import", "suite", "snapshot"}
)
_REVISION_FIELDS = {"revision", "updated_at"}


@dataclass(frozen=True, slots=True)
class _CachedBoard:
    board: BoardResults
    by_id: Mapping[str, Member]
    # The end of the log when the board was as it is here.
    mark: LogMark
    bytes_per_result: int


def load(read: Read, benchmark: Benchmark, *, history: bool = False) -> BoardResults:
    """A fixed number of queries, whatever the size of the board."""
    if not history and (kept := _from_cache(read, benchmark)):
        return kept
    board = from_stored(benchmark, store.of_benchmark(read.connection, benchmark.slug, history=history))
    return board if history else _cache_large(read, [board])[benchmark.slug]


def load_many(read: Read, benchmarks: Iterable[Benchmark]) -> dict[str, BoardResults]:
    """Several boards by their slugs. Those that are not kept take two queries in all."""
    asked = {benchmark.slug: benchmark for benchmark in benchmarks}
    kept = {slug: board for slug, benchmark in asked.items() if (board := _from_cache(read, benchmark))}
    stored = store.of_benchmarks(read.connection, asked.keys() - kept.keys())
    return kept | _cache_large(read, [from_stored(asked[slug], stored[slug]) for slug in stored])


def _from_cache(read: Read, benchmark: Benchmark) -> BoardResults | None:
    kept: _CachedBoard | None = read.cache.get(("board", benchmark.slug))
    if kept and kept.board.benchmark.model_dump() != benchmark.model_dump():
        kept = _apply_changes(read, kept, benchmark)
        if kept:
            _put(read, kept)
    return kept.board if kept else None


def _cache_large(read: Read, boards: Sequence[BoardResults]) -> dict[str, BoardResults]:
    """Keeps the large ones, and returns all by their slugs."""
    by_slug = {board.benchmark.slug: board for board in boards}
    large = [board for board in boards if len(board.members) > _LARGE and read.cache.capacity]
    if large and (mark := store.end_of_log(read.connection)):
        for board in large:
            settings = sum({id(member.settings): len(member.settings) for member in board.members}.values())
            size = sum(map(len, board.documents.values())) + _SETTING_BYTES * settings
            by_id = {member.entry.id: member for member in board.members}
            kept = _CachedBoard(replace(board, documents={}), by_id, mark, _RESULT_BYTES + size // len(by_id))
            _put(read, kept)
            by_slug[board.benchmark.slug] = kept.board
    return by_slug


def _put(read: Read, kept: _CachedBoard) -> None:
    read.cache.put(("board", kept.board.benchmark.slug), kept, kept.bytes_per_result * len(kept.by_id))


def _apply_changes(read: Read, kept: _CachedBoard, benchmark: Benchmark) -> _CachedBoard | None:
    """Brings a kept board up to the reader's snapshot. None where it has to be loaded again instead."""
    connection, old = read.connection, kept.board
    # A new role, alias or metric changes how every result is read.
    if old.benchmark.model_dump(exclude=_REVISION_FIELDS) != benchmark.model_dump(exclude=_REVISION_FIELDS):
        return None
    mark = store.end_of_log(connection)
    # The snapshot may be older than the kept board, too far ahead of it, or of a database restored from a backup.
    if not (mark and 0 < mark.seq - kept.mark.seq <= 10 * len(old.members) and store.log_holds(connection, kept.mark)):
        return None
    changes = [
        row
        for row in store.changes_since(connection, benchmark.slug, kept.mark)
        if row.kind not in _KINDS_WITHOUT_EFFECT
    ]
    if len(changes) > _MOST_CHANGES or any(row.kind != "result" for row in changes):
        return None
    ids = {row.subject for row in changes}
    # A changed result is taken off, and put back as it now is if it is still on the board.
    removed = [kept.by_id[id] for id in ids if id in kept.by_id]
    added = read_settings(benchmark.rules, store.active_among(connection, benchmark.slug, ids).entries)

    by_id = dict(kept.by_id)
    for member in removed:
        del by_id[member.entry.id]
    by_id.update({member.entry.id: member for member in added})
    return replace(kept, board=_board_after(old, benchmark, removed, added), by_id=by_id, mark=mark)


def _board_after(
    old: BoardResults, benchmark: Benchmark, removed: Sequence[Member], added: Sequence[Member]
) -> BoardResults:
    members = _members_after(old.members, removed, added)
    firsts = {member.entry.id: member for member in old.earliest.values()}
    if any(member.entry.id in firsts for member in removed):
        earliest = earliest_with_each_setting(members)
    else:
        earliest = earliest_with_each_setting(sorted([*firsts.values(), *added], key=_seq))
    board = from_members(benchmark, members, earliest)
    # A reader's own regrouping is left behind, or everybody would pay for it after each write.
    for (metric, split), groups in list(old.groupings.items()):
        if split == old.default == board.default:
            board.groupings[metric, split] = _groups_after(board, metric, groups, removed, added)
    return board


def _groups_after(
    board: BoardResults, metric: str, old: Sequence[Group], removed: Sequence[Member], added: Sequence[Member]
) -> list[Group]:
    """A group that no change touches stays the same object, and so keeps its ranks and what was found in it."""
    split = board.default

    def by_group(members: Sequence[Member]) -> defaultdict[GroupKey, list[Member]]:
        found = defaultdict(list)
        for member in members:
            if metric in member.entry.values:
                found[split.key_of(member)].append(member)
        return found

    groups, leaving, joining = {group.key: group for group in old}, by_group(removed), by_group(added)
    for key in {*leaving, *joining}:
        before = groups.pop(key).members if key in groups else ()
        if members := _members_after(before, leaving[key], joining[key]):
            groups[key] = new_group(board.benchmark.slug, key, members, split, split)
    return in_board_order(groups.values(), split)


def _members_after(before: Sequence[Member], removed: Iterable[Member], added: Iterable[Member]) -> list[Member]:
    members = list(before)
    for member in removed:
        del members[bisect_left(members, _seq(member), key=_seq)]
    for member in added:
        insort(members, member, key=_seq)
    return members


def _seq(member: Member) -> int:
    return member.entry.seq
