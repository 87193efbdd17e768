"""Snapshots: frozen copies of a board, table or suite, with an address that can be cited."""

from enum import StrEnum

from app.domain.terms import Outcome
from app.schemas.base import Input, Notice, Output, Paged, example
from app.schemas.fields import Name, Text
from app.schemas.results.changes import FieldChange


class SnapshotKind(StrEnum):
    BOARD = "board"
    TABLE = "table"
    SUITE = "suite"


class SnapshotIn(Input):
    model_config = example({"path": "/sota/healthbench-hard?metric=Adjusted%20score"})

    path: Text
    """`/sota/SLUG`, `/table` or `/suites/SLUG`, with its query. Every row is kept, unless it asks for a page."""
    title: Name | None = None
    """For the citation. By default that of the board or suite, or the table's benchmarks."""


class SnapshotSummary(Output):
    id: str
    sha256: str
    """Of the bytes that `GET /snapshots/{id}` answers."""
    kind: SnapshotKind
    title: str
    path: str
    """Of the live answer."""
    results: int
    created_at: str
    created_by: str


class SnapshotReceipt(SnapshotSummary):
    url: str
    outcome: Outcome


class SnapshotList(Paged[SnapshotSummary]):
    pass


class ChangeKind(StrEnum):
    RETRACTED = "retracted"
    SUPERSEDED = "superseded"
    CORRECTED = "corrected"
    RENAMED = "renamed"


class ChangedResult(Output):
    result_id: str
    change: ChangeKind
    """The first that applies. `renamed` is a new name for its method, benchmark or metric, as after a merge."""
    benchmark: str
    method: str
    metric: str
    value: float
    """As frozen, like the names."""
    value_now: float | None
    """Null for a result that was retracted or has lost the metric. For a superseded one, its successor's."""
    superseded_by: str | None
    fields: list[FieldChange]
    at: str | None
    """When the result last changed."""
    reason: str | None


class SnapshotChanges(Paged[ChangedResult]):
    snapshot: SnapshotSummary
    retracted: int
    superseded: int
    corrected: int
    renamed: int
    added: int | None
    """Results that the live answer holds and the snapshot does not. Null if its path no longer answers."""
    notices: list[Notice]
    """What the snapshot's page says at the top."""
