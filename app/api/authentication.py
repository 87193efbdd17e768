"""Who is asking."""

from starlette.requests import Request

from app.api.backend import backend_of
from app.domain.access import Actor
from app.domain.errors import Unauthenticated
from app.services.operations import tokens

# Set by the sign-in page. A browser sends it unasked, so the API honours it for reading only.
SESSION_COOKIE = "likewise_session"
# Only the pages' forms post under these, and each checks a CSRF token before it acts.
_FORMS = ("/curate/", "/suggest/")


async def identify(request: Request) -> Actor:
    state = request.scope["state"]
    if "actor" not in state:
        scheme, _, secret = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            by_cookie = request.method == "GET" or state["route_path"].startswith(_FORMS)
            secret = request.cookies.get(SESSION_COOKIE, "") if by_cookie else ""
        if not secret.strip():
            raise Unauthenticated("This takes a token. Send the header 'Authorization: Bearer <token>'.")
        state["actor"] = await authenticate(request, secret.strip())
    actor: Actor = state["actor"]
    return actor


async def authenticate(request: Request, secret: str) -> Actor:
    """Only failures are counted and refused, so one broken script cannot lock out others at its address."""
    backend = backend_of(request.scope)
    try:
        return await backend.read(tokens.authenticate, secret)
    except Unauthenticated:
        backend.failed_sign_ins.count(request)
        raise
