"""Looking up the revisions of boards, which is all that a cached answer needs from the database."""

import asyncio
from collections.abc import Mapping

import anyio
from anyio.to_thread import run_sync

from app.services.registry import BoardRevision, Registry


class RevisionLookup:
    """Requests that wait together share one query. None joins a query that has begun, which might miss a write."""

    def __init__(self, registry: Registry) -> None:
        self._registry = registry
        self._asked: set[str] = set()
        self._next: asyncio.Task[Mapping[str, BoardRevision]] | None = None
        self._turn = anyio.Lock()
        # A thread of its own, so that it does not queue behind slow reads.
        self._thread = anyio.CapacityLimiter(1)

    async def of(self, slug: str) -> BoardRevision | None:
        if revision := self._registry.revision_without_waiting(slug):
            return revision
        self._asked.add(slug)
        self._next = self._next or asyncio.create_task(self._look_up())
        return (await asyncio.shield(self._next)).get(slug)

    async def _look_up(self) -> Mapping[str, BoardRevision]:
        async with self._turn:
            slugs, self._asked, self._next = self._asked, set(), None
            return await run_sync(self._registry.revisions, slugs, limiter=self._thread)
