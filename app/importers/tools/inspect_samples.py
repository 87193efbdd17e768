"""The score of each sample in an Inspect log."""

import math
import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from app.domain.names import digest
from app.domain.runs.example_scores import ExampleScores
from app.importers.tools.inspect_log import Score
from app.importers.tools.score_budget import ScoreBudget
from app.importers.tools.shapes import listed
from app.importers.tools.values import number_of

_GRADES = {"C": 1.0, "P": 0.5, "I": 0.0, "N": 0.0}
_WORDS = {"yes": 1.0, "true": 1.0, "no": 0.0, "false": 0.0}
# A summary cuts a long input, and names each medium in brackets. Both must hash as the whole sample does.
_HASHED_CHARACTERS = 1000
_MEDIUM = re.compile(r"\([A-Z][a-z_]+\)")
_HASH_LENGTH = 16


class Sample(NamedTuple):
    id: str
    epoch: int
    question_hash: str
    # By scorer: a value, or a mapping of them.
    values: dict[str, Any]


def samples_of(raws: Iterable[Any], budget: ScoreBudget) -> list[Sample]:
    """A sample that was retried is listed again, and the last stands."""
    samples: dict[tuple[str, int], Sample] = {}
    for raw in raws:
        if isinstance(raw, dict) and isinstance(raw.get("id"), int | str) and isinstance(raw.get("epoch", 1), int):
            values = _values(raw.get("scores"))
            count = sum(2 + len(value) if isinstance(value, dict) else 1 for value in values.values())
            budget.count_row(count, f"{raw['id']}{values}")
            sample = Sample(str(raw["id"]), raw.get("epoch", 1), _hash(raw), values)
            samples[sample.id, sample.epoch] = sample
        else:
            budget.count_row(0)
    return list(samples.values())


def _values(scores: Any) -> dict[str, Any]:
    """Each scorer's value, without its answer and explanation."""
    entries = scores.items() if isinstance(scores, dict) else ()
    values = {scorer: entry.get("value") for scorer, entry in entries if isinstance(entry, dict)}
    return {
        scorer: {key: _single(item) for key, item in value.items()} if isinstance(value, dict) else _single(value)
        for scorer, value in values.items()
    }


def _single(value: Any) -> Any:
    """Of a list or a mapping, it matters only that it is no number."""
    return () if isinstance(value, list | dict) else value


def scored(samples: Iterable[Sample], score: Score) -> list[tuple[Sample, Any]]:
    """The samples that have a value for this score, each with it. NaN marks one that could not be scored."""
    found = []
    for sample in samples:
        value = sample.values.get(score.key)
        if isinstance(value, dict) and score.scorer and score.name != score.scorer:
            value = value.get(score.name)
        if value is not None and not (isinstance(value, float) and math.isnan(value)):
            found.append((sample, value))
    return found


def example_scores(found: list[tuple[Sample, Any]], examples: int | None) -> ExampleScores | str:
    """The scores, or the reason that they cannot stand for the figure."""
    numbers = [number for _, value in found if (number := _number(value)) is not None]
    if len(numbers) < len(found):
        return "A sample's score is not a number."
    samples = [sample for sample, _ in found]
    held = len({sample.id for sample in samples})
    if not held or (examples and held != examples):
        return f"The log holds scores for {held:,} samples, and the figure is over {examples or 0:,}."
    hashes = [sample.question_hash for sample in samples]
    epochs = [sample.epoch for sample in samples]
    return ExampleScores(
        [sample.id for sample in samples], numbers, hashes if all(hashes) else (), epochs if max(epochs) > 1 else ()
    )


def _number(value: Any) -> float | None:
    if isinstance(value, str) and (value in _GRADES or value.lower() in _WORDS):
        return _GRADES[value] if value in _GRADES else _WORDS[value.lower()]
    return float(value) if isinstance(value, bool) else number_of(value)


def _hash(sample: dict[str, Any]) -> str:
    """Stands for the question: the text of the last message of the input."""
    last = (listed(sample.get("input")) or [None])[-1]
    parts = listed(last.get("content") if isinstance(last, dict) else last)
    texts = (part.get("text") if isinstance(part, dict) else part for part in parts)
    text = "".join(one[:_HASHED_CHARACTERS] for one in texts if isinstance(one, str) and not _MEDIUM.fullmatch(one))
    return digest(ascii(text), _HASH_LENGTH) if text else ""
