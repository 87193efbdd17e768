"""The loose form in which search compares text. Only search uses it: names are the same by `fold`."""

import re
import unicodedata

# Letters that have no accent to take off.
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_SEPARATORS = re.compile(r"""[\s_\-\u2010-\u2015\u2212.,:;/\\()\[\]'‘’"“”]+""")
# A name is typed with its parts joined, and may leave one out: `pythia-160m` for pythia-v1.1-160m. But a lone digit
# would match nearly anything, so `gpt-4` and `3-8b` stay whole.
_WORD_BREAK = re.compile(r"\s+|(?<![0-9])[-_/](?![0-9](?![0-9a-z]))|[-_/](?=[a-z])", re.IGNORECASE)
_LABELLED_ID = re.compile(
    r"^(?:arxiv:?\s*|(?:https?://)?(?:www\.)?arxiv\.org/(?:abs|pdf|html)/)?([0-9]{4}\.[0-9]{4,5})(?:v[0-9]+)?(?:\.pdf)?$"
    r"|^(?:doi:\s*|https?://(?:dx\.)?doi\.org/)(10\..+)$",
    re.IGNORECASE,
)
_MOST_WORDS = 12


def searchable(text: str) -> str:
    """Text without case, accents or separators, so that `gpt4` finds GPT-4.

    Any separator between digits becomes a dot: `3.5` finds claude-3-5, and `1.7B` does not find 17B.
    """
    letters = "".join(c for c in unicodedata.normalize("NFKD", text).casefold() if not unicodedata.combining(c))
    return _SEPARATORS.sub(_between_digits, letters.translate(_PLAIN_LETTERS))


def _between_digits(run: re.Match[str]) -> str:
    text, start, end = run.string, run.start(), run.end()
    return "." if text[start - 1 : start].isdigit() and text[end : end + 1].isdigit() else ""


def search_words(query: str) -> list[str]:
    """What a name must hold, in any order, longest first. An arXiv id or DOI loses its label or link."""
    if labelled := _LABELLED_ID.match(query):
        query = labelled[1] or labelled[2]
    words = dict.fromkeys(filter(None, map(searchable, _WORD_BREAK.split(query))))
    return sorted(words, key=len, reverse=True)[:_MOST_WORDS]
