"""Who is signed in, and whether a form really came from one of our pages."""

import hmac
import secrets
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from starlette.requests import Request
from starlette.responses import Response

from app.api.authentication import SESSION_COOKIE, authenticate, signed_in_actor
from app.api.backend import Writer, backend_of
from app.domain.access import Actor, TokenRole
from app.domain.errors import Forbidden
from app.services.operations import sent_forms, sign_ins
from app.services.registry import Write

# Names the form that was just acted on, for the next page to confirm.
_CONFIRMATION_COOKIE = "likewise_done"
_CONFIRMATION_SECONDS = 60


@dataclass(frozen=True, slots=True)
class Visitor:
    actor: Actor
    secret: str = field(repr=False)
    # New for each page, which tells a form that is sent again from the same action asked for afresh.
    page_id: str = field(default_factory=lambda: secrets.token_hex(8))

    @property
    def csrf(self) -> str:
        """Made from the cookie, which no other site can read, so every replica can check it and none stores it."""
        return hmac.new(self.secret.encode(), b"csrf", "sha256").hexdigest()

    @property
    def curates(self) -> bool:
        return self.actor.has(TokenRole.CURATOR)

    @property
    def contributes(self) -> bool:
        return self.actor.has(TokenRole.CONTRIBUTOR)


async def recognise(request: Request) -> None:
    """Finds the visitor by the cookie alone, since a page for a request without one may be cached for everybody."""
    actor = await signed_in_actor(request)
    request.scope["state"]["visitor"] = actor and Visitor(actor, request.cookies[SESSION_COOKIE])


def visitor_of(request: Request) -> Visitor | None:
    visitor: Visitor | None = request.scope["state"].get("visitor")
    return visitor


async def sign_in(request: Request, token: str) -> Visitor:
    """Starts a sign-in, and ends the one that it replaces."""

    def start(write: Write) -> str:
        if earlier := visitor_of(request):
            sign_ins.end(write, earlier.secret)
        return sign_ins.start(write, token)

    # A wrong token is refused by a read, so that guessing never holds up the writers.
    actor = await authenticate(request, token)
    visitor = request.scope["state"]["visitor"] = Visitor(actor, await Writer(backend_of(request.scope), actor)(start))
    return visitor


async def sign_out(request: Request) -> None:
    if visitor := visitor_of(request):
        await Writer(backend_of(request.scope), visitor.actor)(sign_ins.end, visitor.secret)
    request.scope["state"]["visitor"] = None


def update_session_cookie(request: Request, response: Response) -> None:
    """Sets the cookie of a sign-in that has just started, or removes that of one that has ended."""
    secret = visitor.secret if (visitor := visitor_of(request)) else None
    if secret != request.cookies.get(SESSION_COOKIE):
        _set_cookie(request, response, SESSION_COOKIE, secret, int(sign_ins.LIFETIME.total_seconds()))


def confirm_on_next_page(request: Request, response: Response, key: str) -> None:
    _set_cookie(request, response, _CONFIRMATION_COOKIE, key, _CONFIRMATION_SECONDS)


async def pending_confirmation(request: Request) -> str | None:
    visitor, key = visitor_of(request), request.cookies.get(_CONFIRMATION_COOKIE, "")
    if visitor and key.isalnum() and request.method == "GET":
        return await backend_of(request.scope).read(sent_forms.confirmation, key, visitor.actor.name)
    return None


def clear_confirmation(request: Request, response: Response) -> None:
    _set_cookie(request, response, _CONFIRMATION_COOKIE, None, 0)


def check_origin(request: Request) -> None:
    """Refuses a form from another site, signed in or not. A client that sends neither header is not a browser."""
    site, origin = request.headers.get("sec-fetch-site"), request.headers.get("origin")
    if site:
        ours = site in ("same-origin", "none")
    else:
        public = urlsplit(backend_of(request.scope).config.public_url or "").netloc
        ours = origin is None or origin.partition("://")[2] in {request.headers.get("host"), public} - {""}
    if not ours:
        raise Forbidden("That form was sent from another site, so nothing was done.", code="cross_site")


def check_csrf(visitor: Visitor, sent: object) -> None:
    if not isinstance(sent, str) or not hmac.compare_digest(sent.encode(errors="replace"), visitor.csrf.encode()):
        raise Forbidden("That form is not from this session, so nothing was done.", code="csrf")


def _set_cookie(request: Request, response: Response, name: str, value: str | None, seconds: int) -> None:
    config = backend_of(request.scope).config
    response.set_cookie(
        name,
        value or "",
        max_age=seconds if value else 0,
        path=config.root_path or "/",
        secure=request.url.scheme == "https" or (config.public_url or "").startswith("https:"),
        httponly=True,
        samesite="lax",
    )
