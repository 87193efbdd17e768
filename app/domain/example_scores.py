"""The scores that one result has for each example."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class ExampleScores:
    """Columns of one length, with an entry for each response. Scores are on the scale of the figure they add up to."""

    ids: Sequence[str]
    scores: Sequence[float]
    # A hash of each question, and each response's repeat counted from 1. Either is empty where a file has none.
    question_hashes: Sequence[str] = ()
    repeats: Sequence[int] = ()
