"""The loose form in which search compares text. Only search uses it: names are the same by `fold`."""

import re
import unicodedata

# Letters that have no accent to take off.
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_SEPARATORS = re.compile(r"""[\s_\-\u2010-\u2015\u2212.,:;/\\()\[\]'‘’"“”]+""")
_LABELLED_ID = re.compile(
    r"^(?:arxiv:?\s*|(?:https?://)?(?:www\.)?arxiv\.org/(?:abs|pdf|html)/)?([0-9]{4}\.[0-9]{4,5})(?:v[0-9]+)?(?:\.pdf)?$"
    r"|^(?:doi:\s*|https?://(?:dx\.)?doi\.org/)(10\..+)$",
    re.IGNORECASE,
)
_MOST_WORDS = 12


def searchable(text: str) -> str:
    """Text without case, accents or separators, so that `gpt4` finds GPT-4. Two numbers stay apart."""
    letters = "".join(c for c in unicodedata.normalize("NFKD", text).casefold() if not unicodedata.combining(c))
    return _SEPARATORS.sub(_between_digits, letters.translate(_PLAIN_LETTERS))


def _between_digits(run: re.Match[str]) -> str:
    text, start, end = run.string, run.start(), run.end()
    if not (text[start - 1 : start].isdigit() and text[end : end + 1].isdigit()):
        return ""
    return "." if run.group() == "." else " "


def search_words(query: str) -> list[str]:
    """What a name must hold, in any order, longest first. An arXiv id or DOI loses its label or link."""
    if labelled := _LABELLED_ID.match(query):
        query = labelled[1] or labelled[2]
    words = dict.fromkeys(filter(None, map(searchable, query.split())))
    return sorted(words, key=len, reverse=True)[:_MOST_WORDS]
