"""What the data suggests about a board's settings. A hint never changes a role."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain

from app.domain.groups import Group, Split
from app.domain.names import fold
from app.domain.terms import Role


def best_to_ignore(groups: Sequence[Group], split: Split) -> tuple[str, int] | None:
    """The one key whose ignoring would leave the fewest groups, and how many; None if no key joins any.

    A group's fingerprint is the sum of its conditions' hashes, so taking one condition away is one subtraction.
    """
    fingerprints = set()
    # For each key, the new fingerprints of the groups that ignoring it would change.
    changed: defaultdict[str, list[int]] = defaultdict(list)
    for group in groups:
        conditions, source = group.key
        hashes = {key: hash(f"{key}\n{value}") for key, value in conditions}
        whole = sum(hashes.values()) + hash(source)
        fingerprints.add(whole)
        for key, part in hashes.items():
            changed[key].append(whole - part)
        lacking = [key for key in split.required if key not in group.members[0].settings]
        if len(lacking) == 1 and not split.by_source:
            changed[lacking[0]].append(whole - hash(source) + hash(None))
    joined = {key: len(changed[key]) - len(set(changed[key]) - fingerprints) for key in split.keys}
    best = max(joined, key=joined.__getitem__, default=None)
    return (best, len(groups) - joined[best]) if best and joined[best] else None


def restates_method(groups: Sequence[Group], key: str, role: Role) -> bool:
    """Whether a setting has one value for each method and no other, so that it can only keep methods apart.

    A few results can pair off like that by chance. So the values must also spell the names or, for a condition,
    hold over several results of every method.
    """
    value_of: dict[str, str] = {}
    method_of: dict[str, str] = {}
    for entry, settings in chain.from_iterable(group.members for group in groups):
        slug, value = entry.method_slug, settings.get(key)
        if not value or value_of.setdefault(slug, value) != value or method_of.setdefault(value, slug) != slug:
            return False
    if len(value_of) < 2:
        return False
    members = [member for group in groups for member in group.members]
    if all(fold(entry.method) in settings[key] or settings[key] in fold(entry.method) for entry, settings in members):
        return True
    return role is Role.CONDITION and min(Counter(entry.method_slug for entry, _ in members).values()) > 1
