"""Boards, as JSON and in every other format."""

from typing import Annotated

from fastapi import Query, Request, Response

from app.api.dependencies import Db, Here
from app.api.routing import api_router, text_answer
from app.exporters.boards.export import Writer
from app.exporters.boards.formats import WRITERS
from app.schemas.base import Paging
from app.schemas.boards.board import Board, BoardQuery
from app.schemas.boards.disagreements import DisagreementList, DisagreementQuery
from app.services.boards import board_reading, disagreements, exports, small_boards
from app.services.catalog import markdown_exports

router = api_router("boards")


def _add_format(writer: Writer) -> None:
    async def export(
        db: Db, site: Here, request: Request, slug: str, query: Annotated[BoardQuery, Query()]
    ) -> Response:
        paged = any(name in request.query_params for name in Paging.model_fields)
        return Response(
            await db.read_costly(exports.export_board, slug, query, writer, site, paged=paged),
            media_type=writer.media_type,
        )

    router.add_api_route(
        f"/sota/{{slug}}{writer.suffix}",
        export,
        name=f"get_board_{writer.name}",
        description=writer.description + ("" if writer.paged else " It holds every row, unless a page is asked for."),
        **text_answer(writer.media_type),
    )


# Before the plain route, which would take a suffix for part of the slug.
for _writer in WRITERS:
    _add_format(_writer)


@router.get("/sota/{slug}", response_model=Board, responses={304: {"description": "`If-None-Match` still holds."}})
async def get_board(db: Db, slug: str, query: Annotated[BoardQuery, Query()]) -> Response:
    """One metric of a benchmark, in groups of results that can be compared. Ranks exist only inside a group."""
    small = await db.small_boards.of(slug) if small_boards.can_answer(query) else None
    if not (board := small and small_boards.board_json(small, query)):
        async with db.board_turn(slug):
            board = await db.read(board_reading.board_json, slug, query)
    return Response(board, media_type="application/json")


@router.get("/disagreements")
async def list_disagreements(db: Db, query: Annotated[DisagreementQuery, Query()]) -> DisagreementList:
    """Each contestant that sources report differently inside one group, with the figures and where they are from."""
    return await db.read_costly(disagreements.list_disagreements, query)


@router.get("/llms.txt", **text_answer("text/plain"))
async def get_index(db: Db, site: Here, paging: Annotated[Paging, Query()]) -> Response:
    """An index of the boards' Markdown pages, for language models."""
    return Response(await db.read(markdown_exports.export_index, paging, site), media_type="text/plain")
