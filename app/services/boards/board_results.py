"""All the results of one benchmark, with their settings as it reads them."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain

from msgspec.json import encode

from app.domain.entries import Entry
from app.domain.groups import Group, Member, Split, default_split, form_groups
from app.domain.memo import Memoized
from app.domain.names import Scalar, natural
from app.domain.settings import Rules, Settings, as_note, unmarked
from app.domain.terms import Role, Status
from app.schemas.catalog.benchmarks import Benchmark
from app.storage.boards import Stored

# Readers can ask for any number of metrics and splits. A board remembers the latest few.
_MOST_GROUPINGS = 3

# The name of a metric, and a split.
Grouping = tuple[str, Split]


@dataclass(frozen=True, slots=True)
class BoardResults(Memoized):
    """Requests may share one, so it is never changed."""

    benchmark: Benchmark
    # Earliest first.
    members: Sequence[Member]
    # The earliest result that records each setting, by its canonical key.
    earliest: Mapping[str, Member]
    # What to call each setting that a result records or the benchmark requires.
    labels: Mapping[str, str]
    default: Split
    # The results' stored JSON, by id. A board that is kept between requests does without it.
    documents: Mapping[str, str]
    groupings: dict[Grouping, Sequence[Group]] = field(default_factory=dict, init=False, repr=False, compare=False)

    def label(self, key: str) -> str:
        return self.labels.get(key) or self.labels.get(as_note(key), key)

    def shown(self, member: Member, keys: Iterable[str]) -> dict[str, Scalar]:
        """Some of a result's settings, as a reader should see them."""
        values = self.benchmark.rules.all_shown(member.entry.config)
        return {self.label(key): values[unmarked(key)] for key in keys if key in member.settings}

    def differences(self, a: Member, b: Member) -> list[tuple[str, Role, Scalar, Scalar]]:
        """Each setting on which two results differ, with its role and their two values."""
        rules = self.benchmark.rules
        ours, theirs = rules.all_shown(a.entry.config), rules.all_shown(b.entry.config)
        keys = {key for key in (*a.settings, *b.settings) if a.settings.get(key) != b.settings.get(key)}
        # A setting that is a note on only one side is listed once, as the condition that it is on the other.
        keys -= {as_note(key) for key in keys}
        return [
            (key, rules.role(key)[0], ours.get(unmarked(key)), theirs.get(unmarked(key)))
            for key in sorted(keys, key=lambda key: natural(unmarked(key)))
        ]

    def groups(self, metric: str, split: Split) -> Sequence[Group]:
        """The groups of all the results that have this metric."""
        if (groups := self.groupings.get((metric, split))) is None:
            scored = [member for member in self.members if metric in member.entry.values]
            groups = self.groupings[metric, split] = form_groups(self.benchmark.slug, scored, split, self.default)
            for oldest in list(self.groupings)[:-_MOST_GROUPINGS]:
                self.groupings.pop(oldest, None)
        return groups

    def metric_counts(self) -> Counter[str]:
        """How many active results have each metric."""
        active = Status.ACTIVE
        return self.memo(
            "metric counts",
            lambda: Counter(chain.from_iterable([m.entry.values for m in self.members if m.entry.status is active])),
        )


def from_stored(benchmark: Benchmark, stored: Stored) -> BoardResults:
    members = read_settings(benchmark.rules, stored.entries)
    return from_members(benchmark, members, earliest_with_each_setting(members), stored.documents)


def from_members(
    benchmark: Benchmark,
    members: Sequence[Member],
    earliest: Mapping[str, Member],
    documents: Mapping[str, str] | None = None,
) -> BoardResults:
    """A setting is spelled as the benchmark or else its earliest result has it, so no later one can respell it."""
    rules, labels = benchmark.rules, dict(benchmark.rules.required)
    for entry, _ in {member.entry.id: member for member in earliest.values()}.values():
        for key, spelling in rules.keys_of(entry.config, entry.note_settings).items():
            if earliest[key].entry is entry:
                labels.setdefault(key, rules.label(key, spelling))
    return BoardResults(benchmark, members, earliest, labels, default_split(rules, labels), documents or {})


def read_settings(rules: Rules, entries: Iterable[Entry]) -> list[Member]:
    members = []
    # Most results share a configuration, which is kept once. JSON keeps 1 and true apart, as a dict would not.
    seen: dict[object, tuple[Mapping[str, Scalar], Settings]] = {}
    for entry in entries:
        if (twin := seen.get(key := (encode(entry.config), entry.note_settings))) is None:
            twin = seen[key] = entry.config, rules.read(entry.config, entry.note_settings)
        entry.config, settings = twin
        # Half the time of `Member(entry, settings)`, which goes through a function written in Python.
        members.append(tuple.__new__(Member, (entry, settings)))
    return members


def earliest_with_each_setting(members: Sequence[Member]) -> dict[str, Member]:
    earliest: dict[str, Member] = {}
    seen = set()
    for member in members:
        if id(member.settings) not in seen:
            seen.add(id(member.settings))
            for key in member.settings:
                earliest.setdefault(key, member)
    return earliest
