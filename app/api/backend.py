"""Running services from the event loop. Each call is one transaction, finished before the route answers."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Concatenate, ParamSpec, TypeVar
from weakref import WeakValueDictionary

import anyio
from anyio.to_thread import run_sync
from starlette.types import Scope

from app.api.shared_lookup import SharedLookup
from app.api.throttle import Throttle
from app.domain.access import Actor
from app.domain.errors import Unavailable
from app.services.boards import small_boards
from app.services.registry import READERS, Read, Registry, Write

Args = ParamSpec("Args")
Answer = TypeVar("Answer")

_READERS_OF_ONE_BOARD = 2


class Backend:
    def __init__(self, registry: Registry) -> None:
        self.registry = registry
        self.config = registry.config
        self.anonymous_writes = Throttle(self.config, "anonymous_write_rate", "writes without a token")
        self.anonymous_checks = Throttle(self.config, "anonymous_check_rate", "checks without a token")
        self.failed_sign_ins = Throttle(self.config, "failed_sign_in_rate", "failed sign-ins")
        self._readers = anyio.CapacityLimiter(READERS)
        self._costly = anyio.Semaphore(self.config.costly_reads)
        self._board_turns: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()
        self.revisions = SharedLookup(registry.revisions())
        self.small_boards = SharedLookup(small_boards.lookup(registry))
        # Writers wait for their turn here, on the event loop, so that a queue of them takes no reader's thread.
        self._turn = anyio.Semaphore(1)
        self._writer = anyio.CapacityLimiter(1)

    async def read(
        self, service: Callable[Concatenate[Read, Args], Answer], *args: Args.args, **kwargs: Args.kwargs
    ) -> Answer:
        def run() -> Answer:
            with self.registry.reading() as read:
                return service(read, *args, **kwargs)

        return await run_sync(run, limiter=self._readers)

    @asynccontextmanager
    async def board_turn(self, slug: str) -> AsyncIterator[None]:
        """Requests for one board take turns, so that a slow board cannot fill every reader's thread."""
        async with self._board_turns.setdefault(slug, asyncio.Semaphore(_READERS_OF_ONE_BOARD)):
            yield

    async def read_costly(
        self, service: Callable[Concatenate[Read, Args], Answer], *args: Args.args, **kwargs: Args.kwargs
    ) -> Answer:
        """A read that anyone can make slow, such as an export. These share a few threads, so the rest go on."""
        try:
            with anyio.fail_after(self.config.costly_read_timeout):
                await self._costly.acquire()
        except TimeoutError:
            detail = "Too many exports, tables and checks are under way. Try again in a moment."
            raise Unavailable(detail, code="busy") from None
        try:
            return await self.read(service, *args, **kwargs)
        finally:
            self._costly.release()

    async def write(self, run: Callable[[], Answer]) -> Answer:
        try:
            with anyio.fail_after(self.config.write_timeout):
                await self._turn.acquire()
        except TimeoutError:
            raise Unavailable("Other writes are taking too long. Nothing was stored; try again.", code="busy") from None
        try:
            return await run_sync(run, limiter=self._writer)
        finally:
            self._turn.release()


@dataclass(frozen=True, slots=True)
class Writer:
    """Writes as one actor."""

    backend: Backend
    actor: Actor
    dry_run: bool = False

    def dry(self, dry_run: bool) -> "Writer":
        return Writer(self.backend, self.actor, dry_run)

    async def __call__(
        self, service: Callable[Concatenate[Write, Args], Answer], *args: Args.args, **kwargs: Args.kwargs
    ) -> Answer:
        def run() -> Answer:
            with self.backend.registry.writing(self.actor, dry_run=self.dry_run) as write:
                return service(write, *args, **kwargs)

        return await self.backend.write(run)


def backend_of(scope: Scope) -> Backend:
    backend: Backend = scope["app"].state.backend
    return backend
