"""Finding methods, tasks and datasets by name, and making them when they are first mentioned."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from app.domain.errors import Moved, NotFound
from app.domain.names import fold, slugify, with_suffix
from app.domain.nearest import nearest_names
from app.schemas.catalog.search import Kind
from app.services.registry import Read, Write
from app.storage import names as store
from app.storage import search
from app.storage.names import StoredName


def ensure(write: Write, kind: Kind, names: Iterable[str]) -> dict[str, StoredName]:
    """What each name stands for, by its folded form. An alias gives the row that answers for it."""
    spellings = {fold(name): name for name in sorted(set(names), reverse=True)}
    found = {fold(stored.name): stored for stored in store.by_name(write.connection, kind, spellings.values())}
    found = _following_merges(write, kind, found)

    # The spelling that an undone import gave a name does not bind.
    respelled = {
        key: replace(stored, name=spellings[key])
        for key, stored in found.items()
        if stored.unused and fold(stored.name) == key and stored.name != spellings[key]
    }
    store.rewrite(write.connection, kind, list(respelled.values()))
    found |= respelled

    slugs = {key: slugify(spellings[key]) for key in sorted(spellings.keys() - found.keys())}
    taken = set(store.by_slug(write.connection, kind, set(slugs.values())))
    for key, slug in slugs.items():
        found[key] = StoredName(with_suffix(slug, key) if slug in taken else slug, spellings[key])
        taken.add(slug)
    store.add(write.connection, kind, [found[key] for key in slugs])
    return found


def ensure_one(write: Write, kind: Kind, name: str) -> StoredName:
    return ensure(write, kind, [name])[fold(name)]


def relist(write: Write, kind: Kind, slugs: Collection[str]) -> None:
    """Puts those of these names that were unused back in the lists and search."""
    found = store.by_slug(write.connection, kind, slugs).values()
    if unused := [stored for stored in found if stored.unused and not stored.merged_into]:
        store.set_unused(write.connection, kind, unused, unused=False)


def unlist(write: Write, kind: Kind, slugs: Collection[str]) -> None:
    """Takes names that nothing needs out of the lists and search. One that a curator chose stays."""
    found = store.by_slug(write.connection, kind, slugs).values()
    if listed := [stored for stored in found if not (stored.unused or stored.merged_into or stored.curated)]:
        store.set_unused(write.connection, kind, listed, unused=True)


def find_many(read: Read, kind: Kind, names_or_slugs: Collection[str]) -> dict[str, StoredName]:
    """What each known slug, name or alias stands for, in three queries at most.

    A slug is tried first, because a name could also be another thing's slug.
    """
    found = store.by_slug(read.connection, kind, set(names_or_slugs))
    rest = [name for name in names_or_slugs if name not in found]
    by_name = {fold(stored.name): stored for stored in store.by_name(read.connection, kind, rest)}
    found |= {name: by_name[fold(name)] for name in rest if fold(name) in by_name}
    return _following_merges(read, kind, found)


def find(read: Read, kind: Kind, name_or_slug: str) -> StoredName | None:
    return find_many(read, kind, [name_or_slug]).get(name_or_slug)


def _following_merges(read: Read, kind: Kind, found: Mapping[str, StoredName]) -> dict[str, StoredName]:
    """With each alias replaced by the row that answers for it."""
    targets = store.by_slug(read.connection, kind, {row.merged_into for row in found.values() if row.merged_into})
    return {key: targets[row.merged_into] if row.merged_into else row for key, row in found.items()}


def named(read: Read, kind: Kind, name: str) -> StoredName:
    """The method, task or dataset with this name, alias or slug. The error for an unknown one gives the nearest."""
    if found := find(read, kind, name):
        return found
    nearest = nearest_names(name, search.all_names(read.connection, kind))
    raise NotFound(f"No {kind} is called '{name}'.{nearest}", code=f"unknown_{kind}")


def filter_slug(read: Read, kind: Kind, name_or_slug: str | None) -> str | None:
    """The slug to filter by: None without a filter, and one that matches nothing for an unknown name."""
    if name_or_slug is None:
        return None
    found = find(read, kind, name_or_slug)
    return found.slug if found else ""


def get(read: Read, kind: Kind, slug: str) -> StoredName:
    stored = store.by_slug(read.connection, kind, [slug]).get(slug)
    if stored is None:
        raise NotFound(f"No {kind} has the slug '{slug}'. GET /{kind}s lists them.", code=f"unknown_{kind}")
    if stored.merged_into:
        raise Moved(slug, stored.merged_into)
    return stored
