"""Snapshots: frozen boards, tables and suites."""

from typing import Annotated

from fastapi import Query, Response

from app.api.dependencies import Contributor, Db, Here
from app.api.routing import answer_with, api_router, created_or_ok, text_answer
from app.exporters.boards.export import Writer
from app.exporters.boards.formats import WRITERS
from app.schemas.base import Paging
from app.schemas.boards.board import Board
from app.schemas.suites.snapshots import SnapshotChanges, SnapshotIn, SnapshotList, SnapshotReceipt
from app.schemas.suites.suites import SuiteTable
from app.schemas.suites.table import Table
from app.services.suites import snapshot_changes, snapshot_exports, snapshots

router = api_router("snapshots")

_DESCRIPTIONS = {
    ".bib": "The BibTeX entry that cites a snapshot, followed by those of its papers.",
    ".jsonl": "A board's snapshot as Every Eval Ever records. A table has no such form.",
}


@router.get("/snapshots")
async def list_snapshots(db: Db, paging: Annotated[Paging, Query()]) -> SnapshotList:
    """Snapshots, the newest first."""
    return await db.read(snapshots.list_snapshots, paging)


@router.post("/snapshots", **created_or_ok(SnapshotReceipt))
async def create_snapshot(
    write: Contributor, db: Db, site: Here, body: SnapshotIn, response: Response
) -> SnapshotReceipt:
    """Freezes a board, table or suite under an address that can be cited. It is never changed or removed."""
    receipt = await write(snapshots.save, await db.read_costly(snapshots.freeze, body, site), site)
    answer_with(response, receipt.outcome)
    return receipt


def _add_format(writer: Writer) -> None:
    async def export(db: Db, site: Here, id: str) -> Response:
        document = await db.read_costly(snapshot_exports.export_snapshot, id, writer.suffix, site)
        return Response(document, media_type=writer.media_type)

    router.add_api_route(
        f"/snapshots/{{id}}{writer.suffix}",
        export,
        name=f"get_snapshot_{writer.name}",
        description=_DESCRIPTIONS.get(writer.suffix, f"A snapshot in the `{writer.suffix}` form of its live answer."),
        **text_answer(writer.media_type),
    )


# Before the plain route, which would take a suffix for part of the id.
for _writer in WRITERS:
    _add_format(_writer)


@router.get("/snapshots/{id}", response_model=Board | SuiteTable | Table)
async def get_snapshot(db: Db, id: str) -> Response:
    """The frozen answer, in the shape of the live one. Its bytes never change, and have the snapshot's `sha256`."""
    stored = await db.read_costly(snapshots.get, id)
    return Response(stored.answer, media_type="application/json", headers={"ETag": f'"{stored.summary.sha256}"'})


@router.get("/snapshots/{id}/changes")
async def get_snapshot_changes(db: Db, id: str, paging: Annotated[Paging, Query()]) -> SnapshotChanges:
    """The snapshot's results that have since been retracted, superseded, corrected or renamed, the gravest first."""
    return await db.read_costly(snapshot_changes.get_changes, id, paging)
