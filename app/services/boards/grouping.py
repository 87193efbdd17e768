"""A benchmark's results, filtered and grouped. Boards and every question about them start here."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from app.domain import dates
from app.domain.entries import Entry
from app.domain.groups import Group, Member, Split, default_split, form_groups
from app.domain.names import Scalar, fold, natural
from app.domain.ranks import rank
from app.domain.terms import Role
from app.schemas.boards.board import GroupSummary, Selection, View
from app.schemas.catalog.benchmarks import Benchmark
from app.schemas.catalog.metrics import Metric
from app.schemas.catalog.search import Kind
from app.services import names
from app.services.registry import Read
from app.storage import results


@dataclass(frozen=True, slots=True)
class BoardResults:
    """Everyone who competes on a benchmark."""

    benchmark: Benchmark
    members: Sequence[Member]
    # What to call each setting that a result records or the benchmark requires, by its canonical key.
    labels: Mapping[str, str]
    default: Split

    def label(self, key: str) -> str:
        return self.labels.get(key, key)

    def shown(self, member: Member, keys: Iterable[str]) -> dict[str, Scalar]:
        """Some of a result's settings, as a reader should see them."""
        rules = self.benchmark.rules
        return {self.label(key): rules.shown(key, member.entry.config) for key in keys if key in member.settings}

    def differences(self, a: Member, b: Member) -> list[tuple[str, Role, Scalar, Scalar]]:
        """Each setting on which two results differ, with its role and their two values."""
        rules = self.benchmark.rules
        return [
            (key, rules.role(key)[0], rules.shown(key, a.entry.config), rules.shown(key, b.entry.config))
            for key in sorted({*a.settings, *b.settings}, key=natural)
            if a.settings.get(key) != b.settings.get(key)
        ]


@dataclass(frozen=True, slots=True)
class GroupedBoard:
    board: BoardResults
    metric: Metric
    split: Split
    # The results that pass the filters and have the metric: in no order that means anything, and in their groups.
    members: Sequence[Member]
    groups: Sequence[Group]
    without_metric: int

    def ranked(self, group: Group) -> list[tuple[int | None, Entry]]:
        return rank((member.entry for member in group.members), self.metric.name, self.metric.direction)

    def summary(self, group: Group) -> GroupSummary:
        # Spellings may differ within a group. The lowest id lends its own, whatever the order of writes.
        first = min(group.members, key=lambda member: member.entry.id)
        expected = dict.fromkeys((*self.split.keys, *self.split.required))
        return GroupSummary(
            id=group.id,
            conditions=self.board.shown(first, group.conditions),
            not_recorded=[self.board.label(key) for key in expected if key not in first.settings],
            source=first.entry.source if group.split_by_source else None,
            split_by_source=group.split_by_source,
            mixed=[self.board.label(key) for key in group.mixed],
            comparability=group.comparability,
            size=len(group.members),
        )


def load(read: Read, benchmark: Benchmark, *, history: bool = False) -> BoardResults:
    """One query, whatever the size of the board."""
    return from_documents(benchmark, results.documents(read.connection, benchmark.slug, history=history))


def from_documents(benchmark: Benchmark, stored: Iterable[str]) -> BoardResults:
    rules = benchmark.rules
    members = []
    # Most results share a configuration, which is kept once. `repr` keeps 1 and true apart, as a dict would not.
    seen: dict[str, Member] = {}
    spellings: defaultdict[str, set[str]] = defaultdict(set)
    for document in stored:
        entry = results.entry_of(document)
        if twin := seen.get(config := repr(entry.config)):
            members.append(Member(replace(entry, config=twin.entry.config, document=document), twin.settings))
        else:
            settings = rules.read(entry.config)
            members.append(seen.setdefault(config, Member(replace(entry, document=document), settings)))
            for spelling in entry.config:
                if (key := rules.key(spelling)) in settings:
                    spellings[key].add(spelling)
    labels = rules.required | {key: rules.label(key, seen) for key, seen in spellings.items()}
    return BoardResults(benchmark, members, labels, default_split(rules, labels))


def group_results(read: Read, board: BoardResults, selection: Selection, also: Metric | None = None) -> GroupedBoard:
    """`also` is a second metric that results must have."""
    metric = board.benchmark.metric(selection.metric)
    split = _split(board, selection)
    passing = _passing(read, board, selection)
    scored = [member for member in passing if metric.name in member.entry.values]
    if also:
        scored = [member for member in scored if also.name in member.entry.values]
    groups = form_groups(board.benchmark.slug, scored, split, board.default)
    without_metric = len(passing) - len(scored)
    if selection.group:
        groups = [group for group in groups if group.id == selection.group]
        scored = [member for group in groups for member in group.members]
    return GroupedBoard(board, metric, split, scored, groups, without_metric)


def _split(board: BoardResults, selection: Selection) -> Split:
    key = board.benchmark.rules.key
    if selection.view is View.FLAT:
        return Split(())
    if selection.group_by:
        split = Split(tuple(dict.fromkeys(map(key, selection.group_by))), (), selection.by_source)
    else:
        split = Split(board.default.keys, board.default.required, selection.by_source)
    return split.without(map(key, selection.ignore))


def _passing(read: Read, board: BoardResults, selection: Selection) -> Sequence[Member]:
    rules, members = board.benchmark.rules, board.members
    wanted: defaultdict[str, set[str]] = defaultdict(set)
    for pair in selection.where:
        spelling, _, value = pair.partition(":")
        wanted[rules.key(spelling)].add(rules.value(rules.key(spelling), value))
    for key, values in wanted.items():
        members = [m for m in members if m.settings.get(key, "") in values]
    if selection.method:
        slug = names.filter_slug(read, Kind.METHOD, selection.method)
        members = [m for m in members if m.entry.method_slug == slug]
    if selection.paper:
        members = [m for m in members if m.entry.paper_id == selection.paper]
    if selection.evaluator:
        members = [m for m in members if fold(m.entry.evaluator or "") == fold(selection.evaluator)]
    if selection.provenance:
        members = [m for m in members if m.entry.provenance is selection.provenance]
    if selection.date_from or selection.date_to:
        members = [m for m in members if dates.within(m.entry.date, selection.date_from, selection.date_to)]
    return members
