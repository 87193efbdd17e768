"""The keys under which two names differ in spelling only. They propose matches; no read or write uses them."""

import re
from collections.abc import Iterable

from app.domain.names import fold

_WIDE = str.maketrans("\uff08\uff09\uff3b\uff3d\u3010\u3011\u00d7\u2019", "()[][]x'")
# A number, a run of letters, or any one other character.
_TOKEN = re.compile(r"[0-9]+(?:\.[0-9]+)*|[^\W0-9_]+|.", re.DOTALL)
# What only separates: brackets, a hyphen that is no minus sign, a comma outside a number, a full stop after a word.
_SEPARATOR = re.compile(
    r"(?<=[^\W_]|[)\]}.])[-_]+(?=[^\W_]|[(\[{])|[()\[\]{}]"
    r"|(?<![0-9]),|,(?![0-9])|(?<=[^\W0-9_])\.(?![0-9])"
)
# "(2)" and "[12]" are as often a footnote or a citation as a version.
_FOOTNOTE = re.compile(r"[(\[]([1-9][0-9]{0,2})[)\]]")

# Each word of a metric's name, with the word that it is short for.
_ABBREVIATIONS = {
    "acc": "accuracy",
    "avg": "average",
    "em": "exactmatch",
    "err": "error",
    "ppl": "perplexity",
    "bpb": "bitsperbyte",
    "bpc": "bitspercharacter",
    "wer": "worderrorrate",
    "cer": "charactererrorrate",
}
_UNIT_OR_ARROW = re.compile(r"[\u2191\u2193]|[(\[]%[)\]]|(?<=[^\W0-9_])%$")
_AT = re.compile(r"(?<=[a-z]) at (?=[0-9])")
_SCORE_AFTER = re.compile(r"^(f 1|bleu|meteor|cider|dice|elo) ?score$")
# Counted alike by most sources, though not by all.
_LIKELY_METRICS = {"exactmatch": "accuracy"}
# Okapi's machine-translated m_mmlu is not OpenAI's MMMLU.
_SPACING_MATTERS = {"m mmlu"}


def plain_text(name: str) -> str:
    """The folded name, with one form for each kind of bracket."""
    return fold(name.translate(_WIDE))


def tokens_of(text: str) -> list[str]:
    """The numbers, words and signs of a folded name. Signs such as `+` and `*` stay, since they mark variants."""
    spaced = _SEPARATOR.sub(" ", _FOOTNOTE.sub(r"§\1§", text))
    return [token for token in _TOKEN.findall(spaced) if token != " "]


def join_tokens(tokens: Iterable[str]) -> str:
    """A key in which words run together and numbers do not, so that `3.1 8B` is not `3 18B`."""
    parts: list[str] = []
    previous = ""
    for token in tokens:
        # A lone S is a size, and joined to the word before it a plural. VCR's `QA-R` is not its `Q-AR`.
        if token.isalpha() and previous.isalpha() and token != "s" and max(len(token), len(previous)) > 2:
            parts[-1] += token
        else:
            parts.append(token)
        previous = token
    return " ".join(parts)


def benchmark_key(name: str) -> str:
    """The key of a dataset's or a task's name."""
    text = plain_text(name)
    return text if text in _SPACING_MATTERS else join_tokens(tokens_of(text)) or text


def metric_key(name: str) -> str:
    text = plain_text(name)
    tokens = tokens_of(_AT.sub("@", _UNIT_OR_ARROW.sub(" ", text)))
    return _SCORE_AFTER.sub(r"\1", join_tokens(_ABBREVIATIONS.get(token, token) for token in tokens)) or text


def likely_metric_key(name: str) -> str:
    key = metric_key(name)
    return _LIKELY_METRICS.get(key, key)


def is_abbreviated(metric: str) -> bool:
    return any(token in _ABBREVIATIONS for token in tokens_of(plain_text(metric)))
