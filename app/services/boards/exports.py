"""A board as a document."""

from app.domain.addresses import Site
from app.exporters.boards.export import Export, Writer
from app.schemas.boards.board import BoardQuery
from app.services import benchmarks
from app.services.boards import board_reading
from app.services.registry import Read
from app.storage import papers as paper_store


def export_board(read: Read, slug: str, query: BoardQuery, writer: Writer, site: Site, *, paged: bool) -> str:
    """A file has no link to a next page, so it holds the whole board unless a page was asked for."""
    return writer.write(export_of(read, slug, query, site, paged=paged or writer.paged))


def export_of(read: Read, slug: str, query: BoardQuery, site: Site, *, paged: bool) -> Export:
    board = (board_reading.get_board if paged else board_reading.whole_board)(read, slug, query)
    cited = {id for group in board.groups for row in group.results for id in (row.paper_id, row.origin_paper_id) if id}
    return Export(board, benchmarks.get(read, slug), paper_store.get_many(read.connection, cited), query, site)
