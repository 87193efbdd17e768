"""A benchmark's results, filtered and grouped. Boards and every question about them start here."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from app.domain import dates
from app.domain.boards.repeats import Repeats, find_repeats
from app.domain.entries import Entry
from app.domain.groups import Group, Member, Split, form_groups
from app.domain.names import fold
from app.domain.ranks import rank
from app.domain.settings import as_note
from app.schemas.boards.board import GroupSummary, Selection, View
from app.schemas.catalog.benchmarks import Benchmark
from app.schemas.catalog.metrics import Metric
from app.schemas.catalog.search import Kind
from app.services import names
from app.services.boards.board_results import BoardResults, from_stored
from app.services.boards.loading import load
from app.services.registry import Read
from app.storage import boards as store

__all__ = ["BoardResults", "GroupedBoard", "filter_and_group", "from_documents", "group_results", "load"]

# Where each result has settings of its own, every group would list all those of the others.
_MOST_NOT_RECORDED = 200
_SEPARATORS = re.compile(r"[ _-]")


@dataclass(frozen=True, slots=True)
class GroupedBoard:
    board: BoardResults
    metric: Metric
    split: Split
    # Of the results that pass the filters and have the metric.
    groups: Sequence[Group]
    without_metric: int

    @property
    def members(self) -> Sequence[Member]:
        return list(chain.from_iterable([group.members for group in self.groups]))

    @property
    def size(self) -> int:
        return sum([len(group.members) for group in self.groups])

    def ranked(self, group: Group) -> Sequence[tuple[int | None, Entry]]:
        name, direction = self.metric.name, self.metric.direction
        return group.memo(("ranked", name, direction), lambda: rank(group.entries, name, direction))

    def repeats(self, group: Group) -> Sequence[Repeats]:
        return group.memo("repeats", lambda: find_repeats(group.members, self.board.benchmark.rules))

    def summary(self, group: Group) -> GroupSummary:
        # Spellings may differ within a group. The earliest result lends its own, so no later one can change them.
        first, board, split = group.members[0], self.board, self.split
        expected = chain(split.keys, (key for key in split.required if key not in split.places))
        lacking = islice((key for key in expected if key not in first.settings), _MOST_NOT_RECORDED)
        return GroupSummary(
            id=group.id,
            conditions=board.shown(first, group.conditions),
            not_recorded=list(map(board.label, lacking)),
            source=first.entry.source if group.split_by_source else None,
            split_by_source=group.split_by_source,
            mixed=list(map(board.label, group.mixed)),
            comparability=group.comparability,
            size=len(group.members),
        )


def from_documents(benchmark: Benchmark, stored: Iterable[str]) -> BoardResults:
    """A board of just these results, taken to be in the order of writing."""
    documents = list(stored)
    return from_stored(benchmark, store.decode(documents, range(len(documents))))


def group_results(read: Read, board: BoardResults, selection: Selection, also: Metric | None = None) -> GroupedBoard:
    """`also` is a second metric that results must have."""
    return filter_and_group(board, selection, names.filter_slug(read, Kind.METHOD, selection.method), also)


def filter_and_group(
    board: BoardResults, selection: Selection, method_slug: str | None = None, also: Metric | None = None
) -> GroupedBoard:
    """The same without the database, given the slug of the method that the selection names."""
    metric, split = board.benchmark.metric(selection.metric), _split(board, selection)
    passing = _passing(board, selection, method_slug)
    if also or len(passing) < len(board.members):
        needed = {metric.name, (also or metric).name}
        scored = [member for member in passing if member.entry.values.keys() >= needed]
        groups: Sequence[Group] = form_groups(board.benchmark.slug, scored, split, board.default)
    else:
        groups = board.groups(metric.name, split)
    without_metric = len(passing) - sum([len(group.members) for group in groups])
    if selection.group:
        groups = [group for group in groups if group.id == selection.group]
    return GroupedBoard(board, metric, split, groups, without_metric)


def _split(board: BoardResults, selection: Selection) -> Split:
    key, default = board.benchmark.rules.key, board.default
    if selection.view is View.FLAT:
        return Split(())
    if selection.group_by:
        split = Split(tuple(dict.fromkeys(map(key, selection.group_by))), (), selection.by_source)
    else:
        split = Split(default.keys, default.required, by_source=True) if selection.by_source else default
    return split.without(map(key, selection.ignore)) if selection.ignore else split


def _passing(board: BoardResults, selection: Selection, method_slug: str | None) -> Sequence[Member]:
    rules, members = board.benchmark.rules, board.members
    wanted: defaultdict[str, set[str]] = defaultdict(set)
    for pair in selection.where:
        spelling, _, value = pair.partition(":")
        wanted[rules.key(spelling)].add(rules.value(rules.key(spelling), value))
    for key, values in wanted.items():
        note = as_note(key)
        members = [m for m in members if (m.settings.get(key) or m.settings.get(note, "")) in values]
    if method_slug is not None:
        members = [m for m in members if m.entry.method_slug == method_slug]
    if selection.method_contains:
        matching = _names_containing(selection.method_contains, {m.entry.method for m in members})
        members = [m for m in members if m.entry.method in matching]
    if selection.paper:
        members = [m for m in members if m.entry.paper_id == selection.paper]
    if selection.evaluator:
        members = [m for m in members if fold(m.entry.evaluator or "") == fold(selection.evaluator)]
    if selection.provenance:
        members = [m for m in members if m.entry.provenance is selection.provenance]
    if selection.date_from or selection.date_to:
        members = [m for m in members if dates.within(m.entry.date, selection.date_from, selection.date_to)]
    return members


def _names_containing(text: str, methods: Iterable[str]) -> set[str]:
    """The names that hold every word of the text. Separators do not count, so `gpt4` is part of `GPT-4o`."""
    words = set(_SEPARATORS.split(fold(text)))
    joined = ((name, _SEPARATORS.sub("", fold(name))) for name in methods)
    return {name for name, letters in joined if all(word in letters for word in words)}
