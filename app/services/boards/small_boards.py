"""The short way to a board of up to a thousand results: one statement, and nothing more from the database."""

from collections.abc import Collection
from typing import NamedTuple

from app.schemas.boards.board import BoardQuery
from app.schemas.catalog.benchmarks import Benchmark
from app.services.boards import grouping
from app.services.boards.board_encoding import encode_page
from app.services.boards.board_results import from_stored
from app.services.boards.rows import cut_page
from app.services.registry import Registry
from app.storage import boards as store
from app.storage.boards import Stored

_QUICK_RESULTS, _QUICK_SETTINGS = 300, 1500


class SmallBoard(NamedTuple):
    benchmark: Benchmark
    stored: Stored

    @property
    def is_quick(self) -> bool:
        """Whether any query is answered in a few milliseconds. Each result's settings count, and not only results."""
        entries = self.stored.entries
        return len(entries) <= _QUICK_RESULTS and sum([len(entry.config) for entry in entries]) <= _QUICK_SETTINGS

    def json(self, query: BoardQuery) -> bytes:
        grouped = grouping.filter_and_group(from_stored(self.benchmark, self.stored), query)
        return encode_page(grouped, query, cut_page(grouped, query, query), self.stored.documents, paired={})


def load_small(registry: Registry, slugs: Collection[str]) -> dict[str, SmallBoard]:
    """Those of these boards that are small and have no per-example scores."""
    with registry.database.connect() as connection:
        found = store.small_boards(connection, slugs)
    return {
        benchmark.slug: SmallBoard(benchmark, stored)
        for benchmark, stored in found
        if not any(entry.run_id for entry in stored.entries)
    }


def can_answer(query: BoardQuery) -> bool:
    """A method's aliases and superseded results take further queries."""
    return not query.method and not query.include
