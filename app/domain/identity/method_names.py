"""Reading a method's name: the keys under which it matches others, and what it says that keeps it apart from them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from app.domain.identity.name_dates import find_date
from app.domain.identity.publishers import maker_of, split_host, split_publisher
from app.domain.identity.spellings import join_tokens, plain_text, tokens_of

# Stand for a date and a size among the tokens. No folded name holds a capital.
_DATE, _SIZE = "D", "S"
_SIZES = re.compile(r"(?<![0-9])(?<![0-9]\.)((?:[0-9]+ ?x ?)?[0-9]+(?:\.[0-9]+)?) ?([bm])(?=inst|chat|[^a-z0-9]|$)")
# Anthropic's ids write 3.5 as 3-5.
_CLAUDE_POINT = re.compile(r"^(claude(?: [a-z]+)? ?[0-9]) ([0-9])(?![0-9a-z.])")
_TIERS = {
    "nano", "micro", "tiny", "mini", "small", "medium", "large", "xl", "xxl", "xlarge", "huge", "giant", "lite",
    "flash", "pro", "ultra", "max", "plus", "turbo", "haiku", "sonnet", "opus",
}  # fmt: skip
_TUNINGS = {"base", "inst", "chat", "it", "sft", "dpo", "rl", "rlhf", "pretrained", "finetuned", "tuned"}
# Words that make another variant of a model, where a name without them is the plain one.
_VARIANTS = {
    "thinking", "think", "reasoning", "reasoner", "cot", "high", "low", "non", "no", "without", "ensemble", "distill",
    "distilled", "coder", "code", "math", "vision", "vl", "preview", "awq", "gptq", "gguf", "int", "fp", "bf", "bit",
    "bnb", "quantized", "quantised", "lora", "uncased", "cased", "multilingual",
}  # fmt: skip
_MOVABLE = _TIERS | _TUNINGS | {"preview"}
# Folding loses these minus signs: an ablation's, as in `Ours - attention`, and an exponent's.
_MINUS = re.compile(
    rf"\s[-\u2013\u2212]\s*(?=[a-z]+\b)(?!{'|'.join(sorted(_MOVABLE))})|(?<=[0-9]e)-(?=0?[0-9]\b)", re.IGNORECASE
)
_INSTRUCT = re.compile("instr(?:uct)?$")


@dataclass(frozen=True, slots=True)
class MethodName:
    tokens: tuple[str, ...]
    # Names with one key differ in spelling only, unless their publishers or years differ.
    key: str
    publisher: str | None
    publisher_certain: bool
    year: str | None
    host: str | None
    # Of its family, where that is well known.
    maker: str | None

    @property
    def date(self) -> str | None:
        return next((token for token in self.tokens if token.startswith(_DATE)), None)

    @property
    def likely_key(self) -> str:
        """A key that also overlooks the order of a tier, size and date, `3-1` for `3.1`, `2.0` for `2`, and `-hf`."""
        return _loose_key(_loose(self.tokens))

    def shortened(self) -> Iterator[tuple[str, str]]:
        """The likely key without a date, a size or `Base`, each with what was left out."""
        tokens = _loose(self.tokens)
        for what, mark in (("a date", _DATE), ("a size", _SIZE)):
            if len(kept := [token for token in tokens if not token.startswith(mark)]) == len(tokens) - 1 and kept:
                yield _loose_key(kept), what
        if "base" in tokens[1:]:
            yield _loose_key([token for token in tokens if token != "base"]), "Base"

    def traits(self) -> dict[str, str]:
        """What the name says of the model. Names that say different things are never one; one may say nothing."""
        tokens = _loose(self.tokens)
        words = set(tokens)
        stated = {
            "publishers": self.publisher,
            "hosts": self.host,
            "years": self.year,
            "dates": self.date,
            "sizes": " ".join(token for token in tokens if token.startswith(_SIZE)),
            "tiers": " ".join(sorted(words & _TIERS)),
            "tunings": " ".join(sorted(words & _TUNINGS)),
            "versions": " ".join(token for token in tokens if token[0].isdigit()),
        }
        return {trait: value for trait, value in stated.items() if value}

    @property
    def variant(self) -> frozenset[str]:
        """Its signs, lone letters, tier, tuning and other marks of a variant. `Base` is the model without any."""
        tokens = _loose(self.tokens)
        marks = {token for token in tokens if token in _VARIANTS or token in _MOVABLE or len(token) == 1}
        return frozenset(mark for mark in marks if mark not in ("base", "v") and not mark.isdigit())


def read_method(name: str) -> MethodName:
    host, published = split_host(_MINUS.sub("~", name))
    publisher, rest, certain = split_publisher(published)
    text = _CLAUDE_POINT.sub(r"\1.\2", plain_text(rest))
    if dated := find_date(text):
        text = f"{dated.before}{_DATE}{dated.after}"
    sizes = iter(_SIZES.findall(text))
    tokens = []
    for token in tokens_of(_SIZES.sub(f"({_SIZE})", text).replace(_DATE, f"({_DATE})")):
        if token == _SIZE:
            number, unit = next(sizes)
            tokens.append(_SIZE + number.replace(" ", "").removesuffix(".0") + unit)
        elif token == _DATE and dated:
            tokens.append(_DATE + dated.date)
        else:
            tokens.append(_INSTRUCT.sub("inst", token) if tokens else token)
    year = dated.year if dated else None
    return MethodName(tuple(tokens), join_tokens(tokens) or text, publisher, certain, year, host, maker_of(rest))


def _loose(tokens: tuple[str, ...]) -> list[str]:
    loose: list[str] = []
    digits = [len(token) == 1 and token.isdigit() for token in tokens]
    one_pair = sum(a and b for a, b in pairwise(digits)) == 1
    for index, token in enumerate(tokens):
        if one_pair and index and digits[index - 1] and digits[index]:
            loose[-1] += f".{token}"
        elif (
            token == "/" and index and tokens[index - 1].isalpha() and "".join(tokens[index + 1 : index + 2]).isdigit()
        ):
            continue
        elif token in ("it", "ins") and index and tokens[index - 1].startswith(_SIZE):
            loose.append("inst")
        elif token != "hf" or not 0 < index == len(tokens) - 1:
            loose.append(token)
    return [token.removesuffix(".0") for token in loose]


def _loose_key(tokens: list[str]) -> str:
    # In `A-large + B` it matters which of the two is large.
    if not all(token[0].isalnum() for token in tokens):
        return join_tokens(tokens)
    kinds: list[list[str]] = [tokens[:1], [], [], []]
    for token in tokens[1:]:
        kinds[1 if token in _MOVABLE else 2 if token[0] == _SIZE else 3 if token[0] == _DATE else 0].append(token)
    return "|".join(map(join_tokens, kinds))
