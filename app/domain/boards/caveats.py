"""What a reader of a board should know, found from its data."""

import shlex
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from heapq import nsmallest
from operator import attrgetter

from app.domain.directions import could_go_either_way, known_direction
from app.domain.entries import Entry
from app.domain.errors import listing
from app.domain.figures import aligned, figure, full_scale, readable, scaled
from app.domain.names import fold
from app.domain.terms import Direction, Unit

NOT_EXHAUSTIVE = "The best result recorded here need not be the best there is."

_ID = attrgetter("id")
_EXAMPLES = 3
_MANY_ZEROS = 3
_SHARE_OF_ZEROS = 0.2
_SCALE_GAP = 10
# Words for a share of the examples, which unlike a change in percent cannot pass 100.
_SHARES = frozenset({"acc", "accuracy", "em", "match", "f1", "precision", "recall", "correct", "solved", "resolved"})

# Some results that a caveat is about, earliest first.
Case = Sequence[Entry]


@dataclass(frozen=True, slots=True)
class Caveat:
    code: str
    message: str


def about_direction(metric: str, direction: Direction, *, assumed: bool) -> Iterator[Caveat]:
    if direction is Direction.UNKNOWN:
        yield Caveat("unknown_direction", f"Nobody has said which way '{metric}' is better, so nothing is ranked.")
    elif assumed:
        reading = f"{direction} is better" if direction.sign else "neither way is better"
        yield Caveat("assumed_direction", f"For '{metric}', {reading}: assumed from the table of well-known names.")


def about_disputed_direction(benchmark: str, metric: str, direction: Direction) -> Iterator[Caveat]:
    """The metric is ranked against the direction that its name is well known for."""
    usual = known_direction(metric)
    if usual.sign * direction.sign < 0 and not could_go_either_way(metric):
        yield Caveat(
            "direction_disputed",
            f"'{metric}' is ranked as if {direction} were better, but for a metric of that name {usual} usually is. "
            f"To rank it that way: likewise edit {benchmark} --direction {shlex.quote(f'{metric}={usual}')}",
        )


def about_required(lacking: Mapping[str, int], total: int) -> Iterator[Caveat]:
    """`lacking` counts the results without each required setting, by its name."""
    for name, count in lacking.items():
        if count:
            yield Caveat(
                "required_setting_missing",
                f"'{name}' is required but not recorded for {count:,} of {total:,} results. "
                "By default they are compared only with results from their own source.",
            )


def about_values(ascending: Sequence[float], unit: Unit | None) -> Iterator[Caveat]:
    above_zero, above_one, above_hundred = (bisect_right(ascending, bound) for bound in (0, 1, 100))
    zeros, total = above_zero - bisect_left(ascending, 0), len(ascending)
    if zeros >= _MANY_ZEROS and zeros >= _SHARE_OF_ZEROS * total:
        yield Caveat(
            "many_zeros",
            f"{zeros:,} of {total:,} values are exactly 0. They rank as scores, but may be runs that failed.",
        )
    small, large = above_one - above_zero, above_hundred - above_one
    if unit in (Unit.TIME, Unit.COUNT, Unit.CURRENCY) or not large:
        return
    if unit is Unit.FRACTION or (small and ascending[above_one] >= _SCALE_GAP * ascending[above_one - 1]):
        yield Caveat(
            "mixed_scales",
            f"{small:,} of {total:,} values lie between 0 and 1, and {large:,} between "
            f"{figure(ascending[above_one])} and 100. "
            "Fractions and percentages may be mixed; nothing was converted.",
        )


def about_scale_of(value: float, recorded: Sequence[float], unit: Unit | None) -> Iterator[Caveat]:
    """A number that is not on the board looks like a percentage among fractions, or the reverse."""
    lowest, highest = min(recorded, default=value), max(recorded, default=value)
    if unit in (Unit.TIME, Unit.COUNT, Unit.CURRENCY):
        return
    if value > 1 and (unit is Unit.FRACTION or (0 < highest <= 1 and value >= _SCALE_GAP * highest)):
        scale, guess = "fractions, at most 1", f"a percentage, give it as {figure(scaled(value, Decimal('0.01')))}"
    elif 0 < value < 1 and max(1, _SCALE_GAP * value) < lowest <= highest <= 100:
        scale, guess = f"all {readable(lowest)} or more", f"a fraction, give it as {figure(scaled(value, 100))}"
    else:
        return
    yield Caveat("mixed_scales", f"Check the scale: the figures here are {scale}. If {figure(value)} is {guess}.")


@lru_cache(maxsize=1 << 10)
def top_of_range(metric: str, unit: Unit | None) -> int | None:
    """The highest possible value of a fraction, or of a share such as an accuracy. Their lowest is 0."""
    if unit is Unit.FRACTION:
        return full_scale(unit)
    words = "".join(letter if letter.isalnum() else " " for letter in fold(metric)).split()
    is_share = not _SHARES.isdisjoint(words) and known_direction(metric) is Direction.HIGHER
    return 100 if is_share and unit in (Unit.PERCENT, None) else None


def about_range(outside: Sequence[Case], metric: str, top: int | None) -> Iterator[Caveat]:
    if outside:
        named = _some(outside, lambda case: f"{case[0].method} ({readable(case[0].values[metric])})")
        yield Caveat("out_of_range", f"'{metric}' should lie between 0 and {top}. Outside that, as reported: {named}.")


def about_examples(extremes: Sequence[tuple[tuple[int, Entry], tuple[int, Entry]]]) -> Iterator[Caveat]:
    """For each group whose results state different numbers of examples: the fewest and the most, and whose."""
    if extremes:
        (fewest, short), (most, full) = min(extremes, key=lambda pair: pair[0][0] / pair[1][0])
        yield Caveat(
            "unequal_examples",
            f"Results that share a group were scored on different numbers of examples: {short.method} on {fewest:,}, "
            f"{full.method} on {most:,}. A score on part of the examples may not hold for all of them.",
        )


def about_duplicates(cases: Sequence[Case]) -> Iterator[Caveat]:
    if cases:
        named = _some(cases, _with_ids)
        yield Caveat("possible_duplicates", f"Recorded more than once with the same settings and source: {named}.")


def about_disagreements(cases: Sequence[Case], metric: str) -> Iterator[Caveat]:
    def with_figures(case: Case) -> str:
        sources: dict[float, dict[str, None]] = {}
        for entry in sorted(case, key=lambda entry: entry.values[metric]):
            sources.setdefault(entry.values[metric], {})[entry.source or ""] = None
        # 85.0 beside 86.1, unless rounding would hide the difference.
        texts = aligned(list(sources))
        texts = texts if len(set(texts)) == len(texts) else list(map(figure, sources))
        figures = [
            f"{text} from {_few(list(names), ' and ')}" for text, names in zip(texts, sources.values(), strict=True)
        ]
        return f"{case[0].method} ({_few(figures, ', ')})"

    if cases:
        named = _some(cases, with_figures)
        yield Caveat("sources_disagree", f"Sources report different values under the same settings: {named}.")


def about_adjustment(cases: Sequence[Case]) -> Iterator[Caveat]:
    if cases:
        yield Caveat(
            "derivation_disagrees",
            "Kept as reported, though further from the length adjustment than rounding explains: "
            f"{_some(cases, _with_ids)}.",
        )


def about_regrouping(mixed: Sequence[str]) -> Iterator[Caveat]:
    if mixed:
        yield Caveat("mixed_groups", f"This view ranks together results that differ in {listing(mixed)}.")


def _some(cases: Sequence[Case], describe: Callable[[Case], str]) -> str:
    """The first few cases by id, so that the order of writes has no say, and how many more there are."""
    first = nsmallest(_EXAMPLES, cases, key=lambda case: min(map(_ID, case)))
    named = "; ".join(describe(sorted(case, key=_ID)) for case in first)
    return named + (f"; and {len(cases) - _EXAMPLES:,} more" if len(cases) > _EXAMPLES else "")


def _few(texts: Sequence[str], joiner: str) -> str:
    return joiner.join(texts[:_EXAMPLES]) + (f" and {len(texts) - _EXAMPLES:,} more" if len(texts) > _EXAMPLES else "")


def _with_ids(case: Case) -> str:
    return f"{case[0].method} ({', '.join(entry.id for entry in case[:_EXAMPLES])})"
