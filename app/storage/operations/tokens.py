"""Tokens, by the hash of their secret."""

import sqlalchemy as sa

from app.schemas.base import Paging
from app.schemas.operations.tokens import Token
from app.storage.database import Connection
from app.storage.queries import append, page_of, update
from app.storage.tables import tokens

_SELECT = sa.select(tokens.c.document)
_BY_DIGEST = _SELECT.where(tokens.c.digest == sa.bindparam("digest"))


def add(connection: Connection, token: Token, digest: str) -> None:
    append(connection, tokens, [{"id": token.id, "digest": digest, "document": token.model_dump_json()}])


def rewrite(connection: Connection, token: Token) -> None:
    update(connection, tokens.c.id, [{"id": token.id, "document": token.model_dump_json()}])


def by_digest(connection: Connection, digest: str) -> Token | None:
    document = connection.scalar(_BY_DIGEST, {"digest": digest})
    return Token.model_validate_json(document) if document else None


def everyone(connection: Connection) -> list[Token]:
    return [Token.model_validate_json(document) for document in connection.scalars(_SELECT.order_by(tokens.c.seq))]


def page(connection: Connection, paging: Paging) -> tuple[list[Token], int]:
    rows, total = page_of(connection, _SELECT.order_by(tokens.c.seq), paging)
    return [Token.model_validate_json(row.document) for row in rows], total
