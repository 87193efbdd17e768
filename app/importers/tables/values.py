"""Reading the cells of one table as numbers, dates and settings, by the conventions that the file shows."""

import re
from collections.abc import Iterable, Sequence

from app.domain.errors import Invalid
from app.domain.names import Scalar
from app.domain.terms import Role
from app.domain.vocabulary import canonical_key, known_role
from app.importers.cells import Cell, Unreadable, decimal_mark, is_missing, read_cell
from app.importers.credentials import masked
from app.importers.dates import date_order, read_date
from app.importers.tables import headers
from app.importers.tables.columns import FLAGS, SPREADS, Column, bare_spread
from app.importers.tables.grid import Content, Row
from app.importers.tables.labels import split_shots
from app.importers.tables.plan import Plan
from app.importers.tools.arguments import hashed
from app.schemas.imports.options import ImportOptions
from app.schemas.imports.table_options import ColumnKind

_MARKS = {"point": ".", "comma": ","}
_DECIMAL = re.compile(r"-?(?:0|[1-9][0-9]{0,14})(?:[.,][0-9]{1,15})?(?:[eE]-?[0-9]{1,2})?")
_TICKS = dict.fromkeys("✓✔✅", True) | dict.fromkeys("✗✘❌×", False)
_ANSWERS = FLAGS | _TICKS
_EXTRA_DATA = re.compile("(?:uses? )?(?:extra|additional) (?:training )?data")
_LONG_PROMPT = 200


def written_numbers(plan: Plan, rows: Sequence[Row], columns: Iterable[Column] | None = None) -> set[str]:
    """The numbers that people typed, and that may therefore show a decimal mark."""
    chosen = plan.holding(ColumnKind.VALUE, *SPREADS) if columns is None else columns
    return {bare_spread(cell.text) for c in chosen for row in rows if not (cell := row.cells[c.index]).exact}


class Values:
    def __init__(self, plan: Plan, rows: Sequence[Row], options: ImportOptions, file_mark: str | None) -> None:
        given = _MARKS.get(options.decimal or "")
        self._file_mark = given or file_mark
        self._marks = {
            column.index: given or decimal_mark(written_numbers(plan, rows, [column])) or file_mark
            for column in plan.holding(ColumnKind.VALUE, *SPREADS)
        }
        dates = (text for column in plan.columns if column.holds is ColumnKind.DATE for text in plan.texts(column))
        self._order = options.date_order or date_order(dates)

    def number(self, column: Column, content: Content) -> Cell | Unreadable | None:
        cell = read_cell(content.text, "." if content.exact else self._marks[column.index])
        if isinstance(cell, Unreadable) and cell.ambiguous:
            return Unreadable(f"{cell.reason} Give --decimal point or --decimal comma.")
        return cell

    def date(self, where: str, content: Content) -> str | Unreadable | None:
        date = read_date(content.text, self._order)
        if isinstance(date, Unreadable) and date.ambiguous:
            # Stored without their dates, these results would be stored again once the option is given.
            raise Invalid.at(where, message=f"{date.reason} Give --date-order dmy or mdy", code="ambiguous_date")
        return date

    def setting(self, column: Column, content: Content) -> Scalar:
        text = content.line
        role = column.role or known_role(column.key)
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
        if canonical_key(column.key) == "shots" and (found := split_shots(text))[1] is not None and not found[0]:
            return found[1]
        if _DECIMAL.fullmatch(text) and not headers.ends_with(column.key, (*headers.IDENTIFIERS, "id")):
            cell = read_cell(text, "." if content.exact else self._file_mark)
            if isinstance(cell, Cell) and ("e" not in text.lower() or role is not Role.NOTE):
                return int(cell.value) if cell.value.is_integer() and abs(cell.value) < 2**53 else cell.value
        return hashed(text) if len(text) > _LONG_PROMPT and role is Role.MEASUREMENT else masked(text)
