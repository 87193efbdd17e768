"""The paired test of every two results of a group at once, as products of matrices. It agrees with `paired.py`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtr

from app.domain.analysis.holm import holm
from app.domain.analysis.paired import LEAST_SHARE, Floats, Places, is_binary, pair_up, sign_test_p
from app.domain.analysis.separation import LEVEL, PAIRED_T, SIGN_TEST
from app.domain.analysis.student import LEAST_P
from app.domain.runs.example_scores import ExampleScores

# The most results times examples that are tested together, which bounds the memory.
MOST_CELLS = 20_000_000
_CELLS_AT_ONCE = 1_000_000
# A variance this much smaller than the sums that it is the difference of has lost its digits.
_CANCELLED = 1e-7


@dataclass(frozen=True, slots=True)
class AllPairs:
    """Square matrices, with a row and a column for each result."""

    # NaN on the diagonal, and where two results share too few examples to be tested.
    p: Floats
    # The mean of the row's scores minus the column's, on the examples that they share.
    delta: Floats
    examples: NDArray[np.int64]
    # Whether the sign test applied. Otherwise it is the paired t.
    exact: NDArray[np.bool_]

    @property
    def _tested(self) -> NDArray[np.bool_]:
        """Each tested pair, once."""
        return np.triu(~np.isnan(self.p))

    @property
    def count(self) -> int:
        return int(self._tested.sum())

    @property
    def fewest_examples(self) -> int:
        return int(self.examples[self._tested].min()) if self.count else 0

    @property
    def test(self) -> str | None:
        exact = self.exact[self._tested]
        return None if not exact.size else SIGN_TEST if exact.all() else "mixed" if exact.any() else PAIRED_T

    def after_holm(self) -> "AllPairs":
        p = np.full(self.p.shape, np.nan)
        p[self._tested] = holm(self.p[self._tested].tolist())
        return replace(self, p=np.fmin(p, p.T))

    def beats(self, sign: int) -> list[list[int]]:
        """For each result, the places of those that it is separated from and better than."""
        return [np.flatnonzero(row).tolist() for row in (self.p < LEVEL) & (sign * self.delta > 0)]

    def not_paired(self) -> list[list[int]]:
        """For each result, the places of the others that it was not tested against."""
        return [np.flatnonzero(row).tolist() for row in np.isnan(self.p) & ~np.eye(len(self.p), dtype=bool)]


def all_pairs(results: Sequence[ExampleScores]) -> AllPairs:
    """Tests results whose repeats are averaged. Those past `MOST_CELLS` are left out of the matrices."""
    scores = _score_matrix(results)
    shared, sums, squares, products, fractional = _sums(scores)
    with np.errstate(divide="ignore", invalid="ignore"):
        delta = (sums - sums.T) / shared
        deviations = squares + squares.T - 2 * products - shared * delta**2
        t = delta / np.sqrt(deviations / (shared - 1) / shared)
    exact = (fractional + fractional.T) == 0
    most = np.maximum.outer(shared.diagonal(), shared.diagonal())
    tested = np.triu(shared >= np.maximum(2, LEAST_SHARE * most), 1)

    p = np.full(shared.shape, np.nan)
    by_sign, by_t = tested & exact, tested & ~exact
    p[by_sign] = sign_test_p((sums - products)[by_sign], (sums.T - products)[by_sign])
    p[by_t] = np.maximum(LEAST_P, 2 * stdtr(shared[by_t] - 1, -np.abs(t[by_t])))
    found = AllPairs(np.fmin(p, p.T), delta, shared.astype(np.int64), exact)

    imprecise = by_t & ~(deviations > _CANCELLED * (squares + squares.T))
    for row, column in np.argwhere(imprecise | (tested & _hashes_may_differ(results[: len(scores)]))).tolist():
        _test_one(found, row, column, results)
    return found


def _score_matrix(results: Sequence[ExampleScores]) -> Floats:
    """A row for each result and a column for each example's id, with NaN where there is no score."""
    columns: dict[str, int] = {}
    # Results that were imported together share one list of ids.
    places: dict[int, Places] = {}
    rows, width = 0, 0
    for result in results:
        if id(result.ids) not in places:
            places[id(result.ids)] = np.array([columns.setdefault(name, len(columns)) for name in result.ids], np.intp)
        if rows >= 2 and (rows + 1) * len(columns) > MOST_CELLS:
            break
        rows, width = rows + 1, len(columns)
    matrix = np.full((rows, width), np.nan)
    for row, result in zip(matrix, results, strict=False):
        row[places[id(result.ids)]] = np.asarray(result.scores)
    return matrix


def _sums(scores: Floats) -> Floats:
    """Over the examples that each two rows share: their count, and the first row's sum, sum of squares, sum of
    products with the second, and count of scores other than 0 and 1."""
    totals = np.zeros((5, len(scores), len(scores)))
    for block in _blocks(scores):
        present = ~np.isnan(block)
        values = np.where(present, block, 0.0)
        terms = (present, values, values * values, ~is_binary(values))
        # Without gaps, a row's sum is the same against every other row.
        others = None if present.all() else present.T.astype(np.float64)
        for place, term in zip((0, 1, 2, 4), terms, strict=True):
            totals[place] += term.sum(axis=1, keepdims=True) if others is None else term @ others
        totals[3] += values @ values.T
    return totals


def _blocks(scores: Floats) -> Iterator[Floats]:
    step = max(1, _CELLS_AT_ONCE // len(scores))
    return (scores[:, start : start + step] for start in range(0, scores.shape[1], step))


def _hashes_may_differ(results: Sequence[ExampleScores]) -> NDArray[np.bool_]:
    """The pairs in which one id may stand for two questions, which the matrix of ids cannot tell apart."""
    first_seen: dict[str, str] = {}
    departs: dict[int, bool] = {}
    for result in results:
        if id(result.question_hashes) not in departs:
            hashes = zip(result.ids, result.question_hashes, strict=False)
            differing = [name for name, hash in hashes if hash and first_seen.setdefault(name, hash) != hash]
            departs[id(result.question_hashes)] = bool(differing)
    odd = np.array([departs[id(result.question_hashes)] for result in results])
    lists = np.array([id(result.question_hashes) for result in results])
    return np.asarray(np.logical_or.outer(odd, odd) & np.not_equal.outer(lists, lists))


def _test_one(found: AllPairs, row: int, column: int, results: Sequence[ExampleScores]) -> None:
    pairing = pair_up(results[row], results[column])
    t, exact_p = pairing.t_test() if pairing.shares_enough_examples else None, pairing.exact_p()
    both = (row, column), (column, row)
    found.examples[both], found.exact[both] = pairing.examples, exact_p is not None
    found.p[both] = np.nan if t is None else t.p if exact_p is None else exact_p
    found.delta[both] = (t.delta, -t.delta) if t else np.nan
