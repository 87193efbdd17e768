"""Sign-ins, and the forms that have been acted on."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"

Key = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table(
        "sign_ins",
        sa.Column("digest", Key, primary_key=True),
        sa.Column("token_id", Key, sa.ForeignKey("tokens.id"), nullable=False, index=True),
        sa.Column("expires_at", Key, nullable=False, index=True),
    )
    op.create_table(
        "sent_forms",
        sa.Column("key", Key, primary_key=True),
        sa.Column("actor", Key, nullable=False),
        sa.Column("at", Key, nullable=False, index=True),
        sa.Column("address", sa.Text, nullable=False),
        sa.Column("message", sa.Text, nullable=False),
        sa.Column("repeated", sa.Boolean, nullable=False),
    )
