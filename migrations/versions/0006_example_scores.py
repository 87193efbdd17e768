"""Per-example scores that were imported with their results."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

Key = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table(
        "example_lists",
        sa.Column("id", Key, primary_key=True),
        sa.Column("packed", sa.Text, nullable=False),
    )
    op.create_table(
        "packed_scores",
        sa.Column("run_id", Key, sa.ForeignKey("runs.id"), primary_key=True),
        sa.Column("position", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("result_id", Key, sa.ForeignKey("results.id"), nullable=False),
        sa.Column("example_list_id", Key, sa.ForeignKey("example_lists.id"), nullable=False),
        sa.Column("metric", sa.Text, nullable=False),
        sa.Column("figure", sa.Double, nullable=False),
        sa.Column("unit", Key),
        sa.Column("packed", sa.Text, nullable=False),
    )
