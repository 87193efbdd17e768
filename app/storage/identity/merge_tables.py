"""The tables of merges and matches."""

import sqlalchemy as sa

from app.storage.columns import Key, metadata, serial

merges = sa.Table(
    "merges",
    metadata,
    serial(),
    sa.Column("id", Key, nullable=False, unique=True),
    sa.Column("document", sa.Text, nullable=False),
)

# What undoing a merge needs, one row for each name that it merged away. Undoing it deletes them.
merge_steps = sa.Table(
    "merge_steps",
    metadata,
    serial(),
    sa.Column("merge_id", Key, sa.ForeignKey("merges.id"), nullable=False, index=True),
    sa.Column("kind", Key, nullable=False),
    # The slug of the method or benchmark that was merged away, or of the metric's benchmark.
    sa.Column("subject", Key, nullable=False, index=True),
    # The slug of the method or benchmark that it changed.
    sa.Column("target", Key, nullable=False, index=True),
    sa.Column("document", sa.Text, nullable=False),
)

dismissed_matches = sa.Table(
    "dismissed_matches",
    metadata,
    serial(),
    sa.Column("id", Key, nullable=False, unique=True),
    sa.Column("document", sa.Text, nullable=False),
)

# A cache that finds the names of methods and datasets by how they might otherwise be spelled.
match_keys = sa.Table(
    "match_keys",
    metadata,
    sa.Column("kind", Key, primary_key=True),
    sa.Column("key", Key, primary_key=True),
    # The `key` of the row in `methods` or `datasets`.
    sa.Column("name_key", Key, primary_key=True),
)
