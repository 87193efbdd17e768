"""Methods that have the same figures on several boards, which suggests that one source quotes the other."""

from collections import Counter, defaultdict
from itertools import combinations

from app.domain.directions import is_score
from app.domain.figures import plain
from app.services.registry import Read
from app.storage import results
from app.storage.identity import matches as store

_LEAST_BOARDS = 3
# A figure that more methods than this share, or one with fewer digits, is shared by chance.
_MOST_HOLDERS = 4
_LEAST_DIGITS = 2


def pairs(read: Read) -> dict[tuple[str, str], int]:
    """Pairs of slugs with their number of boards. They agree on at least two thirds of the boards that both are on."""
    agreeing: Counter[tuple[str, str]] = Counter()
    boards: defaultdict[str, set[str]] = defaultdict(set)
    for benchmark in store.listed_benchmarks(read.connection):
        scores = {metric.name for metric in benchmark.metrics if is_score(metric.name)}
        holders: defaultdict[float, set[str]] = defaultdict(set)
        for entry in map(results.entry_of, results.documents(read.connection, benchmark.slug)):
            boards[entry.method_slug].add(benchmark.slug)
            for name in scores.intersection(entry.values):
                holders[entry.values[name]].add(entry.method_slug)
        shared = (slugs for value, slugs in holders.items() if 1 < len(slugs) <= _MOST_HOLDERS and _is_telling(value))
        agreeing.update({pair for slugs in shared for pair in combinations(sorted(slugs), 2)})
    return {
        (one, other): count
        for (one, other), count in sorted(agreeing.items())
        if count >= _LEAST_BOARDS and 3 * count >= 2 * len(boards[one] & boards[other])
    }


def _is_telling(value: float) -> bool:
    return value != 100 and len(plain(abs(value)).replace(".", "").lstrip("0")) >= _LEAST_DIGITS
