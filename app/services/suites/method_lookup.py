"""Finding many methods at once, in a fixed number of queries."""

from collections.abc import Collection

from app.domain.names import fold
from app.schemas.catalog.search import Kind
from app.services.registry import Read
from app.storage import names as store
from app.storage.names import StoredName


def find_methods(read: Read, names: Collection[str]) -> dict[str, StoredName]:
    """The method that each known slug, name or alias stands for."""
    connection = read.connection
    by_slug = store.by_slug(connection, Kind.METHOD, set(names))
    by_name = {fold(stored.name): stored for stored in store.by_name(connection, Kind.METHOD, names)}
    found = {name: stored for name in names if (stored := by_slug.get(name) or by_name.get(fold(name)))}
    targets = store.by_slug(connection, Kind.METHOD, {s.merged_into for s in found.values() if s.merged_into})
    return {name: targets[stored.merged_into] if stored.merged_into else stored for name, stored in found.items()}
