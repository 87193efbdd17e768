"""What a page shows around the API's answers: titles for ids, and the choices that its controls offer."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from app.domain.names import natural, spell
from app.schemas.catalog.benchmarks import Benchmark
from app.schemas.catalog.papers import Paper
from app.schemas.results.result import Result
from app.services import benchmarks
from app.services.boards.grouping import BoardResults
from app.services.registry import Read
from app.storage import papers as paper_store

_MOST_CHOICES = 200


@dataclass(frozen=True, slots=True)
class Choices:
    # The values that each setting has on a benchmark, by the setting's label.
    settings: dict[str, list[str]]
    methods: list[str]
    evaluators: list[str]
    dated: bool


def choices_of(board: BoardResults) -> Choices:
    values: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for entry, settings in board.members:
        for key, folded in settings.items():
            if folded not in values[key]:
                values[key][folded] = spell(board.benchmark.rules.shown(key, entry.config))
    return Choices(
        settings={board.label(key): _first(values[key].values()) for key in sorted(board.labels, key=natural)},
        methods=_first(entry.method for entry, _ in board.members),
        evaluators=_first(entry.evaluator for entry, _ in board.members if entry.evaluator),
        dated=any(entry.date for entry, _ in board.members),
    )


def _first(texts: Iterable[str]) -> list[str]:
    return sorted(set(texts), key=lambda text: (natural(text.casefold()), text))[:_MOST_CHOICES]


def papers_named(read: Read, ids: Iterable[str | None]) -> dict[str, Paper]:
    return paper_store.get_many(read.connection, {id for id in ids if id})


def by_benchmark(read: Read, results: Iterable[Result]) -> list[tuple[Benchmark, list[Result]]]:
    held: defaultdict[str, list[Result]] = defaultdict(list)
    for result in results:
        held[result.benchmark].append(result)
    found = benchmarks.resolve(read, held)
    return [(found[slug], held[slug]) for slug in sorted(held)]
