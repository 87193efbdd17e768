"""Claims on results, and what replacing and undoing need."""

import json

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

Key = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
Serial = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    if op.get_bind().dialect.name == "postgresql":
        # Writers turn sequential scans off, and these statements read whole tables.
        op.execute("SET LOCAL enable_seqscan = on")
    _describe_imports()
    _add_claims()
    _mark_results()
    _mark_unused()


def _flag(name: str, default: bool = False) -> sa.Column[bool]:
    return sa.Column(name, sa.Boolean, nullable=False, server_default=sa.true() if default else sa.false())


def _describe_imports() -> None:
    for name in ("owner", "file"):
        op.add_column("imports", sa.Column(name, Key, nullable=False, server_default=""))
    for name in ("sha256", "options", "replaced_by", "resembles"):
        op.add_column("imports", sa.Column(name, Key))
    op.add_column("imports", _flag("stands", default=True))
    connection = op.get_bind()
    following = sa.text("SELECT seq, document FROM imports WHERE seq > :seq ORDER BY seq LIMIT 500")
    last = 0
    while records := {seq: json.loads(document) for seq, document in connection.execute(following, {"seq": last})}:
        connection.execute(
            sa.text("UPDATE imports SET owner = :owner, file = :file, stands = :stands WHERE seq = :seq"),
            [
                {"seq": seq, "owner": record["owner"], "file": record["file"], "stands": not record.get("undone_at")}
                for seq, record in records.items()
            ],
        )
        last = max(records)
    op.create_index("ix_imports_owner_file", "imports", ["owner", "file"])
    replaced = sa.text("replaced_by IS NOT NULL")
    op.create_index(
        "ix_imports_replaced_by", "imports", ["replaced_by"], sqlite_where=replaced, postgresql_where=replaced
    )


def _add_claims() -> None:
    op.create_table(
        "claims",
        sa.Column("import_seq", Serial, autoincrement=False),
        sa.Column("result_seq", Serial, autoincrement=False),
        sa.Column("digest", Key),
        sa.PrimaryKeyConstraint("import_seq", "result_seq", "digest", name="pk_claims"),
        sqlite_with_rowid=False,
    )
    # The log shows who made or changed a result. It has no trace of those who sent one that was already there.
    op.execute(
        "INSERT INTO claims (import_seq, result_seq, digest)"
        " SELECT DISTINCT coalesce(imports.seq, 0), results.seq, '' FROM changes"
        " JOIN results ON results.id = changes.subject LEFT JOIN imports ON imports.id = changes.import_id"
        " WHERE changes.kind = 'result' AND changes.action IN ('created', 'updated')"
    )
    op.create_index("ix_claims_result_seq", "claims", ["result_seq"])


def _mark_results() -> None:
    # Postgres can then read a board in the order of writing, from either end.
    op.drop_index("ix_results_benchmark_status", "results")
    op.create_index("ix_results_benchmark_status_seq", "results", ["benchmark", "status", "seq"])
    op.add_column("results", sa.Column("retracted_by_curator", Key))
    # Only a curator could retract another's result.
    op.execute(
        "UPDATE results SET retracted_by_curator = nullif((SELECT actor FROM changes WHERE subject = results.id"
        " AND kind = 'result' AND action = 'retracted' ORDER BY seq DESC LIMIT 1), owner)"
        " WHERE status = 'retracted' AND NOT undone"
    )
    op.add_column("results", _flag("id_derived"))
    # A result that lists its own id among the bodies sent needs no mark. One that was overwritten may have had it.
    op.execute(
        "UPDATE results SET id_derived = true WHERE length(id) = 24 AND substr(sent, 1, 24) <> id"
        " AND id IN (SELECT subject FROM changes WHERE kind = 'result' AND action = 'updated')"
    )


def _mark_unused() -> None:
    """Takes what only undone imports needed off the lists."""
    for table in ("methods", "tasks", "datasets", "benchmarks"):
        op.add_column(table, _flag("unused"))
    op.execute(
        "UPDATE methods SET unused = true WHERE merged_into IS NULL AND NOT curated"
        " AND NOT EXISTS (SELECT 1 FROM results WHERE method_slug = methods.slug AND NOT undone)"
    )
    op.execute(
        "UPDATE benchmarks SET unused = true WHERE merged_into IS NULL"
        " AND EXISTS (SELECT 1 FROM results WHERE benchmark = benchmarks.slug)"
        " AND NOT EXISTS (SELECT 1 FROM results WHERE benchmark = benchmarks.slug AND NOT undone)"
        " AND NOT EXISTS (SELECT 1 FROM runs WHERE benchmark = benchmarks.slug AND status = 'running')"
        " AND NOT EXISTS (SELECT 1 FROM studies WHERE benchmark = benchmarks.slug AND NOT retracted)"
        " AND NOT EXISTS (SELECT 1 FROM changes LEFT JOIN imports ON imports.id = changes.import_id"
        " WHERE subject = benchmarks.slug AND kind = 'benchmark' AND coalesce(imports.stands, true))"
    )
    op.execute("DELETE FROM metrics WHERE benchmark IN (SELECT slug FROM benchmarks WHERE unused)")
    for kind in ("task", "dataset"):
        op.execute(
            f"UPDATE {kind}s SET unused = true WHERE slug IN (SELECT {kind}_slug FROM benchmarks WHERE unused)"
            f" AND NOT EXISTS (SELECT 1 FROM benchmarks WHERE {kind}_slug = {kind}s.slug AND NOT unused)"
        )
    for kind in ("method", "task", "dataset", "benchmark"):
        op.execute(
            f"DELETE FROM search_terms WHERE kind = '{kind}' AND subject IN (SELECT slug FROM {kind}s WHERE unused)"
        )
