"""Results of one contestant under the same conditions: duplicates, quotes of one figure, and disagreements."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from app.domain.entries import Entry
from app.domain.groups import Member, differing_keys
from app.domain.settings import Rules
from app.domain.terms import Role, Status

# Two or more active results of one contestant under the same conditions, earliest first.
Repeats = Sequence[Member]


def find_repeats(members: Sequence[Member], rules: Rules) -> list[Repeats]:
    slugs = [member.entry.method_slug for member in members]
    if len(set(slugs)) == len(slugs):
        return []
    by_method: dict[str, list[Member]] = {slug: [] for slug, count in Counter(slugs).items() if count > 1}
    for slug, member in zip(slugs, members, strict=True):
        if slug in by_method and member.entry.status is Status.ACTIVE:
            by_method[slug].append(member)
    return [alike for held in by_method.values() for alike in _by_contestant(held, rules) if len(alike) > 1]


def _by_contestant(members: list[Member], rules: Rules) -> list[list[Member]]:
    """One method's results, parted by conditions and by the `method` settings that have several values.

    A setting with one value, such as a size that some sources leave out, makes no second contestant.
    """
    if all(member.settings is members[0].settings for member in members):
        return [members]
    values = Counter(key for key, _ in {item for member in members for item in member.settings.items()})
    roles = {key: rules.role(key)[0] for key in differing_keys([member.settings for member in members])}
    parting = {key for key, role in roles.items() if role.splits or (role is Role.METHOD and values[key] > 1)}
    parts: defaultdict[object, list[Member]] = defaultdict(list)
    for member in members:
        parts[frozenset([item for item in member.settings.items() if item[0] in parting])].append(member)
    return list(parts.values())


def duplicates(repeats: Repeats) -> Iterator[list[Entry]]:
    """The sets of results that also share their source and notes. A note, such as a seed, tells two runs apart."""
    if len({entry.source and entry.source_key for entry, _ in repeats}) == len(repeats):
        return
    same: defaultdict[object, list[Entry]] = defaultdict(list)
    for entry, settings in repeats:
        same[entry.source and entry.source_key, frozenset(settings.items())].append(entry)
    yield from (entries for entries in same.values() if len(entries) > 1)


def disagreeing(repeats: Repeats, metric: str) -> list[Entry]:
    """The results with a known source, if those sources do not all report the same figures; else none."""
    sourced = [entry for entry, _ in repeats if entry.source]
    reported: defaultdict[str, set[float]] = defaultdict(set)
    for entry in sourced:
        reported[entry.source_key].add(entry.values[metric])
    return sourced if len(set(map(frozenset, reported.values()))) > 1 else []


def equal_figures(repeats: Repeats, metric: str) -> Iterator[list[Entry]]:
    """The sets of results that give the same figure."""
    same: defaultdict[float, list[Entry]] = defaultdict(list)
    for entry, _ in repeats:
        same[entry.values[metric]].append(entry)
    return (entries for entries in same.values() if len(entries) > 1)
