"""What a page shows around the API's answers: titles for ids, and the choices that its controls offer."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from heapq import nsmallest

from app.domain.groups import Member
from app.domain.names import natural, spell
from app.domain.terms import Role
from app.schemas.catalog.benchmarks import Benchmark
from app.schemas.catalog.papers import Paper
from app.schemas.results.result import Result
from app.services import benchmarks
from app.services.boards.grouping import BoardResults
from app.services.registry import Read
from app.storage import papers as paper_store

_MOST_SETTINGS, _MOST_VALUES, _MOST_METHODS = 100, 200, 2000


@dataclass(frozen=True)
class Choices:
    # The values of the settings that most results record, by label. Notes are left out.
    settings: dict[str, list[str]]
    # The value of each setting that has only one, where most results record it.
    usual: dict[str, str]
    method_names: Collection[str]
    evaluators: list[str]
    dated: bool

    @property
    def lists_every_method(self) -> bool:
        return len(self.method_names) <= _MOST_METHODS

    @cached_property
    def methods(self) -> list[str]:
        return _first(self.method_names, _MOST_METHODS)


def choices_of(board: BoardResults) -> Choices:
    return board.memo("choices", lambda: _choices(board))


def _choices(board: BoardResults) -> Choices:
    rules, entries = board.benchmark.rules, [entry for entry, _ in board.members]
    # Results with one configuration share one `settings` object, so each is looked at once.
    configurations = [id(settings) for _, settings in board.members]
    example = dict(zip(reversed(configurations), reversed(board.members), strict=True))
    values: dict[str, dict[str, Member]] = {key: {} for key in board.labels if rules.role(key)[0] is not Role.NOTE}
    recorded = Counter(dict.fromkeys(values, 0))
    for configuration, count in Counter(configurations).items():
        for key, value in example[configuration].settings.items():
            if key in values:
                values[key].setdefault(value, example[configuration])
                recorded[key] += count

    def spelled(key: str) -> list[str]:
        # A form's field holds one line, and spaces are all one to a comparison.
        members = (values[key][value] for value in _first(values[key], _MOST_VALUES))
        return [" ".join(spell(rules.shown(key, member.entry.config)).split()) for member in members]

    shown = {key: spelled(key) for key in sorted(dict(recorded.most_common(_MOST_SETTINGS)), key=natural)}
    return Choices(
        settings={board.label(key): texts for key, texts in shown.items()},
        usual={board.label(k): v[0] for k, v in shown.items() if len(v) == 1 and 2 * recorded[k] >= len(entries)},
        method_names={entry.method for entry in entries},
        evaluators=_first({entry.evaluator for entry in entries if entry.evaluator}, _MOST_VALUES),
        dated=any(entry.date for entry in entries),
    )


def _first(texts: Iterable[str], most: int) -> list[str]:
    """The first few, in natural order. The plain order picks them, being far quicker."""
    return sorted(nsmallest(most, texts), key=lambda text: (natural(text.casefold()), text))


def papers_named(read: Read, ids: Iterable[str | None]) -> dict[str, Paper]:
    return paper_store.get_many(read.connection, {id for id in ids if id})


def by_benchmark(read: Read, results: Iterable[Result]) -> list[tuple[Benchmark, list[Result]]]:
    held: defaultdict[str, list[Result]] = defaultdict(list)
    for result in results:
        held[result.benchmark].append(result)
    found = benchmarks.resolve(read, held)
    return [(found[slug], held[slug]) for slug in sorted(held)]
