"""The plain words that every view uses for the same things."""

from app.domain.figures import figure, readable
from app.domain.names import spell
from app.domain.terms import Comparability, Direction
from app.schemas.boards.board import BoardGroup, BoardRow, GroupSummary
from app.schemas.results.result import Uncertainty

NOT_RECORDED = "Not recorded"

DIRECTIONS = {
    Direction.HIGHER: "Higher is better",
    Direction.LOWER: "Lower is better",
    Direction.NEUTRAL: "Neither way is better",
    Direction.UNKNOWN: "Direction unknown",
}

COMPARABILITY = {
    Comparability.SAME_SOURCE: "One source produced every result.",
    Comparability.MATCHED: "Every result records the same protocol.",
    Comparability.UNVERIFIED: "Nothing recorded shows that the protocol was the same.",
    Comparability.MIXED: "Regrouped on request: these results are not like for like.",
}


def group_title(group: GroupSummary) -> str:
    parts = [f"{key}: {spell(value)}" for key, value in group.conditions.items()]
    parts += [f"{key}: not recorded" for key in group.not_recorded]
    if group.split_by_source:
        parts.append(f"source: {group.source or 'unknown'}")
    return "; ".join(parts) or "All results"


def rank_scope(group: BoardGroup) -> str:
    """Says that the ranks count results that the filters leave out; empty where they leave out none."""
    return f"Ranks are among all {group.full_size:,} results of the group." if group.is_filtered else ""


def sources_words(row: BoardRow) -> str:
    """Who reports a row's figure, where equal figures are listed once."""
    return "; ".join(dict.fromkeys(quote.source or "source unknown" for quote in row.sources))


def readable_spread(spread: Uncertainty | None) -> str:
    """An uncertainty in words, without the long tails that a program's arithmetic leaves."""
    sizes = {name: float(readable(size)) for name, size in spread or () if isinstance(size, float)}
    return spread_words(spread and spread.model_copy(update=sizes))


def spread_words(spread: Uncertainty | None) -> str:
    """Each kind of uncertainty under its own name, since a bare ± would hide which it is."""
    if spread is None:
        return ""
    parts = []
    if spread.stderr is not None:
        parts.append(f"SE {figure(spread.stderr)}")
    if spread.low is not None and spread.high is not None:
        level = f"{spread.level * 100:g}% " if spread.level else ""
        parts.append(f"{level}interval {figure(spread.low)} to {figure(spread.high)}")
    if spread.run_sd is not None:
        parts.append(f"SD {figure(spread.run_sd)} over {spread.runs or 'several'} runs")
    if spread.plus_minus is not None:
        parts.append(f"± {figure(spread.plus_minus)} (kind unknown)")
    return "; ".join(parts)
