"""The roles that settings have when no curator has declared one. docs/vocabulary.md lists this table.

Calling a setting `method` or `note` joins groups, so it takes a whole key. Calling it `measurement` joins nothing,
so one word is enough.
"""

import re
from functools import lru_cache

from app.domain.names import fold
from app.domain.terms import Role

SYNONYMS: dict[str, tuple[str, ...]] = {
    "grader": ("grader model", "grading model", "judge", "judge model", "llm judge"),
    "shots": ("shot", "n shot", "n shots", "nshot", "k shot", "num shots", "number of shots", "# shots", "few shot",
              "fewshot", "num fewshot", "num few shot"),
    "harness": ("eval harness", "evaluation harness"),
    "protocol": ("eval protocol", "evaluation protocol"),
    "repeats": ("n repeats", "num repeats", "repetitions"),
    "seed": ("random seed",),
}  # fmt: skip

METHOD_KEYS = (
    "algorithm", "rl algorithm", "training algorithm", "variant", "method variant", "model variant", "architecture",
    "model architecture", "parameters", "params", "number of parameters", "reasoning effort", "reasoning tokens",
    "thinking tokens", "thinking budget", "model version", "model revision", "checkpoint",
)  # fmt: skip

NOTE_KEYS = (
    "seed", "id", "run id", "job", "job id", "batch size", "device", "comment", "comments", "note", "notes",
    "footnote", "git hash", "output path", "organization", "organisation", "country", "status", "started at",
)  # fmt: skip

MEASUREMENT_WORDS = (
    "grader", "grading", "judge", "scorer", "scoring", "rubric", "harness", "protocol", "eval", "evaluation",
    "shot", "shots", "fewshot", "prompt", "prompting", "template", "instructions", "tool", "tools", "subset", "split",
    "decoding", "sampling", "temperature", "beam", "repeats", "repetitions",
)  # fmt: skip

# One of these, recorded alike, shows that results from several sources were measured the same way.
PROTOCOL_KEYS = ("harness", "grader", "protocol")

_CANONICAL = {fold(synonym): key for key, synonyms in SYNONYMS.items() for synonym in synonyms}
_WHOLE_KEYS = dict.fromkeys(METHOD_KEYS, Role.METHOD) | dict.fromkeys(NOTE_KEYS, Role.NOTE)
_WORDS = frozenset(MEASUREMENT_WORDS)


def canonical_key(key: str) -> str:
    folded = fold(key)
    return _CANONICAL.get(folded, folded)


@lru_cache(maxsize=1 << 12)
def known_role(key: str) -> Role | None:
    canonical = canonical_key(key)
    if canonical in _WHOLE_KEYS:
        return _WHOLE_KEYS[canonical]
    return None if _WORDS.isdisjoint(re.findall("[a-z]+", canonical)) else Role.MEASUREMENT
