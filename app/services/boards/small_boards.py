"""The short way to a small board: one statement, and so little work that the event loop can do it.

Passing the interpreter to a thread and back would cost as much again.
"""

from app.schemas.boards.board import BoardQuery
from app.services.boards import grouping
from app.services.boards.board_encoding import answer_for
from app.services.boards.board_results import from_stored
from app.services.boards.rows import cut_page
from app.services.registry import Lookup, Registry, Row
from app.storage import boards as store

# Of all its results together.
_MOST_SETTINGS = 1500


def can_answer(query: BoardQuery) -> bool:
    """A method's aliases and superseded results take further queries."""
    return not query.method and not query.include


def lookup(registry: Registry) -> Lookup:
    """Of the row that `board_json` takes."""
    return Lookup(registry.database, store.SMALL_BOARDS)


def board_json(row: Row, query: BoardQuery) -> bytes | None:
    """None for a board that is not quick after all, having many settings or per-example scores."""
    if (decoded := store.decode_small(row)) is None:
        return None
    benchmark, stored = decoded
    entries = stored.entries
    if sum([len(entry.config) for entry in entries]) > _MOST_SETTINGS or any(entry.run_id for entry in entries):
        return None
    grouped = grouping.filter_and_group(from_stored(benchmark, stored), query)
    return answer_for(grouped, query, cut_page(grouped, query, query), stored.documents, paired={}).json()
