"""What a writer is given, and what it is."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from app.domain.addresses import Site
from app.schemas.boards.board import Board, BoardQuery
from app.schemas.catalog.benchmarks import Benchmark
from app.schemas.catalog.papers import Paper


@dataclass(frozen=True, slots=True)
class Export:
    board: Board
    benchmark: Benchmark
    # The papers that its rows name, by id.
    papers: Mapping[str, Paper]
    query: BoardQuery
    site: Site
    # A snapshot's address, which is cited in place of the live board's.
    address: str | None = None

    def url(self, suffix: str = "", **changes: Any) -> str:
        """The address of this same view, or of one that differs by some parameters."""
        if self.address:
            return self.address + suffix
        parameters = self.query.parameters(metric=self.board.metric.name) | changes
        return self.site.url(f"/sota/{self.benchmark.slug}{suffix}", parameters)


@dataclass(frozen=True, slots=True)
class Writer:
    suffix: str
    # Makes the operation id: `get_board_<name>`.
    name: str
    media_type: str
    description: str
    write: Callable[[Export], str]
    # Whether the document links to its other pages. One that does not holds the whole board.
    paged: bool = False
