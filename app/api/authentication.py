"""Who is asking."""

from starlette.requests import Request

from app.api.backend import backend_of
from app.domain.access import Actor
from app.domain.errors import Unauthenticated
from app.services.operations import sign_ins, tokens

# Set by the sign-in page. A browser sends it unasked, so the API honours it for reading only.
SESSION_COOKIE = "likewise_session"


async def identify(request: Request) -> Actor:
    state = request.scope["state"]
    if "actor" not in state:
        scheme, _, secret = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer" and secret.strip():
            state["actor"] = await authenticate(request, secret.strip())
        elif request.method == "GET" and (signed_in := await signed_in_actor(request)):
            state["actor"] = signed_in
        else:
            raise Unauthenticated("This takes a token. Send the header 'Authorization: Bearer <token>'.")
    actor: Actor = state["actor"]
    return actor


async def signed_in_actor(request: Request) -> Actor | None:
    secret = request.cookies.get(SESSION_COOKIE)
    return await backend_of(request.scope).read(sign_ins.actor_of, secret) if secret else None


async def authenticate(request: Request, secret: str) -> Actor:
    """Only failures are counted and refused, so one broken script cannot lock out others at its address."""
    backend = backend_of(request.scope)
    try:
        return await backend.read(tokens.authenticate, secret)
    except Unauthenticated:
        backend.failed_sign_ins.count(request)
        raise
