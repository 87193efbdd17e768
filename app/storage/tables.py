"""The tables of the registry.

A record is stored as its JSON `document`, ready to send. The other columns exist to find it, and are written from
the same value in the same statement. A `key` is a digest of a folded name, so a name of any length can be indexed.
"""

import sqlalchemy as sa

from app.storage.columns import Key, Serial, metadata, serial


def _unused() -> sa.Column[bool]:
    """Nothing needs the row any more, so lists and search leave it out. Its address still answers."""
    return sa.Column("unused", sa.Boolean, nullable=False, server_default=sa.false())


def _named(name: str) -> sa.Table:
    return sa.Table(
        name,
        metadata,
        sa.Column("slug", Key, primary_key=True),
        sa.Column("key", Key, nullable=False, unique=True),
        sa.Column("name", sa.Text, nullable=False),
        # A curator chose the name, so results show it in place of their own spelling.
        sa.Column("curated", sa.Boolean, nullable=False),
        # An alias, or the losing side of a merge: the row keeps its name and slug and points to the one that answers.
        sa.Column("merged_into", Key, index=True),
        _unused(),
    )


def _sparse(table: str, column: str) -> sa.Index:
    """An index on a column that is mostly null."""
    present = sa.text(f"{column} IS NOT NULL")
    return sa.Index(f"ix_{table}_{column}", column, sqlite_where=present, postgresql_where=present)


methods = _named("methods")
tasks = _named("tasks")
datasets = _named("datasets")

benchmarks = sa.Table(
    "benchmarks",
    metadata,
    sa.Column("slug", Key, primary_key=True),
    # The task and dataset that it was made with, so that a script still finds it after a curator renames them.
    sa.Column("made_as", Key, nullable=False, index=True),
    sa.Column("task_slug", Key, sa.ForeignKey("tasks.slug"), index=True),
    sa.Column("dataset_slug", Key, sa.ForeignKey("datasets.slug"), nullable=False, index=True),
    sa.Column("revision", sa.BigInteger, nullable=False),
    sa.Column("updated_at", Key, nullable=False, index=True),
    sa.Column("merged_into", Key),
    sa.Column("document", sa.Text, nullable=False),
    _unused(),
    _sparse("benchmarks", "merged_into"),
)

metrics = sa.Table(
    "metrics",
    metadata,
    sa.Column("benchmark", Key, sa.ForeignKey("benchmarks.slug"), primary_key=True),
    sa.Column("position", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("key", Key, nullable=False, index=True),
    sa.Column("unit", Key),
    sa.Column("direction", Key, nullable=False),
    sa.Column("document", sa.Text, nullable=False),
)

papers = sa.Table(
    "papers",
    metadata,
    sa.Column("id", Key, primary_key=True),
    sa.Column("arxiv_key", Key),
    sa.Column("doi_key", Key),
    sa.Column("document", sa.Text, nullable=False),
    _sparse("papers", "arxiv_key"),
    _sparse("papers", "doi_key"),
)

results = sa.Table(
    "results",
    metadata,
    serial(),
    sa.Column("id", Key, nullable=False, unique=True),
    sa.Column("benchmark", Key, sa.ForeignKey("benchmarks.slug"), nullable=False),
    sa.Column("status", Key, nullable=False),
    sa.Column("method_slug", Key, sa.ForeignKey("methods.slug"), nullable=False),
    sa.Column("paper_id", Key, sa.ForeignKey("papers.id")),
    sa.Column("origin_paper_id", Key, sa.ForeignKey("papers.id")),
    sa.Column("evaluator_key", Key),
    sa.Column("provenance", Key, nullable=False),
    sa.Column("first_day", Key),
    sa.Column("last_day", Key),
    sa.Column("owner", Key, nullable=False),
    sa.Column("fingerprint", sa.BigInteger, nullable=False, index=True),
    sa.Column("sent", sa.Text, nullable=False),
    sa.Column("undone", sa.Boolean, nullable=False),
    sa.Column("retracted_by_curator", Key),
    sa.Column("id_derived", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Column("document", sa.Text, nullable=False),
    sa.Index(None, "benchmark", "status", "seq"),
    sa.Index(None, "method_slug", "status"),
    _sparse("results", "paper_id"),
    _sparse("results", "origin_paper_id"),
    _sparse("results", "evaluator_key"),
)

changes = sa.Table(
    "changes",
    metadata,
    serial(),
    sa.Column("at", Key, nullable=False),
    sa.Column("actor", Key, nullable=False),
    sa.Column("kind", Key, nullable=False),
    sa.Column("subject", Key, nullable=False, index=True),
    sa.Column("action", Key, nullable=False),
    sa.Column("benchmark", Key),
    sa.Column("reason", sa.Text),
    sa.Column("import_id", Key),
    sa.Column("before", sa.Text),
    # Null for a result: that is the `before` of its next entry, or else the result as it stands.
    sa.Column("after", sa.Text),
    # Without `seq`, Postgres would walk all that an import has logged, once for each of its boards.
    sa.Index(None, "benchmark", "seq"),
    _sparse("changes", "import_id"),
)

imports = sa.Table(
    "imports",
    metadata,
    serial(),
    sa.Column("id", Key, nullable=False, unique=True),
    sa.Column("owner", Key, nullable=False, server_default=""),
    sa.Column("file", Key, nullable=False, server_default=""),
    # Hashes of the file and of the options that it was read with. Null for imports from before they were kept.
    sa.Column("sha256", Key),
    sa.Column("options", Key),
    # Neither undone nor replaced.
    sa.Column("stands", sa.Boolean, nullable=False, server_default=sa.true()),
    sa.Column("replaced_by", Key),
    # The import that this one was warned to look like a correction of.
    sa.Column("resembles", Key),
    sa.Column("document", sa.Text, nullable=False),
    sa.Index(None, "owner", "file"),
    _sparse("imports", "replaced_by"),
)

# Who sent each result. A result stays while one of its claims stands: a request's always, an import's as it does.
claims = sa.Table(
    "claims",
    metadata,
    # 0 for a request.
    sa.Column("import_seq", Serial, primary_key=True, autoincrement=False),
    sa.Column("result_seq", Serial, primary_key=True, autoincrement=False, index=True),
    # The digest of what was sent. Empty where that is the result's id.
    sa.Column("digest", Key, primary_key=True),
    sqlite_with_rowid=False,
)

suggestions = sa.Table(
    "suggestions",
    metadata,
    serial(),
    sa.Column("id", Key, nullable=False, unique=True),
    sa.Column("result_id", Key, sa.ForeignKey("results.id"), nullable=False, index=True),
    sa.Column("status", Key, nullable=False, index=True),
    sa.Column("document", sa.Text, nullable=False),
)

tokens = sa.Table(
    "tokens",
    metadata,
    serial(),
    sa.Column("id", Key, nullable=False, unique=True),
    sa.Column("digest", Key, nullable=False, unique=True),
    sa.Column("document", sa.Text, nullable=False),
)

# Every name that can be searched for. Each database keeps its own trigram index on `folded`; see the migration.
search_terms = sa.Table(
    "search_terms",
    metadata,
    serial(),
    sa.Column("kind", Key, nullable=False),
    sa.Column("subject", Key, nullable=False, index=True),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("key", Key, nullable=False, index=True),
    sa.Column("folded", Key, nullable=False),
)
