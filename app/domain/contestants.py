"""Which results belong to one contestant: a method together with its `method` settings."""

import json
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from app.domain.groups import Group, Member, Split, differing_keys
from app.domain.names import digest
from app.domain.settings import Rules
from app.domain.terms import Role


class Contestant(NamedTuple):
    method_slug: str
    # Canonical keys with their folded values, sorted.
    settings: tuple[tuple[str, str], ...]

    @property
    def variant(self) -> str:
        """An id that tells it from the method's other contestants."""
        return digest(json.dumps(self.settings), 12)


class GroupInView(NamedTuple):
    """A group, with its benchmark's rules and default split. The groups of one view may be of several benchmarks."""

    group: Group
    rules: Rules
    default: Split


def contestants_of(view: Sequence[GroupInView]) -> list[dict[Contestant, list[Member]]]:
    """The contestants of each group, with their results in it.

    A setting for which a method has only one value in view makes no second contestant: results that leave it out
    are taken to have that value.
    """
    joined = _keys_joined_by_regrouping(view)
    recorded = [[(member, _method_settings(member, rules)) for member in group.members] for group, rules, _ in view]
    values: defaultdict[str, defaultdict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for member, settings in (item for members in recorded for item in members):
        for key, value in settings.items():
            values[member.entry.method_slug][key].add(value)
    sole = {slug: {key: min(seen) for key, seen in keys.items() if len(seen) == 1} for slug, keys in values.items()}

    found = []
    for members in recorded:
        results: defaultdict[Contestant, list[Member]] = defaultdict(list)
        for member, settings in members:
            slug = member.entry.method_slug
            regrouped = {key: value for key, value in member.settings.items() if key in joined.get(slug, ())}
            results[Contestant(slug, tuple(sorted((sole.get(slug, {}) | settings | regrouped).items())))].append(member)
        found.append(dict(results))
    return found


def _method_settings(member: Member, rules: Rules) -> dict[str, str]:
    return {key: value for key, value in member.settings.items() if rules.role(key)[0] is Role.METHOD}


def _keys_joined_by_regrouping(view: Sequence[GroupInView]) -> dict[str, set[str]]:
    """For each method, the splitting settings in which its results in one group differ.

    Only a reader's regrouping puts such results together. They are not repeats, so these settings part contestants too.
    """
    joined: defaultdict[str, set[str]] = defaultdict(set)
    for group, _, default in view:
        configurations = defaultdict(list)
        for entry, settings in group.members if group.mixed else ():
            configurations[entry.method_slug].append(settings)
        for slug, own in configurations.items():
            joined[slug].update(key for key in differing_keys(own) if key in default.places)
    return joined
