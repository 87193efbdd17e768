"""Users' text as LaTeX that compiles under pdfLaTeX with no package, and so under any engine."""

import re
import unicodedata

from pylatexenc.latexencode import get_builtin_uni2latex_dict  # type: ignore[import-untyped]

from app.domain.names import digest

# The library's other commands need a package or another font encoding, which the reader's document may not load.
_BUILT_IN = re.compile("[!-~¡-ň\u014c-ž\u0391-\u03c9\u2010-\u2026\u2070-\u208e€™←↑→↓↔⇒−∗√∞∼≈≠≤≥⊕⊗⋆]")
_LONG_WORD = 30
_COMMANDS: dict[str, str] = {
    **{
        chr(code): f"{{{command}}}"
        for code, command in get_builtin_uni2latex_dict().items()
        if _BUILT_IN.match(chr(code))
    },
    **{special: f"\\{special}" for special in "#$%&_"},
    # BibTeX counts braces even after a backslash.
    "{": r"\textbraceleft{}",
    "}": r"\textbraceright{}",
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    # These have commands only in the T1 encoding, so the nearest plain spelling stands in.
    **dict(zip("ĄąĘęĮįŲųĐđÐð‑‚ŉ", "AaEeIiUuDdDd-,n", strict=True)),
    "Þ": "Th",
    "þ": "th",
    "«": "``",
    "»": "''",
    "„": ",,",
}


def text(raw: str) -> str:
    """One line. A character that pdfLaTeX cannot set is shown as its code point, so that two names stay distinct."""
    escaped = "".join(map(_character, unicodedata.normalize("NFC", " ".join(raw.split()))))
    return re.sub("-(?=-)", "-{}", escaped)


def _character(character: str) -> str:
    if character in _COMMANDS or (character.isascii() and character.isprintable()):
        return _COMMANDS.get(character, character)
    plain = "".join(part for part in unicodedata.normalize("NFKD", character) if not unicodedata.combining(part))
    if plain and all(part.isascii() or part in _COMMANDS for part in plain) and plain != character:
        return "".join(map(_character, plain))
    return f"{{[U+{ord(character):04X}]}}"


def as_printed(raw: str) -> str:
    """The text with code points in place of what cannot be set, which is what must be measured and broken."""
    composed = unicodedata.normalize("NFC", raw)
    return "".join(
        latex[1:-1] if (latex := _character(one)).startswith("{[U+") else one for one in " ".join(composed.split())
    )


def breakable(raw: str) -> str:
    """Text with long names or addresses in it, which may break after their separators."""
    return " ".join(_broken(text(word)) if len(word) > _LONG_WORD else text(word) for word in raw.split())


def _broken(word: str) -> str:
    return re.sub(r"(/|\\_|\\&|=)(?=[A-Za-z0-9])", r"\1\\allowbreak{}", word)


def citation_key(paper_id: str) -> str:
    """A paper's id. BibTeX takes keys that differ only in case for one, so capitals earn a suffix."""
    return paper_id if paper_id == paper_id.lower() else f"{paper_id}-{digest(paper_id, 4)}"
