"""A snapshot in the formats of its live answer, written from what was frozen and from nothing else."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from app.domain.addresses import Site
from app.domain.errors import NotFound
from app.exporters import markdown
from app.exporters.boards.export import Export
from app.exporters.boards.formats import WRITERS
from app.exporters.suites.snapshot_bibtex import snapshot_entry
from app.exporters.suites.table_export import TableExport
from app.exporters.suites.table_formats import TABLE_WRITERS
from app.schemas.base import Notice
from app.schemas.boards.board import Board, BoardQuery
from app.schemas.suites.frozen import FrozenContext
from app.schemas.suites.snapshots import SnapshotSummary
from app.schemas.suites.table import Table, TableStyle
from app.services.registry import Read
from app.services.suites import snapshots
from app.services.suites.snapshot_changes import Changes, changes_since

_BOARD_WRITERS = {writer.suffix: writer for writer in WRITERS}
# Programs read these, and find the same bytes each time. The other formats say what has changed since.
_DATA = (".csv", ".jsonl", ".bib")


@dataclass(frozen=True, slots=True)
class OpenSnapshot:
    summary: SnapshotSummary
    export: Export | TableExport
    changes: Changes
    url: str

    @property
    def citation(self) -> str:
        return snapshot_entry(self.summary, self.url)

    @property
    def frozen_notice(self) -> Notice:
        return Notice(code="snapshot", message=f"Frozen on {self.summary.created_at[:10]} as {self.url}")


def open_snapshot(read: Read, id: str, site: Site) -> OpenSnapshot:
    summary, answer, stored_context = snapshots.get(read, id)
    context, path = FrozenContext.model_validate_json(stored_context), f"/snapshots/{id}"
    papers = {paper.id: paper for paper in context.papers}
    export: Export | TableExport
    if context.benchmark:
        query = BoardQuery.model_validate(context.parameters)
        export = Export(Board.model_validate_json(answer), context.benchmark, papers, query, site, site.url(path))
    else:
        table, style = Table.model_validate_json(answer), TableStyle.model_construct(**context.parameters)
        export = TableExport(table, style, papers, site, path, {}, summary.title, context.description)
    return OpenSnapshot(summary, export, changes_since(read, context.figures), site.url(path))


def export_snapshot(read: Read, id: str, suffix: str, site: Site) -> str:
    return write_snapshot(open_snapshot(read, id, site), suffix)


def write_snapshot(snapshot: OpenSnapshot, suffix: str) -> str:
    alerts = [f"{notice.message} See {snapshot.url}/changes" for notice in snapshot.changes.notices]
    if suffix in _DATA:
        notes = []
    elif suffix == ".md":
        # The changes stand above the document instead.
        notes = [snapshot.frozen_notice]
    else:
        notes = [*snapshot.changes.notices, snapshot.frozen_notice]
    document = _write(snapshot.export, suffix, notes)
    if suffix == ".bib":
        return f"{snapshot.citation}\n\n{document}"
    if suffix == ".md":
        return "".join(f"> **{markdown.text(alert)}**\n\n" for alert in alerts) + document
    if suffix == ".tex":
        comments = [*alerts, rf"Cite it with \cite{{likewise-{snapshot.summary.id}}}."]
        return "".join(f"% {' '.join(comment.split())}\n" for comment in comments) + document
    return document


def _write(export: Export | TableExport, suffix: str, notes: Sequence[Notice]) -> str:
    if isinstance(export, Export):
        board = export.board.replace(caveats=[*notes, *export.board.caveats])
        return _BOARD_WRITERS[suffix].write(replace(export, board=board))
    if suffix not in TABLE_WRITERS:
        raise NotFound(f"This is a snapshot of a table, which has no {suffix} form.", code="unknown_format")
    table = export.table.replace(caveats=[*notes, *export.table.caveats])
    return TABLE_WRITERS[suffix].write(replace(export, table=table))
