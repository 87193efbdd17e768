"""The BibTeX entry that cites a snapshot."""

from app.exporters.boards.board_bibtex import MONTHS, verbatim
from app.exporters.latex import text
from app.schemas.suites.snapshots import SnapshotSummary


def snapshot_entry(snapshot: SnapshotSummary, url: str) -> str:
    day = snapshot.created_at[:10]
    fields = {
        # The inner braces keep a style from changing capitals.
        "title": f"{{{text(snapshot.title)}}}",
        "author": "{Likewise}",
        "howpublished": f"Snapshot {snapshot.id}",
        "year": day[:4],
        "url": verbatim(url),
        "note": f"Frozen on {day}",
        "sha256": snapshot.sha256,
    }
    lines = [f"  {name} = {{{value}}}," for name, value in fields.items()]
    return "\n".join([f"@misc{{likewise-{snapshot.id},", *lines, f"  month = {MONTHS[int(day[5:7]) - 1]},", "}"])
