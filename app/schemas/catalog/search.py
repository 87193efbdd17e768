"""Finding things by any part of their name."""

from enum import StrEnum

from app.schemas.base import Output, Paged, Paging
from app.schemas.fields import Name


class Kind(StrEnum):
    BENCHMARK = "benchmark"
    METHOD = "method"
    PAPER = "paper"
    TASK = "task"
    DATASET = "dataset"


class SearchQuery(Paging):
    q: Name
    """Words or parts of words, in any order. Case, accents and separators do not count."""
    kind: Kind | None = None


class Hit(Output):
    kind: Kind
    id: str
    """A slug, or a paper's id."""
    name: str
    path: str
    """Where to read it, from the root of the registry."""


class HitList(Paged[Hit]):
    pass
