"""The known names nearest to one that is not known, for a message. No read or write ever matches this loosely."""

from collections.abc import Iterable

from app.domain.errors import listing
from app.domain.names import fold

_SHOWN = 5
_LEAST_LIKENESS = 60


def nearest_names(name: str, known: Iterable[str]) -> str:
    """A sentence to follow "nothing is called that", with its leading space; empty where no name is near."""
    from rapidfuzz import fuzz, process

    found = process.extract(
        name, sorted(set(known)), scorer=fuzz.WRatio, processor=fold, limit=_SHOWN, score_cutoff=_LEAST_LIKENESS
    )
    return f" The nearest names: {listing(near for near, _, _ in found)}." if found else ""
