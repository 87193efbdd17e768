"""Answers under `/sota/{slug}`, kept by the benchmark's revision, with ETags.

The revision is read from the database on every request, so no worker or replica can serve a stale board. It is read
before the answer is made, so what is kept under a revision is never older than it.
"""

import asyncio
import gzip
import hashlib
import re
from collections.abc import Hashable
from dataclasses import dataclass, replace
from weakref import WeakValueDictionary

from anyio.to_thread import run_sync
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.api.authentication import SESSION_COOKIE
from app.api.backend import backend_of

_BOARD = re.compile(r"/sota/([A-Za-z0-9_-]+)")


@dataclass(frozen=True, slots=True)
class _Answer:
    status: int
    headers: list[tuple[bytes, bytes]]
    body: bytes


def _zipped(answer: _Answer) -> _Answer:
    """Compressed once, here, and not again for each reader."""
    body = gzip.compress(answer.body, compresslevel=3)
    headers = MutableHeaders(raw=list(answer.headers))
    headers.update({"content-encoding": "gzip", "content-length": str(len(body))})
    return replace(answer, headers=headers.raw, body=body)


class BoardCache:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self._making: WeakValueDictionary[Hashable, asyncio.Lock] = WeakValueDictionary()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        board = scope["type"] == "http" and scope["method"] == "GET" and _BOARD.match(scope["state"]["route_path"])
        if not board:
            return await self.app(scope, receive, send)
        backend, headers = backend_of(scope), Headers(scope=scope)
        # A signed-in reader's page has their name and forms on it.
        personal = scope["state"]["wants_html"] and SESSION_COOKIE in headers.get("cookie", "")
        public = not personal and not backend.config.private
        if backend.config.cache_bytes and not personal and (revision := await backend.revisions.of(board.group(1))):
            answer = await self._kept(scope, receive, revision, public=public)
        else:
            answer = await self._answer(scope, receive, public=public)
        await send({"type": "http.response.start", "status": answer.status, "headers": list(answer.headers)})
        return await send({"type": "http.response.body", "body": answer.body})

    async def _kept(self, scope: Scope, receive: Receive, revision: Hashable, *, public: bool) -> _Answer:
        cache, headers, state = backend_of(scope).registry.cache, Headers(scope=scope), scope["state"]
        zipped = headers["accept-encoding"] == "gzip"
        form = state["wants_html"], zipped, state["wants_plain_text"]
        key = revision, scope["scheme"], headers.get("host"), state["asked_path"], scope["query_string"], form
        if not (kept := cache.get(key)):
            # After a write, one reader lays the board out and the others wait for that.
            async with self._making.setdefault(key, asyncio.Lock()):
                if not (kept := cache.get(key)):
                    made = await self._answer(scope, receive, public=public)
                    if made.status != 200:
                        return made
                    kept = await run_sync(_zipped, made) if zipped else made, scope.get("route")
                    cache.put(key, kept, len(kept[0].body) + len(scope["query_string"]))
        answer: _Answer = kept[0]
        scope["route"] = kept[1]
        return answer

    async def _answer(self, scope: Scope, receive: Receive, *, public: bool) -> _Answer:
        messages: list[Message] = []

        async def collect(message: Message) -> None:
            messages.append(message)

        await self.app(scope, receive, collect)
        status, headers = messages[0]["status"], list(messages[0]["headers"])
        body = b"".join(message.get("body", b"") for message in messages[1:])
        if status == 200:
            etag = f'"{hashlib.sha256(body).hexdigest()[:24]}"'
            headers += [(b"etag", etag.encode()), (b"cache-control", b"no-cache" if public else b"private, no-cache")]
        return _Answer(status, headers, body)
