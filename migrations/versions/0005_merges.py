"""Merges that can be undone, and dismissed matches. Earlier merges are found in the change log."""

import hashlib
import json
from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa
from alembic import op

from app.domain.identity.match_keys import stored_keys

revision = "0005"
down_revision = "0004"

Key = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
Serial = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
Document = dict[str, Any]

_ENTRIES = (
    'SELECT seq, at, actor, kind, subject, action, reason, "before", "after" FROM changes'
    " WHERE kind IN ('method', 'benchmark') AND \"before\" IS NOT NULL ORDER BY seq"
)


def upgrade() -> None:
    merges, _ = (
        op.create_table(
            name,
            sa.Column("seq", Serial, primary_key=True, autoincrement=False),
            sa.Column("id", Key, nullable=False, unique=True),
            sa.Column("document", sa.Text, nullable=False),
        )
        for name in ("merges", "dismissed_matches")
    )
    steps = op.create_table(
        "merge_steps",
        sa.Column("seq", Serial, primary_key=True, autoincrement=False),
        sa.Column("merge_id", Key, sa.ForeignKey("merges.id"), nullable=False, index=True),
        sa.Column("kind", Key, nullable=False),
        sa.Column("subject", Key, nullable=False, index=True),
        sa.Column("target", Key, nullable=False, index=True),
        sa.Column("document", sa.Text, nullable=False),
    )
    keys = op.create_table(
        "match_keys", *(sa.Column(name, Key, primary_key=True) for name in ("kind", "key", "name_key"))
    )
    connection = op.get_bind()
    for kind in ("method", "dataset"):
        following, last = sa.text(f"SELECT key, name FROM {kind}s WHERE key > :last ORDER BY key LIMIT 2000"), ""
        while named := connection.execute(following, {"last": last}).all():
            pairs = ((key, own) for own, name in named for key in stored_keys(kind, name))
            op.bulk_insert(keys, [{"kind": kind, "key": key, "name_key": own} for key, own in pairs])
            last = named[-1].key

    for seq, (entry, step, into) in enumerate(_earlier_merges(connection), start=1):
        id = "merge-" + hashlib.sha256(f"{entry.seq} {entry.at}".encode()).hexdigest()[:12]
        name = {"kind": step["kind"], "name": step["name"], "into": into}
        name["benchmark"] = step["subject"] if step["kind"] == "metric" else None
        record = {"id": id, "merged": 1, "names": [name], "at": entry.at, "actor": entry.actor, "reason": entry.reason}
        connection.execute(merges.insert(), {"seq": seq, "id": id, "document": json.dumps(record)})
        document = json.dumps(step | {"since": entry.seq - 1, "untraced": True})
        found_by = {column: step[column] for column in ("kind", "subject", "target")}
        connection.execute(steps.insert(), {"seq": seq, "merge_id": id, "document": document, **found_by})


def _earlier_merges(connection: sa.Connection) -> Iterator[tuple[Any, Document, str]]:
    """Each merge's log entry, the step that undoes it, and the name that stayed."""
    method_slugs: dict[str, str] = {}
    absorbed: dict[str, list[str]] = {}
    previous = None
    for entry in connection.execute(sa.text(_ENTRIES)).all():
        before, after = json.loads(entry.before), json.loads(entry.after)
        step: Document = {"kind": entry.kind, "subject": entry.subject, "target": after["slug"]}
        if entry.kind == "method":
            if entry.action == "merged":
                members = [name for name in after["aliases"] if name not in before["aliases"]]
                # A method that had aliases was logged when it got them.
                name = next((name for name in members if name in method_slugs), members[0])
                slug = method_slugs.pop(name, None) or _slug_of_method(connection, name, before)
                yield entry, step | {"subject": slug, "name": name, "members": members}, after["name"]
            method_slugs.pop(before["name"], None)
            method_slugs[after["name"]] = entry.subject
        elif entry.action == "merged":
            members = [entry.subject, *absorbed.pop(entry.subject, [])]
            absorbed.setdefault(after["slug"], []).extend(members)
            # The benchmark that stayed has an entry just before, if it gained anything.
            widened = previous and (previous.seq + 1, previous.at, previous.subject) == (
                entry.seq,
                entry.at,
                after["slug"],
            )
            documents = {"before": json.loads(previous.before) if previous and widened else after, "after": after}
            yield entry, step | documents | {"name": before["title"], "members": members}, after["title"]
        elif entry.action == "updated" and len(after["metrics"]) == len(before["metrics"]) - 1:
            holders = {alias: metric["name"] for metric in after["metrics"] for alias in metric["aliases"]}
            for name in (metric["name"] for metric in before["metrics"] if metric["name"] in holders):
                yield entry, step | {"kind": "metric", "name": name, "before": before, "after": after}, holders[name]
        previous = entry


def _slug_of_method(connection: sa.Connection, name: str, target: Document) -> str:
    query = sa.text("SELECT slug FROM methods WHERE name = :name")
    slug: str | None = connection.scalar(query, {"name": name})
    # A method that takes its alias's name gives that row its own.
    if slug in (None, target["slug"]):
        slug = connection.scalar(query, {"name": target["name"]})
    return slug or target["slug"]
