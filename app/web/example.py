"""The home page's example: a board of this registry on which a flat table gives the wrong winner."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from app.schemas.analysis.compare import CompareQuery, Verdict
from app.schemas.analysis.contests import HeadToHeadQuery
from app.schemas.boards.board import Board, BoardQuery, BoardRow, View
from app.schemas.catalog.benchmarks import Benchmark, ListedBenchmark
from app.services import benchmarks
from app.services.analysis import compare
from app.services.analysis.head_to_head import head_to_head
from app.services.boards import board_reading
from app.services.registry import Read
from app.web.cards import Card, build_cards

# The demo's clearest case. A registry without it offers one of its own recent boards.
_PREFERRED = "health-domain-instruction-following-on-healthbench-1k-example-eval"
_MOST_RESULTS = 200
_ROWS, _CARDS = 8, 4


@dataclass(frozen=True, slots=True)
class Example:
    flat: Board
    flat_card: Card
    cards: list[Card]
    # Neighbours in the flat table, and the settings that keep them apart.
    above: BoardRow
    below: BoardRow
    apart: list[str]
    # How the lower one's method fares against the other's, inside groups.
    wins: int
    met: int


def find_example(read: Read, recent: Sequence[ListedBenchmark]) -> Example | None:
    small = [benchmark for benchmark in recent if 0 < benchmark.results <= _MOST_RESULTS]
    for benchmark in (*benchmarks.resolve(read, [_PREFERRED]).values(), *small):
        key = ("example", benchmark.slug, benchmark.revision, benchmark.updated_at)
        if (kept := read.cache.get(key)) is None:
            found = _upset(read, benchmark)
            kept = (found,)
            read.cache.put(key, kept, 16 * len(found.flat.model_dump_json()) if found else 256)
        example: Example | None = kept[0]
        if example:
            return example
    return None


def _upset(read: Read, benchmark: Benchmark) -> Example | None:
    slug = benchmark.slug
    flat = board_reading.get_board(read, slug, BoardQuery(view=View.FLAT, top=_ROWS))
    for above, below in pairwise(row for group in flat.groups if group.mixed for row in group.results):
        if above.rank == below.rank or above.method_slug == below.method_slug:
            continue
        compared = compare.compare(read, CompareQuery(a=above.id, b=below.id, metric=flat.metric.name))
        if compared.verdict is not Verdict.NOT_COMPARABLE:
            continue
        contest = head_to_head(read, slug, HeadToHeadQuery(a=below.method_slug, b=above.method_slug))
        if contest.wins > contest.losses:
            grouped = board_reading.get_board(read, slug, BoardQuery(top=3, page_size=3 * _CARDS))
            return Example(
                flat=flat,
                flat_card=build_cards(flat, benchmark.rules).cards[0],
                cards=build_cards(grouped, benchmark.rules).cards[:_CARDS],
                above=above,
                below=below,
                apart=[found.key for found in compared.differences if found.role.splits] or ["source"],
                wins=contest.wins,
                met=contest.page.total,
            )
    return None
