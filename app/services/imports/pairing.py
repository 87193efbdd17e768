"""Which row of a file stands for which earlier result, where their ids differ."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from app.domain.entries import known_source
from app.domain.names import Scalar, fold, fold_value
from app.domain.terms import Role
from app.domain.vocabulary import canonical_key, known_role
from app.schemas.results.result import Result, ResultIn


def digits_of(value: float) -> str:
    """A figure's significant digits, which a change of unit leaves as they are."""
    return f"{abs(value):.8e}".partition("e")[0]


@dataclass(frozen=True, slots=True)
class Row:
    """A result as its file gave it, with its names folded."""

    benchmark: str
    method: str
    values: Mapping[str, float]
    settings: Mapping[str, Scalar]
    notes: frozenset[str]
    source: str | None
    date: str | None
    figures: frozenset[str]

    @classmethod
    def of(cls, result: Result | ResultIn) -> "Row":
        benchmark, method, values = result.benchmark, result.method, result.values
        if isinstance(result, Result):
            benchmark, method = result.reported_benchmark or benchmark, result.reported_method or method
            values = {result.reported_metrics.get(name, name): v for name, v in result.reported_values.items()}
        settings = {canonical_key(key): value for key, value in result.config.items() if fold_value(value)}
        notes = {*map(canonical_key, result.note_settings), *(key for key in settings if known_role(key) is Role.NOTE)}
        source = known_source(result.evaluator, result.paper_id, result.source_url)
        named = {canonical_key(name): value for name, value in values.items()}
        figures = frozenset(map(digits_of, values.values()))
        return cls(benchmark, fold(method), named, settings, frozenset(notes), source, result.date, figures)

    def folded_settings(self, *, notes: bool = True) -> frozenset[tuple[str, str]]:
        return frozenset((k, fold_value(v)) for k, v in self.settings.items() if notes or k not in self.notes)

    def cells(self) -> frozenset[tuple[str, str]]:
        """Its values and settings alike, whichever of the two a column was taken for."""
        return frozenset(
            (key, digits_of(cell) if isinstance(cell, int | float) else fold_value(cell))
            for key, cell in (*self.values.items(), *self.settings.items())
        )


Key = Callable[[Row], Hashable]

# In each list the surest sign comes first.
SAME_CELLS: Sequence[Key] = (lambda row: (row.benchmark, row.method, row.source, row.date, row.cells()),)
SAME_FIGURES: Sequence[Key] = (
    lambda row: (row.figures, row.method, row.benchmark, row.folded_settings()),
    lambda row: (row.figures, row.method, row.benchmark),
    lambda row: (row.figures, row.method),
    lambda row: (row.figures, row.benchmark, row.folded_settings()),
)
NEW_READING: Sequence[Key] = (*SAME_FIGURES, lambda row: (row.figures, row.benchmark), lambda row: row.figures)
NEW_VERSION: Sequence[Key] = (
    lambda row: (row.benchmark, row.method, row.folded_settings(), row.source, frozenset(row.values)),
    lambda row: (row.benchmark, row.method, row.folded_settings(), row.source),
    *SAME_CELLS,
    *SAME_FIGURES,
    lambda row: (row.benchmark, row.method, row.folded_settings(notes=False)),
)


def pair(old: Sequence[Row], new: Sequence[Row], keys: Iterable[Key]) -> dict[int, int]:
    """The index of a new row for each old one that has a match. Each key in turn pairs the rest off, in order."""
    pairs: dict[int, int] = {}
    for key in keys:
        taken = set(pairs.values())
        free: defaultdict[Hashable, deque[int]] = defaultdict(deque)
        for index, row in enumerate(new):
            if index not in taken:
                free[key(row)].append(index)
        for index, row in enumerate(old):
            if index not in pairs and (matches := free.get(key(row))):
                pairs[index] = matches.popleft()
    return pairs


def pair_readings(old: Sequence[Row], new: Sequence[Row]) -> list[tuple[int, int]]:
    """Pairs two readings of one file. A result may now be read as several, or several as one."""
    exact = pair(old, new, NEW_READING)
    taken = set(exact.values())
    holding: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
    on_board: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
    for index, row in enumerate(new):
        for figure in row.figures if index not in taken else ():
            holding[row.method, figure].append(index)
            on_board[row.benchmark, figure].append(index)
    pairs = list(exact.items())
    for index, row in enumerate(old):
        if index not in exact:
            sharing = {other for figure in row.figures for other in holding.get((row.method, figure), ())}
            pairs += [(index, n) for n in sorted(sharing) if _mostly_share(row.figures, new[n].figures)]
            # Another column now names the method, and some of its figures have become settings.
            alone = {found[0] for figure in row.figures if len(found := on_board[row.benchmark, figure]) == 1}
            if not sharing and len(parts := [n for n in alone if new[n].figures < row.figures]) == 1:
                pairs.append((index, parts[0]))
    return pairs


def _mostly_share(one: frozenset[str], other: frozenset[str]) -> bool:
    return 2 * len(one & other) > min(len(one), len(other))
