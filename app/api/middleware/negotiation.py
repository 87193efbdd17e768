"""One URL, several formats: by `Accept`, or by a suffix."""

from functools import lru_cache

from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Receive, Scope, Send
from werkzeug.datastructures import MIMEAccept
from werkzeug.http import parse_accept_header, parse_options_header

_SUFFIXES = {".json": False, ".html": True}


class Negotiation:
    """Works out which form of an answer is wanted, takes `.json` and `.html` off the path, and reads HEAD as GET.

    The request's state gets `wants_html`, `wants_plain_text`, `route_path` (the path without a proxy's prefix) and
    `asked_path` (the same with its suffix).
    """

    def __init__(self, app: ASGIApp, root_path: str) -> None:
        self.app = app
        self.root_path = root_path

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        root, path = self.root_path or scope.get("root_path", ""), scope["path"]
        asked = path = (path[len(root) :] or "/") if root and f"{path}/".startswith(f"{root}/") else path
        headers = MutableHeaders(raw=list(scope["headers"]))
        accept = ",".join(headers.getlist("accept"))
        wants_html = _prefers_html(accept)
        # Compression looks only for the word, and would take `gzip;q=0` for a yes.
        headers["accept-encoding"] = (
            "gzip" if _accepts_gzip(",".join(headers.getlist("accept-encoding"))) else "identity"
        )
        if (suffix := path[-5:]) in _SUFFIXES and path != "/openapi.json":
            path, wants_html = path[:-5], _SUFFIXES[suffix]
        state = {**scope.get("state", {}), "wants_html": wants_html, "route_path": path, "asked_path": asked}
        state["wants_plain_text"] = _media_ranges(accept).best == "text/plain"
        # A copy, since the server still needs to see HEAD in order to drop the body.
        method = "GET" if scope["method"] == "HEAD" else scope["method"]
        return await self.app(
            {**scope, "root_path": root, "path": root + path, "method": method, "headers": headers.raw, "state": state},
            receive,
            send,
        )


@lru_cache(maxsize=256)
def _media_ranges(accept: str) -> MIMEAccept:
    # Every answer is UTF-8, so a parameter such as `charset` chooses nothing.
    return MIMEAccept([(parse_options_header(name)[0], weight) for name, weight in parse_accept_header(accept)])


@lru_cache(maxsize=256)
def _prefers_html(accept: str) -> bool:
    return _media_ranges(accept).best_match(("application/json", "text/html")) == "text/html"


@lru_cache(maxsize=256)
def _accepts_gzip(accept_encoding: str) -> bool:
    codings = parse_accept_header(accept_encoding)
    return codings.quality("gzip") > 0 and codings.quality("gzip") >= dict(codings).get("identity", 0)
