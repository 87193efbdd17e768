"""The tables of suites and snapshots."""

import sqlalchemy as sa

from app.storage.columns import Key, metadata, serial

suites = sa.Table(
    "suites",
    metadata,
    serial(),
    sa.Column("slug", Key, nullable=False, unique=True),
    sa.Column("archived", sa.Boolean, nullable=False),
    sa.Column("document", sa.Text, nullable=False),
)

# Written once. No merge, correction or migration may rewrite a row, and none refers to another table.
snapshots = sa.Table(
    "snapshots",
    metadata,
    serial(),
    sa.Column("id", Key, nullable=False, unique=True),
    # A digest of the live answer's path.
    sa.Column("path_key", Key, nullable=False, index=True),
    sa.Column("document", sa.Text, nullable=False),
    # The JSON that is answered and hashed.
    sa.Column("answer", sa.Text, nullable=False),
    # What its other formats and its list of changes need besides.
    sa.Column("context", sa.Text, nullable=False),
)
