"""Where the tables of one file give one method different figures, and what then keeps those figures apart."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from shlex import quote

from app.domain.directions import is_score
from app.domain.names import fold, fold_value
from app.domain.terms import Role
from app.domain.vocabulary import canonical_key, known_role
from app.importers.findings import Finding, Setting
from app.importers.tables.headers import REPEAT_KEYS
from app.importers.tables.layout import LONGEST_HEADING
from app.importers.tables.plan import HEADING
from app.schemas.base import Notice

_VARIANTS = {
    "base": re.compile(r"\b(?:base|pre-?trained)\b", re.IGNORECASE),
    "chat": re.compile(r"\b(?:chat|instruct(?:ion|ed)?|post-?trained)\b", re.IGNORECASE),
}
Board = tuple[str, str]


@dataclass(frozen=True, slots=True)
class Place:
    """A table, by its number and what stands above it."""

    number: int
    headings: tuple[str, ...]
    # The heading that says what the table is about.
    subject: str

    @property
    def variant(self) -> str | None:
        """Whether the nearest heading that speaks of it says base or chat models."""
        said = ([word for word, pattern in _VARIANTS.items() if pattern.search(h)] for h in reversed(self.headings))
        words = next(filter(None, said), [])
        return words[0] if len(words) == 1 else None


@dataclass(slots=True)
class Overlaps:
    """Takes the findings of every table with `add`, and then marks those that need it with `kept_apart`."""

    # Whether `--benchmark` sends every result to one board.
    one_board: bool
    # The hashed figures of each board, method, settings and metric, by table.
    _figures: defaultdict[tuple[Board, str], dict[Place, dict[int, set[float]]]] = field(
        default_factory=lambda: defaultdict(dict)
    )
    _spellings: dict[str, tuple[str, int]] = field(default_factory=dict)
    # The names that cover a base and a chat model, and the boards that keep tables apart, with each table's label.
    _two_models: set[str] = field(default_factory=set)
    _headings: dict[Board, dict[Place, str]] = field(default_factory=dict)

    def add(self, place: Place, findings: Iterable[Finding]) -> None:
        for finding in findings:
            method = fold(finding.method or "")
            if place.variant == "base":
                self._spellings.setdefault(method, (finding.method or "", place.number))
            figures = self._figures[self._board(finding), method].setdefault(place, {})
            settings = frozenset((canonical_key(s.key), fold_value(s.value)) for s in finding.settings if _counts(s))
            source = finding.evaluator, finding.paper, finding.source_url
            for measure in finding.measures:
                if is_score(measure.metric or ""):
                    figures.setdefault(hash((settings, source, fold(measure.metric or ""))), set()).add(measure.value)

    def decide(self) -> None:
        """Finds the names that cover two models, and then the boards whose tables still disagree."""
        for (_, method), tables in self._figures.items():
            base, chat = (
                {value for place in tables if place.variant == word for of in tables[place].values() for value in of}
                for word in _VARIANTS
            )
            if method and base and chat and base != chat:
                self._two_models.add(method)
        parted = {board for (board, method), tables in self._figures.items() if self._differ(method, tables)}
        places: defaultdict[Board, set[Place]] = defaultdict(set)
        for (board, _), tables in self._figures.items():
            places[board].update(tables if board in parted else ())
        self._headings = {board: _labels(list(places[board])) for board in parted}
        self._figures.clear()

    def kept_apart(self, place: Place, finding: Finding) -> Finding:
        """The finding with the settings that tell it from those of other tables, if it needs any."""
        added = []
        if place.variant and fold(finding.method or "") in self._two_models:
            added.append(Setting("model variant", place.variant))
        if (labels := self._headings.get(self._board(finding))) and place in labels:
            added.append(Setting(HEADING, labels[place]))
        keys = {setting.key for setting in added}
        return replace(finding, settings=(*(s for s in finding.settings if s.key not in keys), *added))

    def warnings(self, imported: Collection[int]) -> Iterator[Notice]:
        """A warning for each name that covers two models, if its table of base models is one of those `imported`."""
        for name, number in (self._spellings[method] for method in sorted(self._two_models)):
            if number not in imported:
                continue
            yield Notice(
                code="name_covers_two_models",
                message=f"'{name}' has other figures among the base models than among the chat models, so the setting "
                f"'model variant' tells its results apart. To name them apart instead, undo this import and import "
                f"each table by itself, the base models with --table {number} --rename {quote(f'{name}={name}-Base')}",
            )

    def _board(self, finding: Finding) -> Board:
        return ("", "") if self.one_board else (fold(finding.task or ""), fold(finding.dataset or ""))

    def _differ(self, method: str, tables: dict[Place, dict[int, set[float]]]) -> bool:
        """Whether two tables give the method different figures under the same settings."""
        seen: dict[tuple[str | None, int], set[float]] = {}
        return any(
            seen.setdefault((place.variant if method in self._two_models else None, key), values).isdisjoint(values)
            for place, figures in tables.items()
            for key, values in figures.items()
        )


def _counts(setting: Setting) -> bool:
    """Whether another value of the setting would explain another figure."""
    note = setting.guessed_note or (setting.role or known_role(setting.key)) is Role.NOTE
    return not note or canonical_key(setting.key) in REPEAT_KEYS


def _labels(places: Sequence[Place]) -> dict[Place, str]:
    """A different label for each table: its subject, else all its headings, else its number too."""
    subjects, paths = Counter(place.subject for place in places), Counter(place.headings for place in places)
    return {
        place: place.subject
        if place.subject and subjects[place.subject] == 1
        else " > ".join(place.headings)[-LONGEST_HEADING:]
        if place.headings and paths[place.headings] == 1
        else f"{place.subject} (table {place.number})".strip()
        for place in places
    }
