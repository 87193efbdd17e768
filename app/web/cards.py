"""A board as a reader sees it: a card for each group, and one axis for them all."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import starmap
from typing import NamedTuple

from app.domain.boards.row_labels import RowLabel, source_of
from app.domain.figures import aligned, decimals
from app.domain.names import spell
from app.domain.settings import Rules
from app.domain.terms import Comparability
from app.domain.uncertainty import Interval, Spread, SpreadKind, interval_95
from app.exporters.boards.board_labels import describe_rows
from app.schemas.boards.board import Board, BoardGroup, BoardRow, GroupSummary, RankRange
from app.web.charts.axes import Axis, linear


class Fact(NamedTuple):
    """A setting, or the source, of a group. Its value is None where it is not recorded."""

    key: str
    value: str | None

    def __str__(self) -> str:
        return f"{self.key}: {self.value or 'not recorded'}"


class Figure(NamedTuple):
    """A number's own digits, and the zeros that keep its column's decimal points in line, which are drawn fainter."""

    digits: str
    padding: str


@dataclass(frozen=True, slots=True)
class Line:
    row: BoardRow
    figure: Figure
    interval: Interval | None
    label: RowLabel
    # The ranks that it could have, where that is more than one.
    ranks: RankRange | None
    # Whether a paired test cannot tell it from the group's leader.
    with_leader: bool

    @property
    def settings(self) -> list[Fact]:
        return list(starmap(Fact, self.label.settings.items()))

    @property
    def sources(self) -> list[str | None]:
        """Each source of its figure once."""
        return list(dict.fromkeys(quote.source for quote in self.row.sources)) or [source_of(self.row)]


@dataclass(frozen=True, slots=True)
class Card:
    group: BoardGroup
    # What tells this group from the others in view, and what it shares with them or its rows share.
    own: list[Fact]
    common: list[Fact]
    bars: SpreadKind | None
    lines: list[Line]

    @property
    def open_ranks(self) -> bool:
        return any(line.ranks for line in self.lines)

    @property
    def paired(self) -> bool:
        return any(line.row.paired_rank_range for line in self.lines)

    @property
    def repeats_a_name(self) -> bool:
        return len({line.row.method_slug for line in self.lines}) < len(self.lines)

    @property
    def one_source(self) -> bool:
        """Whether a source can be named once for the card instead of on each line."""
        sources = {source for line in self.lines for source in line.sources}
        return len(sources) == 1 and (
            len(self.lines) == self.group.size or self.group.comparability is Comparability.SAME_SOURCE
        )

    @property
    def source_on_each_line(self) -> bool:
        return not self.one_source and any(any(line.sources) for line in self.lines)


@dataclass(frozen=True, slots=True)
class BoardCards:
    cards: list[Card]
    axis: Axis


def column(values: Sequence[float]) -> list[Figure]:
    def split(value: float, text: str) -> Figure:
        spare = 0 if "e" in text else len(text.partition(".")[2]) - decimals(value)
        digits = text[:-spare].removesuffix(".") if spare > 0 else text
        return Figure(digits, text[len(digits) :])

    return list(map(split, values, aligned(values)))


def facts_of(group: GroupSummary) -> list[Fact]:
    facts = [Fact(key, spell(value)) for key, value in group.conditions.items()]
    facts += [Fact(key, None) for key in group.not_recorded]
    return [*facts, Fact("Source", group.source)] if group.split_by_source else facts


def telling_facts(groups: Sequence[GroupSummary]) -> list[list[Fact]]:
    """For each group, the facts that the others do not all share; or all of them, where that leaves none."""
    every = [facts_of(group) for group in groups]
    shared = set.intersection(*map(set, every)) if every else set()
    return [[fact for fact in facts if fact not in shared] or facts for facts in every]


def title_of(facts: Sequence[Fact]) -> str:
    return "; ".join(map(str, facts)) or "All results"


def build_cards(board: Board, rules: Rules) -> BoardCards:
    cards = [
        _card(group, own, board.metric.name, rules)
        for group, own in zip(board.groups, telling_facts(board.groups), strict=True)
    ]
    return BoardCards(
        cards, linear([v for c in cards for line in c.lines for v in (line.row.value, *(line.interval or ()))])
    )


def _card(group: BoardGroup, own: list[Fact], metric: str, rules: Rules) -> Card:
    def interval(row: BoardRow, kind: SpreadKind | None) -> Interval | None:
        spread = row.uncertainty.get(metric)
        return interval_95(row.value, Spread(**dict(spread)), kind) if spread and kind else None

    def line(row: BoardRow, figure: Figure, label: RowLabel) -> Line:
        # Ranges are among the results that pass the filters, so they do not go with a rank among all.
        ranks = None if group.is_filtered else row.paired_rank_range or row.rank_range
        is_open = ranks is not None and ranks.best != ranks.worst
        with_leader = bool(row.with_the_leader) and not group.is_filtered
        return Line(row, figure, interval(row, bars), label, ranks if is_open else None, with_leader)

    # One kind to a card, since bars of different kinds cannot be read against each other.
    carried = (kind for kind in SpreadKind if any(interval(row, kind) for row in group.results))
    bars = group.uncertainty_kind or next(carried, None)
    shared, labels = describe_rows(rules, group)
    lines = list(map(line, group.results, column([row.value for row in group.results]), labels))
    told = set(own)
    common = [*(fact for fact in facts_of(group) if fact not in told), *starmap(Fact, shared.items())]
    return Card(group, own, common, bars, lines)
