"""How one column is read: by its header first, and only then by its cells."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from app.domain.directions import could_go_either_way, known_direction
from app.domain.terms import Direction, Role, Unit
from app.domain.vocabulary import canonical_key, known_role
from app.importers.cells import is_missing, is_number, without_unit
from app.importers.credentials import is_credential
from app.importers.shots import shots_in
from app.importers.tables import headers
from app.importers.tables.grid import Content
from app.importers.tables.labels import metric_label, split_settings
from app.importers.typed_settings import NUMERIC_SETTINGS
from app.schemas.imports.table_options import ColumnKind

# The priority of a column that the user has mapped.
CHOSEN = -1
SPREADS = (
    ColumnKind.STDERR,
    ColumnKind.RUN_SD,
    ColumnKind.PLUS_MINUS,
    ColumnKind.LOW,
    ColumnKind.HIGH,
    ColumnKind.LEVEL,
    ColumnKind.EXAMPLES,
    ColumnKind.RUNS,
)
DIRECTIONS = {
    **dict.fromkeys(("↑", "higher", "higher is better", "pos", "positive", "max", "maximize", "up"), Direction.HIGHER),
    **dict.fromkeys(("↓", "lower", "lower is better", "neg", "negative", "min", "minimize", "down"), Direction.LOWER),
    "neutral": Direction.NEUTRAL,
}
UNITS = {unit.lower(): unit for unit in Unit} | {"%": Unit.PERCENT, "percentage": Unit.PERCENT, "$": Unit.CURRENCY}
FLAGS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_SWITCH = re.compile(r"(?:uses?|with|is|has|do|extra) .+|cot|chain of thought|thinking|reasoning|fine ?tuned|ensemble")
_DURATION = re.compile(r"(?:[0-9.]+ ?(?:ms|s|sec|m|min|h|d) ?){1,4}|[0-9]+(?::[0-9]{2}){1,2}(?:\.[0-9]+)?")
_FIGURES = re.compile(r"[<>~≈]? ?[0-9]+[.,][0-9]+(?![0-9]|[.,][0-9]).{0,30}", re.DOTALL)
_MEASURED = re.compile(r"[<>~≈$]? ?[0-9].{0,30}", re.DOTALL)
# How far a leaderboard has checked an entry.
_REVIEW_STATES = {"verified", "unverified", "community", "official", "minimal", "dev", "self-reported"}


@dataclass(frozen=True)
class Column:
    index: int
    # Its labels, from the top row of the header down.
    tiers: tuple[str, ...]
    holds: ColumnKind
    # The key of a setting. None leaves its role to the vocabulary.
    key: str = ""
    # It becomes a role of the board, so it follows from the header or an option, and never from the cells.
    role: Role | None = None
    # Its cells look like bookkeeping. That holds for this table's results only.
    guessed_note: bool = False
    # Among columns that claim to hold the same thing, the lowest wins.
    priority: int = 0
    # It names the method where the column that should is blank.
    spare_name: bool = False
    # For an uncertainty: the column of the values that it belongs to.
    of: int | None = None
    # Why it is left out. A column of `±` signs needs no reason.
    reason: str | None = None
    # What a tracker wrote before its header, such as `metrics.`.
    prefix: str = ""

    @cached_property
    def header(self) -> str:
        return " ".join(self.tiers)

    @cached_property
    def title(self) -> str:
        return self.prefix + self.header or f"#{self.index + 1}"

    @property
    def is_note(self) -> bool:
        return self.guessed_note or (self.role or known_role(self.key)) is Role.NOTE

    @property
    def tells_rows_apart(self) -> bool:
        return not self.is_note or canonical_key(self.key) in headers.REPEAT_KEYS

    @property
    def is_plain_value(self) -> bool:
        """Whether its header says only that it holds the values, as `Value` and `Result` do."""
        known = headers.known_header(metric_label(self.header).name)
        return not self.tiers or (known is not None and known[0] is ColumnKind.VALUE)

    def as_setting(self, role: Role | None = None) -> "Column":
        role = role or (None if known_role(self.header) else headers.role_in_tables(self.header))
        return replace(
            self,
            holds=ColumnKind.SETTING,
            key=self.key or self.header.removesuffix(" (setting)") or self.title,
            role=role,
        )

    def as_guessed_note(self) -> "Column":
        setting = self.as_setting()
        return setting if setting.is_note else replace(setting, guessed_note=True)

    def left_out(self, reason: str | None) -> "Column":
        return replace(self, holds=ColumnKind.IGNORE, reason=reason)


class Cells:
    """What the cells of one column are like."""

    def __init__(self, contents: Iterable[Content], unit: str = "") -> None:
        distinct = set(contents)
        self.texts = {cell.text for cell in distinct if cell.is_number or not is_missing(cell.text)}
        self.numbers = {cell.text for cell in distinct if cell.is_number or _has_number(cell.text, unit)}
        # The texts that people typed and that may show a decimal mark.
        self.typed = [cell.text for cell in distinct if not cell.exact]
        self.has_footnotes = any(cell.footnote for cell in distinct)

    @cached_property
    def numeric(self) -> bool:
        figures = len(self.numbers) + sum(1 for text in self.texts - self.numbers if _FIGURES.fullmatch(text))
        return bool(figures) and 2 * figures >= len(self.texts)

    @cached_property
    def whole(self) -> bool:
        return all(re.fullmatch(r"-?[0-9]+(?:[.,]0+)?", text) for text in self.numbers)

    def within(self, choices: Sequence[str] | set[str]) -> bool:
        return bool(self.texts) and all(text.casefold() in choices for text in self.texts)


def _has_number(text: str, unit: str) -> bool:
    """Whether a text that is no number is one without its unit and settings, as `12 ms` and `86.4 (5-shot)` are."""
    bare = without_unit(split_settings(text)[0], unit)
    return bare != text and is_number(bare)


def read_column(index: int, tiers: tuple[str, ...], cells: Cells) -> Column:
    column = Column(index, tiers, ColumnKind.VALUE)
    if not tiers:
        return _unnamed(column, cells)
    if _is_secret(column.header, cells):
        return column.left_out("It may hold credentials.")
    if column.header.endswith(" (setting)"):
        return column.as_setting()
    if prefix := headers.PREFIX.match(column.header):
        return _tracked(column, prefix, cells)
    # A group's title above `Model` does not change what the column holds.
    known = headers.known_header(column.header) or (None if cells.numeric else headers.known_header(tiers[-1]))
    if known and _cells_fit_kind(column, known[0], cells):
        ranks = "Ranks and row numbers are not stored." if known[0] is ColumnKind.IGNORE else None
        return replace(column, holds=known[0], priority=known[1], reason=ranks)
    if spread := headers.spread_in(column.header):
        return replace(column, holds=spread[0]) if _are_spreads(cells) else column.as_guessed_note()
    if headers.words(column.header) in ("duration", "elapsed") and _are_durations(cells):
        return column.as_guessed_note()
    if _is_setting(column.header, cells):
        return column.as_setting()
    well_known = known_direction(column.header).sign and not could_go_either_way(column.header)
    measured = well_known and (cells.numbers or all(map(_MEASURED.fullmatch, cells.texts)))
    return (
        replace(column, priority=len(headers.NAMES[ColumnKind.VALUE]))
        if cells.numeric or measured
        else _text(column, cells)
    )


def _tracked(column: Column, prefix: re.Match[str], cells: Cells) -> Column:
    """A column of MLflow's `search_runs`: `metrics.val_auc`, `params.max_depth` or `tags.mlflow.runName`."""
    plain = replace(column, tiers=(column.header[prefix.end() :],), prefix=prefix.group())
    if prefix["value"]:
        return replace(plain, priority=len(headers.NAMES[ColumnKind.VALUE]))
    known = headers.known_header(plain.header)
    if known and headers.names_rows(plain.header) and cells.texts and not cells.numeric:
        return replace(plain, holds=known[0], priority=known[1])
    return column.as_setting(Role.NOTE) if prefix["note"] else plain.as_setting()


def _are_durations(cells: Cells) -> bool:
    return bool(cells.texts) and not cells.numbers and all(map(_DURATION.fullmatch, cells.texts))


def _is_secret(header: str, cells: Cells) -> bool:
    """`Key` often heads names, and `Time to first token` is a metric."""
    measured = cells.numeric and not headers.ends_with(header, ("key", "password", "secret"))
    return is_credential(header) and headers.words(header) != "key" and not measured


def _unnamed(column: Column, cells: Cells) -> Column:
    if not cells.texts or cells.within(["±", "+/-"]):
        return column.left_out(None)
    if cells.within(["↑", "↓"]):
        return replace(column, holds=ColumnKind.DIRECTION)
    if all(text.startswith("±") for text in cells.texts):
        return replace(column, holds=ColumnKind.PLUS_MINUS)
    if len(cells.numbers) == len(cells.texts):
        counting = column.index == 0 and cells.whole
        hint = f"It has no header. Give it one, or say what it holds with --column '{column.title}=KIND'."
        return column.left_out("Ranks and row numbers are not stored." if counting else hint)
    return column.as_setting()


def _cells_fit_kind(column: Column, holds: ColumnKind, cells: Cells) -> bool:
    """A usual name can mean something else: `Code` and `Agent` also head columns of scores."""
    scores = cells.numeric and not cells.whole
    match holds:
        case ColumnKind.VALUE:
            return cells.numeric or bool(cells.numbers) or not cells.texts
        case ColumnKind.METRIC | ColumnKind.CODE | ColumnKind.SOURCE:
            return not cells.numeric
        case ColumnKind.METHOD | ColumnKind.BENCHMARK:
            sizes = all(text[-1].isalpha() for text in cells.numbers)
            numbered = cells.whole and not column.header.casefold().endswith("s")
            return bool(cells.texts) and (not cells.numeric or sizes or numbered or column.index == 0)
        case ColumnKind.PAPER:
            return not cells.numeric or all(re.fullmatch(r"[0-9]{4}\.[0-9]{4,5}", text) for text in cells.numbers)
        case ColumnKind.UNIT:
            return cells.within(list(UNITS))
        case ColumnKind.DIRECTION:
            return cells.within([*DIRECTIONS, *(FLAGS if "better" in column.header.casefold() else ())])
        case ColumnKind.IGNORE:
            # The rank of an adapter is a setting.
            return column.index == 0 or (cells.whole and "1" in cells.texts)
        case _:
            return not scores or all(re.match("[0-9]{4}", text) for text in cells.numbers)


def bare_spread(text: str) -> str:
    return text.strip("()[] ").removeprefix("±").removeprefix("+/-").strip()


def _are_spreads(cells: Cells) -> bool:
    return 2 * sum(is_number(bare_spread(text)) for text in cells.texts) >= len(cells.texts)


def _is_setting(header: str, cells: Cells) -> bool:
    """Whether the header makes a setting even of numbers."""
    name, role = headers.words(header), known_role(header)
    if name in NUMERIC_SETTINGS or headers.ends_with(header, (*headers.IDENTIFIERS, "temperature", "budget")):
        return True
    if _SWITCH.fullmatch(name) and cells.within(["0", "1"]):
        return True
    if name in ("thinking tokens", "reasoning tokens", "batch size", "steps"):
        return True
    if name.endswith("per second"):
        return False
    if known_direction(header) is not Direction.UNKNOWN and canonical_key(header) != "shots":
        return False
    if name in headers.OF_THE_METHOD or role is Role.METHOD:
        return cells.numeric
    # `Few-shot` heads scores as often as counts, and `5-shot` always does.
    described = role is not None or headers.role_in_tables(header) is not None
    return described and cells.numeric and cells.whole and shots_in(header) is None


def _text(column: Column, cells: Cells) -> Column:
    name = headers.words(column.header)
    # `l1`, `l2` and `l3` are the levels of a taxonomy, which may list one result in several places.
    if headers.ends_with(column.header.partition("(")[0], headers.COMMENT_ENDINGS) or re.fullmatch("l[1-9]", name):
        return replace(column, holds=ColumnKind.COMMENT)
    if known_role(column.header):
        return column.as_setting()
    reviewed = cells.within(_REVIEW_STATES) and not cells.within(["dev", "minimal", "official"])
    if reviewed or name == "scores":
        return column.as_guessed_note()
    if name == "pretrained" and cells.within([*FLAGS, "✓", "✗"]):
        # Elsewhere the key names the weights, and is part of the method. One key cannot have two roles.
        return replace(column, holds=ColumnKind.SETTING, key=f"is {column.header}")
    return column.as_setting()
