"""What a page shows around the API's answers: titles for ids, and the choices that its controls offer."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from heapq import nsmallest
from operator import attrgetter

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


@dataclass(frozen=True, slots=True)
class Choices:
    # The values of the settings that most results record, by label. Notes are left out.
    settings: dict[str, list[str]]
    # The value of each setting that has only one, where most results record it.
    usual: dict[str, str]
    evaluators: list[str]
    dated: bool


def choices_of(board: BoardResults) -> Choices:
    return board.memo("choices", lambda: _choices(board))


def _choices(board: BoardResults) -> Choices:
    rules, members = board.benchmark.rules, board.members
    # Results with one configuration share one `settings` object, so each is looked at once.
    configurations = list(map(id, map(attrgetter("settings"), members)))
    example = dict(zip(reversed(configurations), reversed(members), strict=True))
    values: dict[str, dict[str, Member]] = {key: {} for key in board.labels if rules.role(key)[0] is not Role.NOTE}
    recorded = Counter(dict.fromkeys(values, 0))
    for configuration, count in Counter(configurations).items():
        for key, value in example[configuration].settings.items():
            if key in values:
                values[key].setdefault(value, example[configuration])
                recorded[key] += count

    def spelled(key: str) -> list[str]:
        # A form's field holds one line, and spaces are all one to a comparison.
        examples = (values[key][value] for value in _first(values[key], _MOST_VALUES))
        return [" ".join(spell(rules.shown(key, member.entry.config)).split()) for member in examples]

    shown = {key: spelled(key) for key in sorted(dict(recorded.most_common(_MOST_SETTINGS)), key=natural)}
    return Choices(
        settings={board.label(key): texts for key, texts in shown.items()},
        usual={board.label(k): v[0] for k, v in shown.items() if len(v) == 1 and 2 * recorded[k] >= len(members)},
        evaluators=_first(filter(None, set(map(attrgetter("entry.evaluator"), members))), _MOST_VALUES),
        dated=any(member.entry.date for member in members),
    )


def first_methods(board: BoardResults) -> list[str]:
    """The names to suggest where any method may be meant."""
    return board.memo("methods", lambda: _first({member.entry.method for member in board.members}, _MOST_METHODS))


def every_method(board: BoardResults) -> list[str] | None:
    """None where there are too many to suggest."""
    names = set()
    for member in board.members:
        names.add(member.entry.method)
        if len(names) > _MOST_METHODS:
            return None
    return first_methods(board)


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
