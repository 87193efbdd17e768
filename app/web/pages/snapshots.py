"""Citing a board, table or suite, and the pages of snapshots."""

from dataclasses import replace
from typing import Annotated, Any

from fastapi import Query, Response

from app.api.dependencies import Db, Here
from app.exporters.boards.export import Export
from app.exporters.boards.formats import WRITERS
from app.schemas.base import Input, Paging
from app.schemas.boards.board import Board
from app.schemas.fields import Text
from app.schemas.suites.snapshots import SnapshotIn
from app.services.operations.sent_forms import Done
from app.services.registry import Read, Write
from app.services.suites import snapshot_changes, snapshots
from app.services.suites.snapshot_exports import open_snapshot, write_snapshot
from app.web.cards import build_cards, title_of
from app.web.charts.sheets import sheet_of
from app.web.forms import ContributorsForm, validated
from app.web.rendering import Render
from app.web.routing import SHARED, page_router
from app.web.table_view import table_context

router = page_router()


class CiteQuery(Input):
    path: Text


@router.get("/cite")
async def cite(page: Render, db: Db, site: Here, query: Annotated[CiteQuery, Query()]) -> Response:
    """For a reader who cannot make a snapshot: the one that holds these very figures, or else the earlier ones."""
    live, earlier = await db.read_costly(snapshots.snapshots_of, query.path, site)
    sha256 = live.sha256
    if same := next((one for one in earlier if one.sha256 == sha256), None):
        return page.redirect(f"/snapshots/{same.id}")
    return await page("suites/cite.html", live=live, earlier=earlier)


@router.post("/curate/snapshots")
async def freeze(form: ContributorsForm, db: Db, site: Here) -> Response:
    frozen = await db.read_costly(snapshots.freeze, validated(SnapshotIn, form.fields), site)

    def keep(write: Write) -> Done:
        return Done(f"/snapshots/{snapshots.save(write, frozen, site).id}", "Frozen. These figures will not change.")

    return await form.once(keep)


@router.get("/snapshots", **SHARED)
async def snapshot_list(page: Render, db: Db, paging: Annotated[Paging, Query()]) -> Response:
    return await page("suites/snapshots.html", listed=await db.read(snapshots.list_snapshots, paging))


@router.get("/snapshots/{id}.svg")
async def picture(page: Render, db: Db, site: Here, id: str) -> Response:
    snapshot = await db.read_costly(open_snapshot, id, site)
    if not isinstance(export := snapshot.export, Export):
        return Response(await db.read_costly(lambda _: write_snapshot(snapshot, ".svg")), media_type="image/svg+xml")
    board = _page_of(export.board, Paging())
    remarks = [f"{board.page.loaded:,} of {board.page.total:,} results, ranked only inside a group."]
    sheet = sheet_of(export.benchmark, [*snapshot.changes.notices, *board.caveats], snapshot.url, remarks)
    cards = build_cards(board, export.benchmark.rules)
    return await page("charts/dots.svg", sheet=sheet, board=board, board_cards=cards, title_of=title_of)


@router.get("/snapshots/{id}", **SHARED)
async def snapshot(page: Render, db: Db, site: Here, id: str, paging: Annotated[Paging, Query()]) -> Response:
    def gather(read: Read) -> dict[str, Any]:
        opened = open_snapshot(read, id, site)
        if isinstance(export := opened.export, Export):
            board = _page_of(export.board, paging)
            return {
                "snapshot": opened,
                "board": board,
                "board_cards": build_cards(board, export.benchmark.rules),
                "papers": export.papers,
                # A card's links lead to the live board.
                "live": replace(
                    page.here, path=f"/sota/{export.benchmark.slug}", query={"metric": [board.metric.name]}
                ),
                "paging": board.page,
                "suffixes": [*(writer.suffix for writer in WRITERS), ".svg"],
            }
        rows = paging.cut(export.table.rows)
        context = table_context(replace(export, table=export.table.replace(rows=rows)))
        return context | {"snapshot": opened, "board": None, "paging": paging.of(len(rows), len(export.table.rows))}

    return await page("suites/snapshot.html", **await db.read_costly(gather))


@router.get("/snapshots/{id}/changes", **SHARED)
async def changes(page: Render, db: Db, id: str, paging: Annotated[Paging, Query()]) -> Response:
    return await page(
        "suites/snapshot_changes.html", changes=await db.read_costly(snapshot_changes.get_changes, id, paging)
    )


def _page_of(board: Board, paging: Paging) -> Board:
    """A snapshot holds every row, which is more than a page should."""
    groups, start = [], paging.offset
    for group in board.groups:
        if rows := group.results[max(start, 0) : max(start + paging.page_size, 0)]:
            groups.append(group.replace(results=rows))
        start -= len(group.results)
    return board.replace(groups=groups, page=paging.of(sum(len(group.results) for group in groups), board.page.loaded))
