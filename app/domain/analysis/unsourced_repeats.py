"""Two reports that were imported without their sources look like one source's repeats, and get a median."""

from collections.abc import Iterable, Iterator, Sequence

from app.domain.boards.caveats import Caveat
from app.domain.figures import aligned
from app.domain.groups import Member
from app.domain.phrases import first_few
from app.domain.reported import Figure

_NAMED = 8


def unsourced_values(figure: Figure, members: Iterable[Member], metric: str) -> list[float]:
    """The differing values behind a figure whose results, among `members`, record neither a source nor a seed."""
    if figure.source or len(figure.entries) < 2:
        return []
    ids = set(figure.result_ids)
    repeats = [member for member in members if member.entry.id in ids]
    values = sorted({member.entry.values[metric] for member in repeats})
    return values if len(values) > 1 and not any("seed" in member.settings for member in repeats) else []


def about_unsourced_repeats(figures: Iterable[tuple[str, Sequence[float]]]) -> Iterator[Caveat]:
    """Takes a name for each figure that is shown, with its `unsourced_values`."""
    cases = [f"{name}, from {first_few(aligned(values), _NAMED, ', ')}" for name, values in figures if values]
    if cases:
        yield Caveat(
            "unsourced_repeats",
            f"These are medians of results that record neither a source nor a seed: {first_few(cases, _NAMED)}. "
            "If they come from different sources, record each one's evaluator or paper.",
        )
