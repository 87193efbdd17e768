"""How far a grader agrees with people."""

from collections import Counter
from collections.abc import Iterable, Sequence


def macro_f1(labels: Iterable[tuple[bool, Sequence[bool]]]) -> float | None:
    """The mean of the F1 for "met" and for "not met", of a grader's label against each person's, not a majority's.

    None where one of the two verdicts was given by nobody, so that its F1 is undefined.
    """
    pairs = Counter((grader, person) for grader, people in labels for person in people)
    disagreed = pairs[True, False] + pairs[False, True]
    agreed = (pairs[True, True], pairs[False, False])
    if not disagreed and not all(agreed):
        return None
    return sum(2 * count / (2 * count + disagreed) for count in agreed) / 2
