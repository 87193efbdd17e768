"""How wide text is in a proportional font, near enough to lay out a table without setting it."""

import re
from unicodedata import east_asian_width

_EMS = {
    **dict.fromkeys(" .,:;'!|ijlfI[]", 0.3),
    **dict.fromkeys("-()rst", 0.39),
    **dict.fromkeys("mwMW%@&+±→<>=#≥≤", 0.87),
}
# With the separators after it, and any sign or arrow that would stand alone.
_WORD = re.compile(r"[^\s_/-]*(?: [%↑↓])*[\s_/-]*")


def width(text: str) -> float:
    """In ems."""
    return sum(_EMS.get(c) or (1 if east_asian_width(c) == "W" else 0.74 if c.isupper() else 0.53) for c in text)


def wrapped(text: str, room: float, longest_word: float = 0) -> list[str]:
    """Lines of at most `room` ems, broken after separators. A word is cut only if it is also past `longest_word`."""
    lines = [""]
    for word in _WORD.findall(text):
        for part in [word] if width(word.rstrip()) <= max(room, longest_word) else word:
            if lines[-1] and width((lines[-1] + part).rstrip()) > room and part.strip():
                lines.append("")
            lines[-1] += part
    return [line.strip() for line in lines]
