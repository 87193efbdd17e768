"""Boards, papers and the index of boards as documents."""

from app.domain.addresses import Site
from app.exporters import markdown_pages
from app.exporters.export import Export, Writer
from app.schemas.base import Paging
from app.schemas.boards.board import BoardQuery
from app.schemas.catalog.benchmarks import BenchmarkQuery
from app.services import benchmarks
from app.services.boards import board_reading
from app.services.catalog import papers
from app.services.registry import Read
from app.storage import papers as paper_store


def export_board(read: Read, slug: str, query: BoardQuery, writer: Writer, site: Site, *, paged: bool) -> str:
    """A file has no link to a next page, so it holds the whole board unless a page was asked for."""
    board = (board_reading.get_board if paged or writer.paged else board_reading.whole_board)(read, slug, query)
    cited = {id for group in board.groups for row in group.results for id in (row.paper_id, row.origin_paper_id) if id}
    return writer.write(
        Export(board, benchmarks.get(read, slug), paper_store.get_many(read.connection, cited), query, site)
    )


def export_paper(read: Read, id: str, paging: Paging, site: Site) -> str:
    return markdown_pages.paper_page(papers.get_paper(read, id, paging), site)


def export_index(read: Read, paging: Paging, site: Site) -> str:
    return markdown_pages.index_page(benchmarks.list_benchmarks(read, BenchmarkQuery(**dict(paging))), site)
