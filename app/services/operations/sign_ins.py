"""Sign-ins. A browser exchanges a token for a random secret of its own, which can be ended without the token."""

import secrets
from datetime import UTC, datetime, timedelta

from app.domain.access import Actor
from app.domain.dates import timestamp
from app.services.operations import tokens
from app.services.registry import Read, Write
from app.storage.operations import sign_ins as store

LIFETIME = timedelta(hours=12)


def start(write: Write, token_secret: str) -> str:
    """Returns the secret for the cookie. Only its hash is stored."""
    token, secret = tokens.valid_token(write, token_secret), secrets.token_urlsafe(32)
    store.delete_expired(write.connection, write.now)
    store.add(write.connection, tokens.hashed(secret), token.id, timestamp(datetime.now(UTC) + LIFETIME))
    return secret


def end(write: Write, secret: str) -> None:
    store.delete(write.connection, tokens.hashed(secret))


def actor_of(read: Read, secret: str) -> Actor | None:
    """Who is signed in with this secret, or None if the sign-in or its token has ended."""
    token = store.token_of(read.connection, tokens.hashed(secret), timestamp())
    return Actor(token.name, token.role) if token and not tokens.why_ended(token) else None
