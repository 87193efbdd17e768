"""Suites and snapshots."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

Key = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
Serial = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "suites",
        sa.Column("seq", Serial, primary_key=True, autoincrement=False),
        sa.Column("slug", Key, nullable=False, unique=True),
        sa.Column("archived", sa.Boolean, nullable=False),
        sa.Column("document", sa.Text, nullable=False),
    )
    op.create_table(
        "snapshots",
        sa.Column("seq", Serial, primary_key=True, autoincrement=False),
        sa.Column("id", Key, nullable=False, unique=True),
        sa.Column("path_key", Key, nullable=False, index=True),
        sa.Column("document", sa.Text, nullable=False),
        sa.Column("answer", sa.Text, nullable=False),
        sa.Column("context", sa.Text, nullable=False),
    )
