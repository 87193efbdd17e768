"""A result as the rules see it."""

from collections.abc import Mapping

from msgspec import Struct

from app.domain.names import Scalar, fold
from app.domain.terms import Provenance, Status
from app.domain.uncertainty import Spread


class Entry(Struct, gc=False):
    """A struct, because a board decodes thousands, and a dataclass takes twice as long.

    Requests share entries, so nothing changes one once its board is loaded.
    """

    id: str
    method: str
    method_slug: str
    values: Mapping[str, float]
    config: Mapping[str, Scalar] = {}
    uncertainty: Mapping[str, Spread] = {}
    note_settings: tuple[str, ...] = ()
    derived: tuple[str, ...] = ()
    provenance: Provenance = Provenance.SELF_REPORTED
    evaluator: str | None = None
    paper_id: str | None = None
    source_url: str | None = None
    date: str | None = None
    status: Status = Status.ACTIVE
    origin_paper_id: str | None = None
    locator: str | None = None
    run_id: str | None = None
    submitted_by: str = ""
    # Its place in the order in which results were first stored.
    seq: int = 0

    @property
    def source(self) -> str | None:
        """Who produced the number, for a reader."""
        return self.evaluator or self.paper_id or self.source_url

    @property
    def source_key(self) -> str:
        """The source in the form in which it is compared. An unknown source equals no other."""
        return known_source(self.evaluator, self.paper_id, self.source_url) or f"unknown:{self.id}"


def known_source(evaluator: str | None, paper_id: str | None, source_url: str | None) -> str | None:
    if evaluator:
        return f"evaluator:{fold(evaluator)}"
    if paper_id:
        return f"paper:{paper_id}"
    return f"url:{source_url}" if source_url else None
