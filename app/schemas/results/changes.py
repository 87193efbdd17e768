"""The change log: who, when, why, before and after."""

from typing import Any

from pydantic import Field
from typing_extensions import TypeAliasType

from app.schemas.base import Input, Output, Paged, Paging
from app.schemas.fields import Name

Snapshot = TypeAliasType("Snapshot", dict[str, Any])


class FieldChange(Output):
    field: str
    """Such as `date`, or `values.Score` for an entry of a map."""
    before: Any
    after: Any


class Change(Output):
    seq: int
    """Its place in the log. Entries become visible in this order."""
    at: str
    actor: str
    kind: str
    """What was changed, such as `result`, `benchmark`, `paper` or `method`."""
    subject: str
    """Its id or slug."""
    action: str
    """Such as `created`, `corrected`, `retracted` or `merged`."""
    benchmark: str | None
    reason: str | None
    import_id: str | None
    before: Snapshot | None
    after: Snapshot | None
    fields: list[FieldChange]
    """What differs, where there is both a before and an after."""


class ChangeFilter(Input):
    benchmark: Name | None = None
    kind: Name | None = None


class ChangeQuery(Paging, ChangeFilter):
    since: int = Field(default=0, ge=0, le=2**63 - 1)
    """Only entries after this `seq`."""


class ChangeList(Paged[Change]):
    pass


class ChangeFeed(ChangeList):
    next_since: int
    """The `since` that goes on from here without missing or repeating an entry."""
