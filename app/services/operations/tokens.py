"""Tokens: making, listing, ending and recognising them."""

import hashlib
import secrets
from datetime import UTC, datetime, timedelta

from app.domain.access import Actor
from app.domain.dates import timestamp
from app.domain.errors import NotFound, Unauthenticated
from app.schemas.base import Paging
from app.schemas.operations.tokens import IssuedToken, Token, TokenIn, TokenList, TokenPatch
from app.services.registry import Edit, Read, Write
from app.storage.operations import sign_ins
from app.storage.operations import tokens as store


def hashed(secret: str) -> str:
    # 256 random bits cannot be guessed from their hash, so it needs no salt and no slow function.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def _in_days(days: float | None) -> str | None:
    return None if days is None else timestamp(datetime.now(UTC) + timedelta(days=days))


def create_token(write: Write, body: TokenIn) -> IssuedToken:
    secret = f"lw_{secrets.token_urlsafe(32)}"
    token = Token(
        id=secrets.token_hex(6),
        name=body.name,
        role=body.role,
        created_at=write.now,
        expires_at=_in_days(body.expires_in_days),
    )
    store.add(write.connection, token, hashed(secret))
    write.log(Edit("token", token.id, "created", None, token.model_dump_json()))
    return IssuedToken(**dict(token), token=secret)


def list_tokens(read: Read, paging: Paging) -> TokenList:
    return TokenList.of(*store.page(read.connection, paging), paging)


def revoke_token(write: Write, id: str) -> Token:
    token = _get(write, id)
    return _save(write, token, token.replace(revoked_at=token.revoked_at or write.now), "revoked")


def expire_token(write: Write, id: str, patch: TokenPatch) -> Token:
    token = _get(write, id)
    return _save(write, token, token.replace(expires_at=_in_days(patch.expires_in_days)), "updated")


def everyone(read: Read) -> list[Token]:
    return store.everyone(read.connection)


def ids_of(read: Read, id_or_name: str) -> list[str]:
    """The secret itself names its token too, for whoever finds one that has leaked."""
    if ids := [token.id for token in everyone(read) if id_or_name in (token.id, token.name)]:
        return ids
    if token := store.by_digest(read.connection, hashed(id_or_name)):
        return [token.id]
    raise NotFound(f"No token has the id or name '{id_or_name}'.", code="unknown_token")


def _get(read: Read, id: str) -> Token:
    if token := next((token for token in everyone(read) if token.id == id), None):
        return token
    raise NotFound(f"No token has the id '{id}'. GET /tokens lists them.", code="unknown_token")


def _save(write: Write, before: Token, after: Token, action: str) -> Token:
    if after != before:
        store.rewrite(write.connection, after)
        # Giving an expired token more time must not bring its sign-ins back.
        if why_ended(before) or why_ended(after):
            sign_ins.delete_of_token(write.connection, after.id)
        write.log(Edit("token", after.id, action, before.model_dump_json(), after.model_dump_json()))
    return after


def why_ended(token: Token) -> str | None:
    if token.revoked_at:
        return "was revoked"
    return "has expired" if token.expires_at and token.expires_at <= timestamp() else None


def valid_token(read: Read, secret: str) -> Token:
    token = store.by_digest(read.connection, hashed(secret))
    state = why_ended(token) if token else "is not known here"
    if token and not state:
        return token
    raise Unauthenticated(f"That token {state}. An admin makes one with `likewise token create`.", code="invalid_token")


def authenticate(read: Read, secret: str) -> Actor:
    token = valid_token(read, secret)
    return Actor(token.name, token.role)
