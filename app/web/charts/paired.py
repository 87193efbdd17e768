"""Two methods in each group that holds both."""

from dataclasses import dataclass

from app.domain.phrases import settings_text
from app.schemas.analysis.contests import HeadToHead, Pair, Variant
from app.web.cards import Fact, Figure, column, telling_facts
from app.web.charts.axes import Axis, linear


@dataclass(frozen=True, slots=True)
class Meeting:
    pair: Pair
    facts: list[Fact]
    a: Figure
    b: Figure
    delta: Figure


@dataclass(frozen=True, slots=True)
class Paired:
    names: tuple[str, str]
    meetings: list[Meeting]
    axis: Axis


def paired(contest: HeadToHead) -> Paired | None:
    if not (contest.a and contest.b and contest.pairs):
        return None
    values = [value for pair in contest.pairs for value in (pair.a, pair.b)]
    figures, deltas = column(values), column([pair.delta for pair in contest.pairs])
    meetings = list(map(Meeting, contest.pairs, telling_facts(contest.pairs), figures[::2], figures[1::2], deltas))
    name = variant_name if contest.a.method_slug == contest.b.method_slug else lambda side: side.method
    return Paired((name(contest.a), name(contest.b)), meetings, linear(values))


def variant_name(variant: Variant) -> str:
    settings = settings_text(variant.settings, ", ")
    return f"{variant.method} ({settings or 'no method settings'})"
