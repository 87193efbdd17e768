"""Reading the cells of one table as numbers, dates and settings, by the conventions that the file shows."""

import re
from dataclasses import replace
from functools import lru_cache

from app.domain.names import Scalar
from app.domain.terms import Role
from app.domain.vocabulary import canonical_key, known_role
from app.importers.cells import Cell, Unreadable, decimal_mark, is_missing, read_cell, read_cell_in_unit, without_unit
from app.importers.credentials import masked
from app.importers.dates import date_order, read_date
from app.importers.findings import Setting
from app.importers.tables import headers
from app.importers.tables.columns import CHOSEN, FLAGS, SPREADS, Column, bare_spread
from app.importers.tables.grid import Content
from app.importers.tables.labels import split_settings
from app.importers.tables.plan import Plan
from app.importers.tools.arguments import hashed
from app.schemas.imports.table_options import ColumnKind

_MARKS = {"point": ".", "comma": ","}
_DECIMAL = re.compile(r"-?(?:0|[1-9][0-9]{0,14})(?:[.,][0-9]{1,15})?(?:[eE]-?[0-9]{1,2})?")
_TICKS = dict.fromkeys("✓✔✅", True) | dict.fromkeys("✗✘❌×", False)
_ANSWERS = FLAGS | _TICKS
_EXTRA_DATA = re.compile("(?:uses? )?(?:extra|additional) (?:training )?data")
_ADDRESS_OR_MOMENT = re.compile(r"https?://\S+|[0-9]{4}-[0-9]{2}-[0-9]{2}[T ][0-9]{2}:[0-9]{2}.{0,20}")
_LONG_PROMPT = 200


def written_numbers(plan: Plan, column: Column) -> set[str]:
    """The numbers that people typed in a column, and that may therefore show a decimal mark."""
    unit = headers.unit_in(column.header)
    return {without_unit(bare_spread(text), unit) for text in plan.cells[column.index].typed}


def is_guessed_note(column: Column, text: str) -> bool:
    """A link or a time under an unknown header is a note. Each cell is judged alone, whatever the other rows hold."""
    unknown = column.priority != CHOSEN and not (column.role or known_role(column.key))
    return column.guessed_note or (unknown and bool(_ADDRESS_OR_MOMENT.fullmatch(text)))


class Values:
    def __init__(self, plan: Plan, file_mark: str | None) -> None:
        options = plan.options
        given = _MARKS.get(options.decimal or "")
        self._file_mark = given or file_mark
        numbers = plan.holding(ColumnKind.VALUE, *SPREADS)
        self._marks = {c.index: given or decimal_mark(written_numbers(plan, c)) or file_mark for c in numbers}
        self._units = {
            c.index: headers.unit_in(plan.columns[c.index if c.of is None else c.of].header) for c in numbers
        }
        dates = (text for column in plan.holding(ColumnKind.DATE) for text in plan.texts(column))
        self._order = options.date_order or date_order(dates)
        self.value = lru_cache(maxsize=1 << 14)(self._read_value)

    def _read_value(self, index: int, content: Content) -> tuple[Cell | Unreadable | None, tuple[Setting, ...]]:
        """The number in a cell of a column of values, and the settings beside it: `86.4 (5-shot)`."""
        text, settings = split_settings(content.text)
        return self.number(index, text, exact=content.exact), settings

    def number(self, index: int, text: str, *, exact: bool) -> Cell | Unreadable | None:
        cell = read_cell_in_unit(text, self._units[index], "." if exact else self._marks[index])
        if isinstance(cell, Unreadable) and cell.ambiguous:
            return Unreadable(f"{cell.reason} Give --decimal point or --decimal comma.")
        return cell

    def date(self, text: str) -> str | Unreadable | None:
        return read_date(text, self._order)

    def settings(self, column: Column, content: Content) -> tuple[Setting, ...]:
        """What a cell of a column of settings states. `5-shot CoT` under `Shots` or `Setting` states two."""
        of_shots = canonical_key(column.key) == "shots"
        if of_shots or headers.words(column.header) in ("setting", "settings"):
            rest, stated = split_settings(content.line)
            if stated and not rest:
                return tuple(replace(s, key=column.key) if of_shots and s.key == "shots" else s for s in stated)
        if (value := self._value(column, content)) is None:
            return ()
        guessed = is_guessed_note(column, content.text)
        return (Setting(column.key, value, None if guessed else column.role, guessed),)

    def _value(self, column: Column, content: Content) -> Scalar:
        text = content.line
        role = Role.NOTE if column.guessed_note else column.role or known_role(column.key)
        if role is Role.NOTE and content.url:
            return content.url
        # As in Papers with Code, using no extra data is the default, and tables leave it blank as often as not.
        if text.casefold() in _ANSWERS and _EXTRA_DATA.fullmatch(headers.words(column.key)):
            return _ANSWERS[text.casefold()] or None
        if text.rstrip("\ufe0f") in _TICKS:
            return _TICKS[text[0]]
        # "None" is an answer to "which tools?".
        if is_missing(text) and text.casefold() != "none":
            return None
        if _DECIMAL.fullmatch(text) and not headers.ends_with(column.key, (*headers.IDENTIFIERS, "id")):
            cell = read_cell(text, "." if content.exact else self._file_mark)
            if isinstance(cell, Cell) and ("e" not in text.lower() or role is not Role.NOTE):
                return int(cell.value) if cell.value.is_integer() and abs(cell.value) < 2**53 else cell.value
        return hashed(text) if len(text) > _LONG_PROMPT and role is Role.MEASUREMENT else masked(text)
