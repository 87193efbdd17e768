"""Looking up the revisions of boards, which is all that a cached answer needs from the database."""

from app.api.shared_lookup import SharedLookup
from app.services.registry import BoardRevision, Registry


class RevisionLookup:
    def __init__(self, registry: Registry) -> None:
        self._registry = registry
        self._shared = SharedLookup(registry.revisions)

    async def of(self, slug: str) -> BoardRevision | None:
        return self._registry.revision_without_waiting(slug) or await self._shared.of(slug)
