"""A number as people write it in a cell: `76.5%`, `90.0 ± 0.5`, `24M`, `82,5`, `**66.9**`, `63.7*`."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any

from app.domain.figures import scaled
from app.domain.terms import Unit
from app.schemas.fields import LARGEST


@dataclass(frozen=True, slots=True)
class Cell:
    value: float
    percent: bool = False
    plus_minus: float | None = None
    # A footnote mark, or a remark such as `(+1.2)`.
    mark: str | None = None
    currency: bool = False
    bounds: tuple[float, float] | None = None
    # As written: 85.0 has one, and 24M has minus six.
    decimals: int = field(default=0, compare=False)

    @property
    def unit(self) -> Unit | None:
        return Unit.PERCENT if self.percent else Unit.CURRENCY if self.currency else None

    @property
    def uncertainty(self) -> dict[str, float]:
        spread = {} if self.plus_minus is None else {"plus_minus": self.plus_minus}
        return spread | ({"low": self.bounds[0], "high": self.bounds[1]} if self.bounds else {})


@dataclass(frozen=True, slots=True)
class Unreadable:
    reason: str
    # It has two readings, and an option can choose between them.
    ambiguous: bool = False


_MISSING = {"", "?", "/", "n/a", "n.a.", "na", "nan", "null", "none", "#n/a", "<na>", "tbd"}
_DASHES = "-‐‑‒–—―− "
# Longer than any number with its decorations. It also bounds the work of the patterns below.
_LONGEST = 200
_SMALL = 0.1
_POWERS = {"k": 3, "K": 3, "thousand": 3, "M": 6, "million": 6, "b": 9, "B": 9, "G": 9, "billion": 9, "T": 12}
_FULL_WIDTH = str.maketrans("０１２３４５６７８９．，％＋－", "0123456789.,%+-", "\ufeff\u200b\u2060")
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺", "0123456789-+")

_RESPELLINGS: list[tuple[re.Pattern[str], Any]] = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\\textsuperscript\b", "^"),
        (r"<sup>([^<>]*)</sup>", r"^{\1}"),
        (r"[⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺]+", lambda run: f"^{{{run.group().translate(_SUPERSCRIPTS)}}}"),
        (r"\\(?:textbf|mathbf|textit|emph|underline)\{([^{}]*)\}", r"\1"),
        (r"</?(?:b|i|u|em|strong)>", ""),
        (r"^(\*{1,3}|_{1,2})([^*_]+)\1", r"\2"),
        (r"\$([^$]+)\$", r"\1"),
        (r"\\pm|\+/?[-−]|&plusmn;", "±"),
        (r"\\%", "%"),
        (r"[−–]", "-"),
        (r"[_^]\{ ?(±[^{}]*)\}|\( ?(±[^()]*)\)", r"\1\2"),
        (r"(?<=[0-9]) ?(?:[x×·]|\\times) ?10\^\{?([-+]?[0-9]+)\}?", r"e\1"),
    )
]
_MAY_BE_RESPELLED = re.compile(r"[^0-9A-Za-z .,%:/-]")
_DIGITS = r"(?:[0-9]{1,3}(?:[ '’][0-9]{3})+(?:[.,][0-9]+)?|[0-9]+(?:[.,][0-9]+)*\.?|[.,][0-9]+)"
_DECIMAL = r"[0-9]+\.[0-9]+"
_EXPONENT = r"(?:[eE][-+]?[0-9]{1,3})?"
_SCALE = "|".join(_POWERS)
_MEDAL = "[🥇🥈🥉🏆]"
_MARK = (
    rf"[↑↓] ?[0-9.,]+%?|[*∗⋆★†‡§¶↑↓]|{_MEDAL}"
    r"|[_^]\{[^{}]*\}|\^[0-9a-z*†‡]|\[\^?\w+\]|\([-+↑↓] ?[0-9.,]+ ?%?\)"
)
_CELL = re.compile(
    rf"(?P<before>[*†‡]*|{_MEDAL} ?)(?P<sign>[-+]?)(?P<currency>[$€£] ?)?(?P<digits>{_DIGITS})(?P<exponent>{_EXPONENT})"
    rf"(?: ?(?P<unit>[%$€£]|{_SCALE}))?"
    rf"(?: ?± ?(?P<spread>{_DIGITS})(?P<spread_exponent>{_EXPONENT})(?: ?(?P<spread_unit>%|{_SCALE}))?)?"
    rf"(?: ?[(\[](?P<low>-?{_DECIMAL})%?(?: ?[,;-] ?| to )(?P<high>-?{_DECIMAL})%?[)\]]"
    rf"| ?\((?P<aside>{_DECIMAL})\))?"
    rf"(?P<after>(?: ?(?:{_MARK}))*)"
)
_PLAIN = re.compile(r"-?[0-9]{1,20}(?:\.[0-9]{1,20})?")
# A plain space marks thousands where the comma marks decimals. A thin or no-break space does so anywhere.
_TWO_NUMBERS = re.compile("[0-9]+ [1-9][0-9]{2}")
_THOUSANDS_SPACE = re.compile("(?<=[0-9])([\u00a0\u2009\u202f])(?=[0-9]{3})")
_GROUPED = {
    ".": re.compile(r"(?:[0-9]*|[1-9][0-9]{0,2}(?:[, '’][0-9]{3})+)(?:\.[0-9]*)?"),
    ",": re.compile(r"(?:[0-9]*|[1-9][0-9]{0,2}(?:[. '’][0-9]{3})+)(?:,[0-9]+)?"),
}


def is_missing(text: str) -> bool:
    return text.strip().strip(_DASHES).casefold() in _MISSING


def read_cell(text: str, decimal: str | None = None) -> Cell | Unreadable | None:
    """The cell's number, or None if it is missing. `decimal`, `.` or `,`, settles what `2,200` is."""
    if decimal != "," and _PLAIN.fullmatch(text):
        return Cell(float(text), decimals=len(text.partition(".")[2]))
    if is_missing(text):
        return None
    parts = _parts(text)
    if parts is None:
        return Unreadable(f"{quoted(text)} is not one number.")
    unit, spread_unit = parts["unit"] or "", parts["spread_unit"] or ""
    written = _number(parts["digits"], parts["exponent"], unit, decimal)
    spread = _number(parts["spread"], parts["spread_exponent"], spread_unit, decimal) if parts["spread"] else None
    if isinstance(written, Unreadable):
        return written
    if isinstance(spread, Unreadable):
        return spread
    if decimal != "," and _TWO_NUMBERS.fullmatch(parts["digits"]) and not _THOUSANDS_SPACE.search(text):
        return Unreadable(f"{quoted(text)} may be one number or two. If it is one, write it without the space.")
    # `10^5` is a power, and whether the 24 of `24 ± 1M` counts millions is not said.
    power = parts["digits"] in ("2", "10") and re.match(r"\^\{?[-+]?[0-9]", parts["after"])
    if power or (spread and (unit in _POWERS) != (spread_unit in _POWERS)):
        return Unreadable(f"{quoted(text)} can be read in two ways.")
    value = -float(written) if parts["sign"] == "-" else float(written)
    bounds = (float(parts["low"]), float(parts["high"])) if parts["low"] else None
    # A small figure in brackets is a spread or a change, and is kept as a mark. A larger one may be a second score.
    aside = f"({parts['aside']})" if parts["aside"] else ""
    if (bounds and not bounds[0] <= value <= bounds[1]) or (aside and float(parts["aside"]) > abs(value) * _SMALL):
        return Unreadable(f"{quoted(text)} is not one number.")
    return Cell(
        value,
        percent="%" in (unit, spread_unit),
        plus_minus=None if spread is None else float(spread),
        mark=re.sub(r"[_^{}]", "", parts["before"] + aside + parts["after"]).strip() or None,
        currency=bool(parts["currency"]) or unit in ("$", "€", "£"),
        bounds=bounds,
        decimals=-int(written.as_tuple().exponent),
    )


def read_cell_in_unit(text: str, unit: str, decimal: str | None = None) -> Cell | Unreadable | None:
    """A cell under a header that names a unit. Under `(ms)`, `12 ms` is 12. Under `(B)`, `350M` is 0.35."""
    if unit not in _POWERS:
        return read_cell(without_unit(text, unit), decimal)
    cell, parts = read_cell(text, decimal), _parts(text)
    if not (isinstance(cell, Cell) and parts and parts["unit"] in _POWERS):
        return cell
    factor = Decimal(1).scaleb(-_POWERS[unit])
    spread = cell.plus_minus and scaled(cell.plus_minus, factor)
    return replace(cell, value=scaled(cell.value, factor), plus_minus=spread, decimals=cell.decimals + _POWERS[unit])


def without_unit(text: str, unit: str) -> str:
    """`12 ms ± 1 ms` as `12 ± 1`."""
    return re.sub(rf"(?<=[0-9])\s?{re.escape(unit)}(?![\w/])", "", text) if unit and unit in text else text


def is_number(text: str) -> bool:
    """Whether the cell is written as one number, even if its value is left open."""
    return bool(_PLAIN.fullmatch(text)) or (not text[:1].isalpha() and isinstance(read_cell(text, "."), Cell))


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The decimal mark that these cells show, or None if they show both or neither."""
    shown = set()
    for text in cells:
        # Most cells have no comma, and can show nothing new once a point has been seen.
        telling = "," in text or text.count(".") > ("." in shown)
        parts = _parts(text) if telling else None
        for digits in (parts["digits"], parts["spread"]) if parts else ():
            if digits and len(marks := _possible_marks(digits)) == 1:
                shown.add(marks[0])
    return shown.pop() if len(shown) == 1 else None


def single_spaced(text: str) -> str:
    """The text with each run of white space as one space, apart from the spaces that mark thousands."""
    parts = _THOUSANDS_SPACE.split(text)
    return "".join(part if index % 2 else " ".join(part.split()) for index, part in enumerate(parts))


def quoted(text: str) -> str:
    """A cell for a message."""
    line = " ".join(text.split())
    return repr(line if len(line) <= 60 else f"{line[:60]}…")


def _parts(text: str) -> re.Match[str] | None:
    if len(text) > _LONGEST or ("\n" in text and re.search(r"\n(?!\s*[(±])", text.strip())):
        return None
    text = " ".join((text if text.isascii() else text.translate(_FULL_WIDTH)).split())
    found = _CELL.fullmatch(text)
    if (found and not found["after"]) or not _MAY_BE_RESPELLED.search(text):
        return found
    for pattern, replacement in _RESPELLINGS:
        text = pattern.sub(replacement, text)
    return _CELL.fullmatch(text.strip())


def _possible_marks(digits: str) -> list[str]:
    return [mark for mark, pattern in _GROUPED.items() if pattern.fullmatch(digits)]


def _number(digits: str, exponent: str, unit: str, decimal: str | None) -> Decimal | Unreadable:
    marks = _possible_marks(digits)
    if not marks:
        return Unreadable(f"{quoted(digits)} is not one number.")
    if len(marks) > 1 and "," in digits and decimal is None:
        return Unreadable(f"{quoted(digits)} is ambiguous: its comma may mark thousands or decimals.", ambiguous=True)
    mark = decimal if decimal in marks else marks[0]
    bare = re.sub(f"[^0-9{mark}]", "", digits).replace(",", ".")
    number = Decimal(bare + exponent).scaleb(_POWERS.get(unit, 0))
    return number if number <= LARGEST else Unreadable(f"{quoted(digits + exponent)} is too large to be a result.")
