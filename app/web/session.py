"""Who is signed in, and whether a form really came from one of our pages."""

import hmac
from dataclasses import dataclass
from urllib.parse import urlsplit

from starlette.requests import Request
from starlette.responses import Response

from app.api.authentication import SESSION_COOKIE, authenticate
from app.api.backend import backend_of
from app.domain.access import Actor, TokenRole
from app.domain.errors import Forbidden, RateLimited, Unauthenticated

_SECONDS = 12 * 3600


@dataclass(frozen=True, slots=True)
class Visitor:
    actor: Actor
    # Made from the cookie, which no other site can read, so every replica can check it and none stores it.
    csrf: str

    @property
    def curates(self) -> bool:
        return self.actor.has(TokenRole.CURATOR)

    @property
    def contributes(self) -> bool:
        return self.actor.has(TokenRole.CONTRIBUTOR)


async def recognise(request: Request) -> Visitor | None:
    """By the cookie alone: a page for a request without one may be cached for everybody."""
    if not (secret := request.cookies.get(SESSION_COOKIE)):
        return None
    try:
        actor = await authenticate(request, secret)
    except (Unauthenticated, RateLimited):
        return None
    return Visitor(actor, hmac.new(secret.encode(), b"csrf", "sha256").hexdigest())


def visitor_of(request: Request) -> Visitor | None:
    visitor: Visitor | None = request.scope["state"].get("visitor")
    return visitor


def check_origin(request: Request) -> None:
    """Guards the forms that come before any session, too. A client that sends neither header is not a browser."""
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
        raise Forbidden(
            "That form is not from this session, so nothing was done. Load its page again and resend it.", code="csrf"
        )


def set_session(request: Request, response: Response, secret: str | None) -> None:
    """Starts a session, or without a secret ends it."""
    config = backend_of(request.scope).config
    response.set_cookie(
        SESSION_COOKIE,
        secret or "",
        max_age=_SECONDS if secret else 0,
        path=config.root_path or "/",
        secure=request.url.scheme == "https" or (config.public_url or "").startswith("https:"),
        httponly=True,
        samesite="lax",
    )
