"""The scores that one result has for each example, and whether they add up to its figure."""

from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, repeat
from math import fsum, isnan, nan
from operator import lt

from app.domain.figures import decimals

# Harnesses often add up in single precision.
_ARITHMETIC = 1e-6


@dataclass(frozen=True, slots=True)
class ExampleScores:
    """Columns of one length, with an entry for each response. Scores are on the scale of the figure they add up to.

    A response without a score has NaN, which lets results that lack some examples share one list of ids.
    """

    ids: Sequence[str]
    scores: Sequence[float]
    # A hash of each question, and each response's repeat counted from 1. Either is empty where a file has none.
    question_hashes: Sequence[str] = ()
    repeats: Sequence[int] = ()

    def responses(self) -> Iterator[tuple[str, int, str, float]]:
        """The id, repeat, question hash and score of each entry."""
        return zip(self.ids, self.repeats or repeat(1), self.question_hashes or repeat(""), self.scores, strict=False)

    def averaged(self) -> "ExampleScores":
        """One entry for each example: the mean of its repeats."""
        if not self.repeats:
            return self
        repeats: dict[str, list[float]] = {id: [] for id in self.ids}
        for id, score in zip(self.ids, self.scores, strict=True):
            if not isnan(score):
                repeats[id].append(score)
        hashes = {id: hash for id, hash in zip(self.ids, self.question_hashes, strict=False) if hash}
        return ExampleScores(
            list(repeats),
            array("d", [fsum(own) / len(own) if own else nan for own in repeats.values()]),
            [hashes.get(id, "") for id in repeats] if hashes else (),
        )

    def means(self) -> list[float]:
        """The mean score of each example that has one. Their mean is the figure, however many repeats each has."""
        return [score for score in self.averaged().scores if not isnan(score)]

    def divided(self, divisor: float) -> "ExampleScores":
        return self if divisor == 1 else replace(self, scores=array("d", [score / divisor for score in self.scores]))


def aligned(metrics: Sequence[ExampleScores]) -> list[ExampleScores]:
    """Several metrics' scores over one list of responses, in the order of their ids and then of their repeats."""
    first = metrics[0]
    one_list = all((m.ids, m.question_hashes) == (first.ids, first.question_hashes) and not m.repeats for m in metrics)
    if one_list and all(map(lt, first.ids, islice(first.ids, 1, None))):
        return list(metrics)
    by_slot = [{(id, number): score for id, number, _, score in metric.responses()} for metric in metrics]
    slots = sorted(set().union(*by_slot))
    ids, numbers = [id for id, _ in slots], [number for _, number in slots]
    known = {id: hash for metric in metrics for id, _, hash, _ in metric.responses() if hash}
    hashes, repeats = [known.get(id, "") for id in ids] if known else (), numbers if max(numbers) > 1 else ()
    return [ExampleScores(ids, array("d", [own.get(slot, nan) for slot in slots]), hashes, repeats) for own in by_slot]


def adds_up(mean: float, figure: float) -> bool:
    """Whether a mean rounds to a reported figure.

    A number does not keep its trailing zeros, so 0.5 and 1 are read as 0.50 and 1.00, and 7 as 7.0.
    """
    places = max(decimals(figure), 2 if abs(figure) <= 1 else 1 if abs(figure) < 10 else 0)
    return abs(mean - figure) <= 0.5 * 10.0**-places + _ARITHMETIC * abs(figure) + 1e-12
