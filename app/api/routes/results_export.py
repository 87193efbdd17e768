"""All results as one CSV."""

from collections.abc import Iterator
from contextlib import ExitStack
from tempfile import TemporaryFile
from typing import IO, Annotated

from fastapi import Query, Response
from fastapi.responses import StreamingResponse

from app.api.dependencies import Db
from app.api.routing import api_router, text_answer
from app.schemas.results.result import ResultFilter
from app.services.boards.results_export import export_results
from app.services.registry import Read

router = api_router("results")

_PIECE = 1 << 18


@router.get("/results.csv", **text_answer("text/csv"))
async def export_results_csv(db: Db, wanted: Annotated[ResultFilter, Query()]) -> Response:
    """One row for each value, with its unit, group, uncertainty, source and settings, all as of one moment."""
    return StreamingResponse(_pieces(await db.read_costly(_spooled, wanted)), media_type="text/csv")


def _spooled(read: Read, wanted: ResultFilter) -> IO[bytes]:
    """The export on disk, so that a slow client holds neither a snapshot nor a turn."""
    with ExitStack() as stack:
        file = stack.enter_context(TemporaryFile())
        file.writelines(text.encode() for text in export_results(read, wanted))
        stack.pop_all()
    return file


def _pieces(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        while piece := file.read(_PIECE):
            yield piece
