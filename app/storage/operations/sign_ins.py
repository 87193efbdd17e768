"""Sign-ins, by the hash of their cookie."""

import sqlalchemy as sa

from app.schemas.operations.tokens import Token
from app.storage.database import Connection
from app.storage.operations.browser_tables import sign_ins
from app.storage.tables import tokens

_TOKEN = (
    sa.select(tokens.c.document)
    .join_from(sign_ins, tokens)
    .where(sign_ins.c.digest == sa.bindparam("digest"), sign_ins.c.expires_at > sa.bindparam("now"))
)


def add(connection: Connection, digest: str, token_id: str, expires_at: str) -> None:
    connection.execute(sign_ins.insert().values(digest=digest, token_id=token_id, expires_at=expires_at))


def token_of(connection: Connection, digest: str, now: str) -> Token | None:
    document = connection.scalar(_TOKEN, {"digest": digest, "now": now})
    return Token.model_validate_json(document) if document else None


def delete(connection: Connection, digest: str) -> None:
    connection.execute(sign_ins.delete().where(sign_ins.c.digest == digest))


def delete_of_token(connection: Connection, token_id: str) -> None:
    connection.execute(sign_ins.delete().where(sign_ins.c.token_id == token_id))


def delete_expired(connection: Connection, now: str) -> None:
    connection.execute(sign_ins.delete().where(sign_ins.c.expires_at <= now))
