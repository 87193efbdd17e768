"""One query for all the requests that are waiting to ask the same thing of their boards."""

import asyncio

import anyio

from app.services.registry import Lookup, Row


class SharedLookup:
    """No request joins a query that has begun, which might miss a write."""

    def __init__(self, lookup: Lookup) -> None:
        self._lookup = lookup
        self._asked: set[str] = set()
        self._next: asyncio.Task[dict[str, Row]] | None = None
        self._turn = anyio.Lock()

    async def of(self, slug: str) -> Row | None:
        if found := self._lookup.without_waiting(slug):
            return found
        self._asked.add(slug)
        self._next = self._next or asyncio.create_task(self._run())
        return (await asyncio.shield(self._next)).get(slug)

    async def _run(self) -> dict[str, Row]:
        async with self._turn:
            slugs, self._asked, self._next = self._asked, set(), None
            return await self._lookup.find(slugs)
