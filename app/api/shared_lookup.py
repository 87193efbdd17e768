"""One query for all the requests that are waiting to ask the same thing of their boards."""

import asyncio
from collections.abc import Callable, Collection, Mapping
from typing import Generic, TypeVar

import anyio
from anyio.to_thread import run_sync

Found = TypeVar("Found")


class SharedLookup(Generic[Found]):
    """No request joins a query that has begun, which might miss a write.

    `without_waiting` is tried first, on the event loop. It gives None if it has no answer.
    """

    def __init__(
        self, look_up: Callable[[Collection[str]], Mapping[str, Found]], without_waiting: Callable[[str], Found | None]
    ) -> None:
        self._look_up = look_up
        self._without_waiting = without_waiting
        self._asked: set[str] = set()
        self._next: asyncio.Task[Mapping[str, Found]] | None = None
        self._turn = anyio.Lock()
        # A thread of its own, so that it does not queue behind slow reads.
        self._thread = anyio.CapacityLimiter(1)

    async def of(self, slug: str) -> Found | None:
        if (found := self._without_waiting(slug)) is not None:
            return found
        self._asked.add(slug)
        self._next = self._next or asyncio.create_task(self._run())
        return (await asyncio.shield(self._next)).get(slug)

    async def _run(self) -> Mapping[str, Found]:
        async with self._turn:
            slugs, self._asked, self._next = self._asked, set(), None
            return await run_sync(self._look_up, slugs, limiter=self._thread)
