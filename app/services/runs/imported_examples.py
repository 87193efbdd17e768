"""An imported run's packed scores, in the forms that every run has: its list of examples, and its export."""

from collections.abc import Iterator, Sequence
from math import isnan
from typing import Any

import msgspec

from app.schemas.runs.grades import Example, ExampleQuery
from app.storage.runs.packed_scores import MetricScores


def _fields(metrics: Sequence[MetricScores]) -> Iterator[dict[str, Any]]:
    """Each response that has a score. Digests depend on these keys and their order, so they must never change."""
    own, *others = metrics
    for place, (id, repeat, hash, score) in enumerate(own.examples.responses()):
        fields: dict[str, Any] = {"example_id": id}
        if others and (found := {m.metric: s for m in others if not isnan(s := m.examples.scores[place])}):
            fields["other_scores"] = found
        elif isnan(score):
            continue
        if hash:
            fields["question_hash"] = hash
        fields["repeat"] = repeat
        if not isnan(score):
            fields["score"] = score
        fields["tags"] = ()
        yield fields


def export(metrics: Sequence[MetricScores]) -> bytes:
    return msgspec.json.Encoder().encode_lines(_fields(metrics))


def page(metrics: Sequence[MetricScores], query: ExampleQuery) -> tuple[list[Example], int]:
    found = [] if query.errored else [one for one in _fields(metrics) if query.example_id in (None, one["example_id"])]
    return [Example.model_validate(one) for one in query.cut(found)], len(found)
