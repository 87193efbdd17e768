"""The tables of runs and evidence. A `benchmark` is the slug at the time of writing, which a merge leaves as it is."""

import sqlalchemy as sa

from app.storage.columns import Key, metadata, serial

runs = sa.Table(
    "runs",
    metadata,
    serial(),
    sa.Column("id", Key, nullable=False, unique=True),
    sa.Column("benchmark", Key, sa.ForeignKey("benchmarks.slug"), nullable=False, index=True),
    sa.Column("evaluation_key", Key, index=True),
    sa.Column("status", Key, nullable=False),
    sa.Column("owner", Key, nullable=False),
    sa.Column("sent", Key, nullable=False),
    sa.Column("document", sa.Text, nullable=False),
    sa.Column("tally", sa.Text),
)

# One row for each example and repeat. It is scored on its way in, so that a report never parses a document.
grades = sa.Table(
    "grades",
    metadata,
    sa.Column("run_id", Key, sa.ForeignKey("runs.id"), primary_key=True),
    sa.Column("example_id", Key, primary_key=True),
    sa.Column("repeat", sa.Integer, primary_key=True, autoincrement=False),
    # Null for an error.
    sa.Column("score", sa.Double),
    sa.Column("response_chars", sa.BigInteger),
    sa.Column("response_sha256", Key),
    sa.Column("tag_scores", sa.Text, nullable=False),
    sa.Column("sent", sa.Text, nullable=False),
    sa.Column("document", sa.Text, nullable=False),
)

# The ids, question hashes and repeats of a run's responses, packed. Runs over the same examples share a row.
example_lists = sa.Table(
    "example_lists",
    metadata,
    sa.Column("id", Key, primary_key=True),
    sa.Column("packed", sa.Text, nullable=False),
)

# An imported run has no rows in `grades`, which take hundreds of bytes each. It has a row here for each metric.
packed_scores = sa.Table(
    "packed_scores",
    metadata,
    sa.Column("run_id", Key, sa.ForeignKey("runs.id"), primary_key=True),
    sa.Column("position", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("result_id", Key, sa.ForeignKey("results.id"), nullable=False),
    sa.Column("example_list_id", Key, sa.ForeignKey("example_lists.id"), nullable=False),
    sa.Column("metric", sa.Text, nullable=False),
    sa.Column("figure", sa.Double, nullable=False),
    sa.Column("unit", Key),
    sa.Column("packed", sa.Text, nullable=False),
)

studies = sa.Table(
    "studies",
    metadata,
    serial(),
    sa.Column("id", Key, nullable=False, unique=True),
    sa.Column("benchmark", Key, sa.ForeignKey("benchmarks.slug"), nullable=False, index=True),
    sa.Column("retracted", sa.Boolean, nullable=False),
    sa.Column("undone", sa.Boolean, nullable=False),
    sa.Column("document", sa.Text, nullable=False),
)

disputes = sa.Table(
    "disputes",
    metadata,
    serial(),
    sa.Column("id", Key, nullable=False, unique=True),
    sa.Column("benchmark", Key, sa.ForeignKey("benchmarks.slug"), nullable=False, index=True),
    sa.Column("run_id", Key, sa.ForeignKey("runs.id"), index=True),
    sa.Column("example_id", Key, nullable=False),
    sa.Column("reason", Key, nullable=False),
    sa.Column("behaviour", Key, nullable=False),
    sa.Column("retracted", sa.Boolean, nullable=False),
    sa.Column("document", sa.Text, nullable=False),
)
