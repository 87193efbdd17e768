"""Claims on results, and what replacing and undoing need."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

Key = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.add_column("results", sa.Column("retracted_by_curator", Key))
    op.add_column("imports", sa.Column("owner", Key))
