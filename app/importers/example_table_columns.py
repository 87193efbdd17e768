"""Which column of a long table holds the model, the example's id and the score, and whether it is such a table."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import isnan
from typing import Any

from app.domain.directions import could_go_either_way, is_score
from app.domain.errors import Invalid, listing
from app.domain.names import fold
from app.domain.terms import Role
from app.domain.vocabulary import known_role
from app.importers.example_table_scores import score_of

# Folded headers, the likeliest first.
_MODEL = ("model", "model name", "model id", "method", "system", "system name", "agent", "llm", "model name or path")
_EXAMPLE = (
    "example id", "instance id", "sample id", "question id", "doc id", "item id", "problem id", "qid", "query id",
    "example idx", "example index", "question idx", "question index", "segment id", "problem idx",
)  # fmt: skip
# A leaderboard may have these too, for its tasks, its prompts or its rows.
_PERHAPS_EXAMPLE = (
    "task id", "prompt id", "test id", "case id", "unique id", "example", "item", "instance", "problem", "sample",
)  # fmt: skip
_ROW_ID = ("id", "uid", "idx", "index")
_ONE_OF_A_KIND = {
    "benchmark": ("benchmark", "benchmark id", "benchmark name", "dataset", "dataset name", "task", "task name"),
    "metric": ("metric", "metric name"),
    "repeat": ("repeat", "repetition", "epoch", "trial", "attempt", "rollout", "seed", "run", "sample index"),
    "question hash": ("question hash", "doc hash", "input hash"),
    "question": ("question", "question text"),
}  # fmt: skip
_SCORE = re.compile(
    r"(is )?correct(ness)?|pass(ed)?|pass( at |@| )?\d+|acc( norm)?|accuracy|exact match|em|f1|reward|resolved|solved|"
    r"success|grade|rating|result|(\w+ )?score|(metric )?value"
)
# The vocabulary knows these words as settings of a result. In a long table they describe one example.
_OF_ONE_EXAMPLE = re.compile(
    r"prompt|instructions|rubric|.*\b(prompt (text|hash|id)|tokens|time|seconds|cost|calls|output|response|answer|"
    r"reasoning|explanation|rationale|comment|verdict|length)"
)
# These may hold numbers, and are no scores.
_ANSWERS = re.compile(r"(.* )?(answer|prediction|pred|label|target|gold|output|response|choice|error|err)s?")
_CONDITIONS = ("backbone", "base model", "policy model", "actor model")
_KINDS = {"method": "model", "value": "score", "examples": "example id", "note": "ignore"}
# Ids that differ only in a number are taken for examples once there are this many.
_NUMBERED = 20

Row = Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Columns:
    """What each header holds: model, example id, score, setting, ignore, unread, or a key of `_ONE_OF_A_KIND`."""

    kinds: Mapping[str, str]

    def every(self, kind: str) -> list[str]:
        return [header for header, held in self.kinds.items() if held == kind]

    def one(self, kind: str) -> str | None:
        return next(iter(self.every(kind)), None)


def columns_of(rows: Sequence[Row], stated: Sequence[str] = ()) -> Columns:
    """Reads the headers of a table's first rows. `stated` holds the user's Header=KIND."""
    headers = list(dict.fromkeys(header for row in rows for header in row))
    kinds = _stated(headers, stated)
    free = {_folded(header): header for header in headers if header not in kinds}
    named = {"model": _MODEL, "example id": (*_EXAMPLE, *_PERHAPS_EXAMPLE, *_ROW_ID), **_ONE_OF_A_KIND}
    for kind, names in named.items():
        if kind not in kinds.values() and (name := next((name for name in names if name in free), None)):
            kinds[free.pop(name)] = kind
    if "example id" not in kinds.values():
        kinds = {header: "example id" if kind == "question" else kind for header, kind in kinds.items()}
    held = {name: _holds_scores(rows, h) for name, h in free.items() if name and not _ANSWERS.fullmatch(name)}
    # A column that is empty so far may be filled for another benchmark.
    scores = [name for name, holds in held.items() if holds is not False and _names_a_score(name)]
    if not any(held[name] for name in scores) and "score" not in kinds.values():
        numeric = [name for name, holds in held.items() if holds and not _is_setting(name)]
        scores += numeric if len(numeric) == 1 else []
    kinds |= {h: "score" if n in scores else "setting" if _is_setting(n) else "unread" for n, h in free.items()}
    return Columns({header: kinds.get(header, "unread") for header in headers})


def names_an_example(header: str) -> bool:
    return _folded(header) in (*_EXAMPLE, *_PERHAPS_EXAMPLE, *_ROW_ID, *_ONE_OF_A_KIND["question"])


def may_hold_questions(header: str) -> bool:
    """Whether the column that names the examples may do so by their text, as `problem` or `question` may."""
    return _folded(header) not in (*_EXAMPLE, *_ROW_ID) and not _folded(header).endswith(" id")


def _names_a_score(name: str) -> bool:
    return bool(_SCORE.fullmatch(name)) or (is_score(name) and not could_go_either_way(name) and not _is_setting(name))


@lru_cache(maxsize=256)
def _folded(header: str) -> str:
    return fold(re.sub("(?<=[a-z])(?=[A-Z][a-z]|ID)", " ", header))


def _stated(headers: Sequence[str], stated: Sequence[str]) -> dict[str, str]:
    known, kinds = {fold(header): header for header in headers}, {}
    for name, _, word in (pair.rpartition("=") for pair in stated):
        if fold(name) not in known:
            raise Invalid.at("column", message=f"the table has no column '{name}'. Its columns: {listing(headers)}")
        if (kind := _KINDS.get(word, word)) not in (*_KINDS.values(), "benchmark", "metric", "setting"):
            message = "in per-example scores it is one of method, examples, benchmark, metric, value, setting, ignore"
            raise Invalid.at("column", message=message)
        kinds[known[fold(name)]] = kind
    return kinds


def _is_setting(name: str) -> bool:
    return name in _CONDITIONS or (known_role(name) not in (None, Role.NOTE) and not _OF_ONE_EXAMPLE.fullmatch(name))


def _holds_scores(rows: Sequence[Row], header: str) -> bool | None:
    """Whether most of a column's filled cells are scores. None where it has none."""
    cells = Counter(row.get(header) for row in rows)
    found = [(score, n) for cell, n in cells.items() if (score := score_of(cell, ",")) is None or not isnan(score)]
    return sum(-n if score is None else n for score, n in found) > 0 if found else None


def is_per_example(rows: Sequence[Row]) -> bool:
    """Whether these first rows score single examples. Where the id's header leaves that open, the cells decide."""
    columns = columns_of(rows)
    model, example, scores = columns.one("model"), columns.one("example id"), columns.every("score")
    if example is None:
        return False
    ids: defaultdict[str, set[str]] = defaultdict(set)
    for row in rows:
        ids[str(row.get(model or ""))].add(str(row.get(example)))
    distinct = set().union(*ids.values())
    shared, several = sum(map(len, ids.values())) > len(distinct), any(len(own) > 1 for own in ids.values())
    if _folded(example) in _ONE_OF_A_KIND["question"] and scores and shared and several:
        return True
    if _folded(example) in _EXAMPLE:
        # Without a score it is refused, where another reader would make a result of each row.
        return (shared or several) if scores else several and (shared or model is None)
    if model is None or not scores:
        return False
    read = ([score_of(row.get(header)) for row in rows] for header in scores)
    filled = ({score for score in column if score is None or not isnan(score)} for column in read)
    pass_or_fail = next(filter(None, filled), {None}) <= {0, 1}
    numbered = len(distinct) >= _NUMBERED and len({re.sub(r"\d+", "0", id) for id in distinct}) == 1
    if _folded(example) in _ROW_ID:
        return (pass_or_fail and several) or (numbered and shared)
    return (pass_or_fail and (shared or several)) or (numbered and several)
