"""What tells the rows of one group apart, besides their methods' names. Pages, exports and the terminal share it."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from app.domain.groups import differing_keys
from app.domain.names import Scalar, fold, spell
from app.domain.settings import Rules, Settings, unmarked
from app.domain.terms import Role

# A longer note is an id or an address, which means nothing to a reader.
_LONGEST_NOTE = 12


class Row(Protocol):
    """An `Entry`, or a result as the API gives it."""

    @property
    def method(self) -> str: ...
    @property
    def method_slug(self) -> str: ...
    @property
    def config(self) -> Mapping[str, Scalar]: ...
    @property
    def note_settings(self) -> Collection[str]: ...
    @property
    def evaluator(self) -> str | None: ...
    @property
    def paper_id(self) -> str | None: ...
    @property
    def source_url(self) -> str | None: ...
    @property
    def date(self) -> str | None: ...


@dataclass(slots=True)
class RowLabel:
    """What to show beside a method's name. Keys and values are as a reader should see them."""

    settings: dict[str, str] = field(default_factory=dict)
    # These are set only where the settings leave two rows of one method alike.
    source: str | None = None
    date: str | None = None

    def __str__(self) -> str:
        parts = [*(f"{key}: {value}" for key, value in self.settings.items()), self.source, self.date]
        return "; ".join(filter(None, parts))


def source_of(row: Row) -> str | None:
    return row.evaluator or row.paper_id or row.source_url


def label_rows(rules: Rules, rows: Sequence[Row]) -> list[RowLabel]:
    """A label for each row, of the settings in which the rows differ: conditions first, and no notes.

    Rows of one method that are still alike get their sources, failing that their dates, and failing that a short note.
    """
    settings = [rules.read(row.config, row.note_settings) for row in rows]
    differing = {key for key in differing_keys(settings) if rules.role(key)[0] is not Role.NOTE}
    differing -= _implied_by_names(rules, rows, settings)
    labels = [RowLabel(shown_settings(rules, row, differing)) for row in rows]
    for alike in _alike(rows, labels):
        if len({source_of(rows[n]) for n in alike}) > 1:
            for n in alike:
                labels[n].source = source_of(rows[n]) or "source unknown"
    for alike in _alike(rows, labels):
        if len({rows[n].date for n in alike}) > 1:
            for n in alike:
                labels[n].date = rows[n].date
    for alike in _alike(rows, labels):
        if note := _short_note([settings[n] for n in alike]):
            for n in alike:
                labels[n].settings |= shown_settings(rules, rows[n], [note])
    return labels


def shared_keys(rules: Rules, rows: Sequence[Row]) -> set[str]:
    """The settings that all the rows have alike, apart from notes."""
    settings = [rules.read(row.config, row.note_settings) for row in rows]
    return {key for key in settings[0].keys() - differing_keys(settings) if rules.role(key)[0] is not Role.NOTE}


def shown_settings(rules: Rules, row: Row, keys: Collection[str]) -> dict[str, str]:
    """Those of these settings that a row records, with the ones that split groups first."""
    spellings, values = rules.keys_of(row.config, row.note_settings), rules.all_shown(row.config)
    recorded = sorted([key for key in spellings if key in keys], key=lambda key: not rules.role(key)[0].splits)
    return {rules.label(key, spellings[key]): spell(values[unmarked(key)]) for key in recorded}


def _implied_by_names(rules: Rules, rows: Sequence[Row], settings: Sequence[Settings]) -> set[str]:
    """The `method` settings that have one value for each method, which is part of its name."""
    in_name: dict[str, bool] = {}
    value_of: dict[tuple[str, str], str] = {}
    for row, held in zip(rows, settings, strict=True):
        name = fold(row.method)
        for key, value in held.items():
            only_value = value_of.setdefault((row.method_slug, key), value) == value
            in_name[key] = in_name.get(key, True) and only_value and value in name
    return {key for key, implied in in_name.items() if implied and rules.role(key)[0] is Role.METHOD}


def _alike(rows: Sequence[Row], labels: Sequence[RowLabel]) -> list[list[int]]:
    """The positions of each set of rows that a reader cannot yet tell apart."""
    same: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
    for position, (row, label) in enumerate(zip(rows, labels, strict=True)):
        same[row.method_slug, fold(str(label))].append(position)
    return [positions for positions in same.values() if len(positions) > 1]


def _short_note(settings: Sequence[Settings]) -> str | None:
    """The first key that differs among these, and is short in all of them."""
    long = {key for held in settings for key, value in held.items() if len(value) > _LONGEST_NOTE}
    return min(differing_keys(settings) - long, default=None)
