"""Which column of a long table holds the model, the example's id and the score, and whether it is such a table."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import nan
from typing import Any

from app.domain.errors import Invalid, listing
from app.domain.names import fold
from app.domain.terms import Role
from app.domain.vocabulary import known_role
from app.importers.cells import is_missing

# Folded headers, the likeliest first.
_MODEL = ("model", "model name", "model id", "method", "system", "system name", "agent", "llm", "model name or path")
_EXAMPLE = (
    "example id", "instance id", "sample id", "question id", "doc id", "item id", "problem id", "qid", "query id",
    "example idx", "example index", "question idx", "question index", "test id", "case id", "unique id",
)  # fmt: skip
# A leaderboard may have these too, for its tasks, its prompts or its rows.
_PERHAPS_EXAMPLE = ("task id", "prompt id", "example", "item", "instance", "problem", "sample")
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
_CONDITIONS = ("backbone", "base model", "policy model", "actor model")
_KINDS = {"method": "model", "value": "score", "note": "ignore"}
_VERDICTS = {
    "true": 1.0,
    "false": 0.0,
    "pass": 1.0,
    "fail": 0.0,
    "correct": 1.0,
    "incorrect": 0.0,
    "yes": 1.0,
    "no": 0.0,
}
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
    numeric = [name for name, header in free.items() if _holds_scores(rows, header)]
    scores = [name for name in numeric if _SCORE.fullmatch(name)]
    if not scores and "score" not in kinds.values():
        scores = [name for name in numeric if not _is_setting(name)]
        scores = scores if len(scores) == 1 else []
    kinds |= {h: "score" if n in scores else "setting" if _is_setting(n) else "unread" for n, h in free.items()}
    return Columns({header: kinds.get(header, "unread") for header in headers})


def _folded(header: str) -> str:
    return fold(re.sub("(?<=[a-z])(?=[A-Z][a-z]|ID)", " ", header))


def _stated(headers: Sequence[str], stated: Sequence[str]) -> dict[str, str]:
    known, kinds = {fold(header): header for header in headers}, {}
    for name, _, word in (pair.rpartition("=") for pair in stated):
        if fold(name) not in known:
            raise Invalid.at("column", message=f"the table has no column '{name}'. Its columns: {listing(headers)}")
        if (kind := _KINDS.get(word, word)) not in ("model", "score", "ignore", "benchmark", "metric", "setting"):
            message = "a column of per-example scores is a method, benchmark, metric, value or setting, or is ignored"
            raise Invalid.at("column", message=message)
        kinds[known[fold(name)]] = kind
    return kinds


def _is_setting(name: str) -> bool:
    return name in _CONDITIONS or (known_role(name) not in (None, Role.NOTE) and not _OF_ONE_EXAMPLE.fullmatch(name))


def score_of(cell: Any) -> float | None:
    """A cell's score. It is NaN where the cell is empty, and None where it holds something else."""
    try:
        score = float(cell)
    except (TypeError, ValueError, OverflowError):
        if cell is None or (isinstance(cell, str) and is_missing(cell)):
            return nan
        return _VERDICTS.get(cell.strip().lower()) if isinstance(cell, str) else None
    return None if abs(score) > 1e100 else score


def _holds_scores(rows: Sequence[Row], header: str) -> bool:
    found = [score for row in rows if (score := score_of(row.get(header))) is None or score == score]
    return 2 * found.count(None) < len(found)


def is_per_example(rows: Sequence[Row]) -> bool:
    """Whether these first rows score single examples. Where the id's header leaves that open, the cells decide."""
    columns = columns_of(rows)
    model, example, scores = columns.one("model"), columns.one("example id"), columns.every("score")
    if example is None or not scores:
        return False
    ids: defaultdict[str, set[str]] = defaultdict(set)
    for row in rows:
        ids[str(row.get(model or ""))].add(str(row.get(example)))
    distinct = set().union(*ids.values())
    shared, several = sum(map(len, ids.values())) > len(distinct), any(len(own) > 1 for own in ids.values())
    if _folded(example) in _EXAMPLE:
        return shared or several
    pass_or_fail = all(score in (0, 1) or score != score for row in rows for score in [score_of(row.get(scores[0]))])
    numbered = len(distinct) >= _NUMBERED and len({re.sub(r"\d+", "0", id) for id in distinct}) == 1
    if model is None:
        return False
    if _folded(example) in _ROW_ID:
        return (pass_or_fail and several) or (numbered and shared)
    return (pass_or_fail and (shared or several)) or (numbered and several)
