"""What is kept for people who use the pages. No dump holds it, so a restore cannot bring back an ended sign-in."""

import sqlalchemy as sa

from app.storage.columns import Key, metadata

sign_ins = sa.Table(
    "sign_ins",
    metadata,
    # Of the secret in the cookie.
    sa.Column("digest", Key, primary_key=True),
    sa.Column("token_id", Key, sa.ForeignKey("tokens.id"), nullable=False, index=True),
    sa.Column("expires_at", Key, nullable=False, index=True),
    info={"dumped": False},
)

sent_forms = sa.Table(
    "sent_forms",
    metadata,
    sa.Column("key", Key, primary_key=True),
    sa.Column("actor", Key, nullable=False),
    sa.Column("at", Key, nullable=False, index=True),
    sa.Column("address", sa.Text, nullable=False),
    sa.Column("message", sa.Text, nullable=False),
    sa.Column("repeated", sa.Boolean, nullable=False),
    info={"dumped": False},
)
