"""Which results may be ranked against each other, and how far each group can be trusted."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from app.domain.entries import Entry
from app.domain.memo import Memoized
from app.domain.names import digest, natural
from app.domain.settings import Rules, Settings
from app.domain.terms import Comparability
from app.domain.vocabulary import PROTOCOL_KEYS

SOURCE = "source"


class Member(NamedTuple):
    """A result with its configuration as the benchmark reads it."""

    entry: Entry
    settings: Settings


class GroupKey(NamedTuple):
    """Results share a group exactly when they share this."""

    # The splitting settings that they record, as keys and values in the split's order.
    conditions: tuple[tuple[str, str], ...]
    source: str | None


@dataclass(frozen=True, slots=True)
class Split:
    """What keeps results apart."""

    keys: tuple[str, ...]
    # A result that lacks one of these is grouped with results of its own source only.
    required: tuple[str, ...] = ()
    by_source: bool = False
    # Each key's place in `keys`. A board may have thousands of keys, of which a result records a few.
    places: Mapping[str, int] = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "places", {key: place for place, key in enumerate(self.keys)})

    def key_of(self, member: Member) -> GroupKey:
        settings, places = member.settings, self.places
        recorded = sorted([key for key in settings if key in places], key=places.__getitem__)
        source = member.entry.source_key if self.by_source or self.lacks_required(settings) else None
        return GroupKey(tuple([(key, settings[key]) for key in recorded]), source)

    def lacks_required(self, settings: Settings) -> bool:
        return bool(self.required) and any(key not in settings for key in self.required)

    def without(self, ignored: Iterable[str]) -> "Split":
        dropped = set(ignored)
        required = () if SOURCE in dropped else tuple(key for key in self.required if key not in dropped)
        return Split(tuple(key for key in self.keys if key not in dropped), required, self.by_source)


@dataclass(frozen=True, slots=True)
class Group(Memoized):
    id: str
    key: GroupKey
    # The keys, or `source`, on which the default would have kept these results apart.
    mixed: tuple[str, ...]
    comparability: Comparability
    # Earliest first.
    members: Sequence[Member]

    @property
    def entries(self) -> list[Entry]:
        return [member.entry for member in self.members]

    @property
    def conditions(self) -> Settings:
        return dict(self.key.conditions)

    @property
    def split_by_source(self) -> bool:
        return self.key.source is not None


def default_split(rules: Rules, keys: Iterable[str]) -> Split:
    splitting = (key for key in {*keys, *rules.required} if rules.role(key)[0].splits)
    return Split(tuple(sorted(splitting, key=natural)), tuple(rules.required))


def form_groups(benchmark: str, members: Iterable[Member], split: Split, default: Split) -> list[Group]:
    """Groups under `split`, in board order."""
    buckets: defaultdict[GroupKey, list[Member]] = defaultdict(list)
    # Results with one configuration share one `settings` object, which gives the group unless the source counts too.
    known: dict[int, list[Member]] = {}
    for member in members:
        if (bucket := known.get(id(member.settings))) is None:
            bucket = buckets[key := split.key_of(member)]
            if key.source is None:
                known[id(member.settings)] = bucket
        bucket.append(member)
    return in_board_order([new_group(benchmark, key, held, split, default) for key, held in buckets.items()], split)


def new_group(benchmark: str, key: GroupKey, members: Sequence[Member], split: Split, default: Split) -> Group:
    mixed = () if split == default else kept_apart_by(members, default)
    return Group(
        id=digest(json.dumps([benchmark, sorted(key.conditions), key.source]), 16),
        key=key,
        mixed=mixed,
        comparability=Comparability.MIXED if mixed else trust(members, default),
        members=members,
    )


def in_board_order(groups: Iterable[Group], split: Split) -> list[Group]:
    """Largest first and then by their conditions, never by score. A recorded value comes before none."""

    def order(group: Group) -> tuple[object, ...]:
        values = [(split.places[key], natural(value)) for key, value in group.key.conditions]
        return -len(group.members), [*values, (len(split.keys),)], group.key.source or ""

    return sorted(groups, key=order)


def differing_keys(configurations: Iterable[Settings]) -> set[str]:
    """The keys that do not have one and the same value in all of these."""
    distinct = {id(settings): settings for settings in configurations}.values()
    counts = Counter(chain.from_iterable([settings.items() for settings in distinct]))
    return {key for (key, _), count in counts.items() if count < len(distinct)}


def kept_apart_by(members: Sequence[Member], split: Split) -> tuple[str, ...]:
    """The keys, and perhaps `source`, on which `split` separates these results."""
    differing = differing_keys([member.settings for member in members])
    keys = sorted([key for key in differing if key in split.places], key=split.places.__getitem__)
    bound_to_source = split.by_source or (split.required and any(split.lacks_required(m.settings) for m in members))
    if bound_to_source and SOURCE not in keys and len({member.entry.source_key for member in members}) > 1:
        keys.append(SOURCE)
    if not keys:
        # A required setting that is not a splitting one still parts those who record it from those who do not.
        keys = [key for key in split.required if len({key in member.settings for member in members}) > 1]
    return tuple(keys)


def trust(members: Sequence[Member], default: Split) -> Comparability:
    """The label of results that the default puts in one group."""
    first = members[0]
    source = first.entry.source_key
    # The latest is the likeliest to differ.
    if all(member.entry.source_key == source for member in reversed(members)):
        return Comparability.SAME_SOURCE if first.entry.source else Comparability.UNVERIFIED
    if default.required:
        shown = all(key in member.settings for key in default.required for member in members)
    else:
        shown = any(key in first.settings and key in default.places for key in PROTOCOL_KEYS)
    return Comparability.MATCHED if shown else Comparability.UNVERIFIED
