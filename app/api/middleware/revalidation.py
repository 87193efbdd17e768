"""Conditional requests: a GET whose `If-None-Match` still holds gets a 304."""

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from werkzeug.http import parse_etags, unquote_etag

RawHeaders = list[tuple[bytes, bytes]]


class Revalidation:
    """Sits outside compression, and also gives every answer one whole `Vary`."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        held = Headers(scope=scope).getlist("if-none-match") if scope["method"] == "GET" else []
        not_modified = False

        async def sending(message: Message) -> None:
            nonlocal not_modified
            if message["type"] == "http.response.start":
                headers = _finished(list(message.get("headers", ())))
                not_modified = bool(held) and message["status"] == 200 and _matches(held, headers)
                if not_modified:
                    headers = [(name, value) for name, value in headers if not name.startswith(b"content-")]
                message = {**message, "headers": headers, "status": 304 if not_modified else message["status"]}
            elif not_modified:
                message = {**message, "body": b""}
            await send(message)

        return await self.app(scope, receive, sending)


def _finished(headers: RawHeaders) -> RawHeaders:
    vary = {b"Accept": None, b"Accept-Encoding": None}
    compressed = (b"content-encoding", b"gzip") in headers
    kept = []
    for name, value in headers:
        if name == b"vary":
            vary |= dict.fromkeys(value.split(b", "))
        else:
            # A strong tag promises the same bytes, which a compressed copy does not have.
            kept.append((name, b"W/" + value if compressed and name == b"etag" else value))
    return [*kept, (b"vary", b", ".join(vary))]


def _matches(held: list[str], headers: RawHeaders) -> bool:
    etag, _ = unquote_etag(Headers(raw=headers).get("etag"))
    return etag is not None and parse_etags(",".join(held)).contains_weak(etag)
