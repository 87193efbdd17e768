"""Reading a board: group its results, cut a page from their rows, and encode that."""

from app.schemas.base import Paging
from app.schemas.boards.board import Board, BoardQuery
from app.services import benchmarks
from app.services.boards import grouping
from app.services.boards.board_encoding import BoardAnswer, answer_for
from app.services.boards.grouping import GroupedBoard
from app.services.boards.paired_ranks import paired_ranks
from app.services.boards.rows import cut_page
from app.services.registry import Read
from app.storage import boards as store


def board_json(read: Read, slug: str, query: BoardQuery) -> bytes:
    return read_page(read, group_board(read, slug, query), query, query).json()


def get_board(read: Read, slug: str, query: BoardQuery) -> Board:
    return read_page(read, group_board(read, slug, query), query, query).model()


def whole_board(read: Read, slug: str, query: BoardQuery) -> Board:
    """Every row on one page."""
    return read_page(read, group_board(read, slug, query), query, None).model()


def group_board(read: Read, slug: str, query: BoardQuery) -> GroupedBoard:
    board = grouping.load(read, benchmarks.get(read, slug), history=query.include is not None)
    return grouping.group_results(read, board, query)


def read_page(read: Read, grouped: GroupedBoard, query: BoardQuery, paging: Paging | None) -> BoardAnswer:
    """One page of a board, or without `paging` all of it."""
    page = cut_page(grouped, query, paging)
    ids = [entry.id for part in page.parts for _, entry in part.shown]
    documents = grouped.board.documents or store.documents(read.connection, ids)
    return answer_for(grouped, query, page, documents, paired_ranks(read, grouped, page.parts))
