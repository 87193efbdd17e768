"""The papers that a file describes, stored a batch at a time."""

from collections.abc import Sequence

from app.domain.names import fold
from app.schemas.catalog.papers import PaperIn
from app.services.catalog import papers
from app.services.imports.import_warnings import Warnings
from app.services.registry import Write

_AT_A_TIME = 1000


class Citations:
    def __init__(self, write: Write, warnings: Warnings, *, complete: bool) -> None:
        """A `complete` file spells its papers out. Otherwise a reader made them from its rows."""
        self._write, self._warnings, self._complete = write, warnings, complete
        # By their JSON, since readers repeat a paper beside each of its results.
        self._pending: dict[str, PaperIn] = {}
        # Papers that only someone whose results cite them may describe, and so come after the results.
        self._to_retry: list[PaperIn] = []
        self.any = False

    def add(self, paper: PaperIn) -> None:
        papers.id_of(paper)
        self._pending[paper.model_dump_json()], self.any = paper, True
        if len(self._pending) >= _AT_A_TIME:
            self.flush()

    def flush(self) -> None:
        """Call it before storing what cites them, which would otherwise make them without an owner."""
        batch, self._pending = list(self._pending.values()), {}
        self._store(batch, may_retry=True)

    def finish(self) -> None:
        self._store(self._to_retry, may_retry=False)

    def _store(self, batch: Sequence[PaperIn], *, may_retry: bool) -> None:
        for sent, (held, _, warnings) in zip(batch, papers.create_papers(self._write, batch), strict=True):
            if warnings and held.owner is None and may_retry:
                self._to_retry.append(sent)
            elif self._complete:
                self._warnings.add(*warnings)
            # A row's link only spells the paper's id again, and its date is kept with its result.
            elif sent.code_url not in (None, held.code_url) or (
                sent.title and fold(sent.title) != fold(held.title or "")
            ):
                self._warnings.gather("paper_differs", held.id)
