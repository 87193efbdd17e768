"""What every request must pass: the limits on its size and, in a private registry, a token."""

from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.api import problems
from app.api.authentication import identify, signed_in_actor
from app.api.backend import backend_of
from app.domain.errors import Invalid, LikewiseError, TooLarge

# These hold no data.
_OPEN = ("/health/", "/sign-in/", "/sign-out/", "/static/")
# Only the pages' forms post under these. They check the sign-in themselves, so that a refusal keeps what was typed.
_FORMS = ("/curate/", "/suggest/", "/check/")
# Anyone may send these a file, but only a small one.
_CHECKS = ("/checks", "/check", "/gates")
_UPLOADS = ("/imports", "/curate/upload", *_CHECKS)
# What a multipart body adds around its file.
_ENVELOPE = 1 << 16


class Gate:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        backend, request, path = backend_of(scope), Request(scope), scope["state"]["route_path"]
        with backend.registry.limited():
            try:
                if "\0" in path:
                    raise Invalid.at("path", message="holds a NUL character")
                if backend.config.private and not is_open(path) and not _is_form(request, path):
                    await identify(request)
                if scope["method"] != "GET":
                    receive = _limited(request, receive, await _size_limit(request, path))
                await self.app(scope, receive, send)
            except LikewiseError as error:
                await problems.answer(request, error)(scope, receive, send)
            except problems.Refusal as refusal:
                await problems.answer(request, refusal.error)(scope, receive, send)
        return None


def is_open(path: str) -> bool:
    """Whether even a private registry answers this path without a token."""
    return f"{path}/".startswith(_OPEN)


def _is_form(request: Request, path: str) -> bool:
    return request.method == "POST" and f"{path}/".startswith(_FORMS)


async def _size_limit(request: Request, path: str) -> str:
    """The name of the setting that bounds this request's body."""
    if path in _CHECKS:
        known = await identify(request) if request.headers.get("authorization") else await signed_in_actor(request)
        return "max_upload_bytes" if known else "max_check_bytes"
    return "max_upload_bytes" if path in _UPLOADS else "max_body_bytes"


def _limited(request: Request, receive: Receive, limit: str) -> Receive:
    """Refuses a declared length at once, and a chunked body as soon as it has gone too far."""
    config = backend_of(request.scope).config
    most = getattr(config, limit) + (0 if limit == "max_body_bytes" else _ENVELOPE)
    error = TooLarge(f"The body has more bytes than {config.describe(limit)}.")
    declared = request.headers.get("content-length", "")
    if declared.isdecimal() and int(declared) > most:
        raise error
    received = 0

    async def counting() -> Message:
        nonlocal received
        message = await receive()
        received += len(message.get("body", b""))
        if received > most:
            raise problems.Refusal(error)
        return message

    return counting
