"""Which names are proposed as one. Names are sorted into buckets by their keys, so no pair of them is ever tried."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, TypeVar

Item = TypeVar("Item")
# What is known of a candidate that could keep it apart from another: its publisher, its figure in one table, its
# place in a dismissed match. Two candidates that have a mark with different values are never one.
Marks = Mapping[Hashable, frozenset[Hashable]]
# Keeps the time linear where hundreds of publishers have one name.
_MOST_BARE = 5


class Confidence(StrEnum):
    SURE = "sure"
    LIKELY = "likely"
    POSSIBLE = "possible"


@dataclass(frozen=True, slots=True)
class Candidate:
    """A method, benchmark or metric, or several that have been found to be one under the first's name."""

    id: str
    name: str
    sure_keys: frozenset[str]
    likely_keys: frozenset[str]
    marks: Marks = field(default_factory=dict)
    # The least of these stays when candidates are merged.
    preference: tuple[Any, ...] = ()
    # Marks on which saying nothing is not sure to be agreement.
    doubts: frozenset[Hashable] = frozenset()
    # The side that it takes on a mark of which it says nothing: a bare `Llama 3` is Meta's, and not a copy.
    presumed: Marks = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Proposal:
    confidence: Confidence
    # The first stays.
    members: tuple[Candidate, ...]


def propose(candidates: Iterable[Candidate]) -> tuple[list[Proposal], list[Candidate]]:
    """The matches by spelling, and the candidates as they would be after the sure and likely ones."""
    proposals: list[Proposal] = []
    after_sure = []
    for bucket in connected(candidates, _sure_keys):
        doubts = {mark for candidate in bucket for mark in candidate.doubts}
        for _, group in _agreeing(bucket, _sure_keys, doubts):
            proposals += [Proposal(Confidence.SURE, group)] * (len(group) > 1)
            after_sure.append(combined(group))
    after_likely = []
    for bucket in connected(after_sure, all_keys):
        groups = list(_agreeing(bucket, all_keys, set()))
        proposals += [Proposal(Confidence.LIKELY, group) for _, group in groups if len(group) > 1]
        barest_first = [combined(group) for _, group in sorted(groups, key=lambda pair: len(pair[0]))]
        after_likely += barest_first
        proposals += _ambiguous(barest_first)
    return proposals, after_likely


def _ambiguous(barest_first: Sequence[Candidate]) -> Iterator[Proposal]:
    """A bare name beside two publishers' may be either's."""
    for index, bare in enumerate(barest_first[:_MOST_BARE]):
        for other in barest_first[index + 1 :]:
            if all_keys(other) & all_keys(bare) and not contested((bare, other)):
                yield Proposal(Confidence.POSSIBLE, (other, bare))


def _sure_keys(candidate: Candidate) -> frozenset[str]:
    return candidate.sure_keys


def all_keys(candidate: Candidate) -> frozenset[str]:
    return candidate.sure_keys | candidate.likely_keys


def connected(items: Iterable[Item], keys: Callable[[Item], Iterable[Hashable]]) -> Iterator[list[Item]]:
    """The items in buckets, where two that share a key are in one bucket."""
    listed = [(item, keys(item)) for item in items]
    holders: defaultdict[Hashable, list[int]] = defaultdict(list)
    for index, (_, own) in enumerate(listed):
        for key in own:
            holders[key].append(index)
    seen = set()
    for start in range(len(listed)):
        if start in seen:
            continue
        seen.add(start)
        bucket = [start]
        for index in bucket:
            for key in listed[index][1]:
                fresh = [other for other in holders.pop(key, ()) if other not in seen]
                seen.update(fresh)
                bucket += fresh
        yield [listed[index][0] for index in sorted(bucket)]


def contested(candidates: Iterable[Candidate]) -> set[Hashable]:
    """The marks on which some two of the candidates differ."""
    first: dict[Hashable, frozenset[Hashable]] = {}
    marks = (item for candidate in candidates for item in candidate.marks.items())
    return {mark for mark, values in marks if first.setdefault(mark, values) != values}


def _agreeing(
    bucket: Sequence[Candidate], keys: Callable[[Candidate], Iterable[str]], doubts: set[Hashable]
) -> Iterator[tuple[frozenset[Any], tuple[Candidate, ...]]]:
    """Splits a bucket by what its members say on the contested marks. Gives each group after what it says."""
    if len(bucket) == 1:
        yield frozenset(), (bucket[0],)
        return
    dividing = contested(bucket) | doubts
    stated = {item for candidate in bucket for item in candidate.marks.items() if item[0] in dividing}
    sides = defaultdict(list)
    for candidate in bucket:
        sides[frozenset(stated.intersection({**candidate.presumed, **candidate.marks}.items()))].append(candidate)
    for said, side in sides.items():
        for group in connected(side, keys):
            yield said, tuple(sorted(group, key=lambda candidate: (candidate.preference, candidate.id)))


def combined(group: Sequence[Candidate]) -> Candidate:
    """The first candidate, with the keys and marks of them all."""
    if len(group) == 1:
        return group[0]
    return Candidate(
        group[0].id,
        group[0].name,
        frozenset().union(*(candidate.sure_keys for candidate in group)),
        frozenset().union(*(candidate.likely_keys for candidate in group)),
        {mark: values for candidate in group for mark, values in candidate.marks.items()},
        group[0].preference,
        presumed=group[0].presumed,
    )
