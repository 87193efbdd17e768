"""Correcting a result, and suggesting that someone does."""

from enum import StrEnum
from typing import Annotated, Any

from typing_extensions import TypeAliasType

from app.schemas.base import Input, Notice, Output, Paged, Paging, example
from app.schemas.fields import Id, Name, Number, Reason, at_most
from app.schemas.results.changes import FieldChange
from app.schemas.results.result import ConfigIn, Result, ResultDetails, Uncertainty

_PER_METRIC = at_most("max_result_metrics", "metrics")
ValueChanges = TypeAliasType("ValueChanges", Annotated[dict[Name, Number | None], _PER_METRIC])
UncertaintyChanges = TypeAliasType("UncertaintyChanges", Annotated[dict[Name, Uncertainty | None], _PER_METRIC])
ProposedChanges = TypeAliasType("ProposedChanges", dict[str, Any])


class Why(Input):
    model_config = example({"reason": "The test set was in the training data."})

    reason: Reason
    """Kept in the history."""


class ResultPatch(ResultDetails, Why):
    """Only the fields that are sent change; null clears one. Maps are merged, and null removes an entry."""

    model_config = example({"values": {"Score": 60.7}, "reason": "Table 2 says 60.7; it was mistyped."})

    method: Name | None = None
    values: ValueChanges = {}
    uncertainty: UncertaintyChanges = {}
    """Only the parts that are sent change. Null clears a part, or all of a metric's uncertainty."""
    config: ConfigIn = {}


class CorrectedResult(Result):
    warnings: list[Notice] = []
    """What was dropped because it no longer fits the corrected values."""


class SuggestionIn(ResultPatch):
    """A correction to propose. The reason alone will do."""

    contact: Name | None = None
    """How a curator can reach you. It is never published."""


class SuggestionStatus(StrEnum):
    PENDING = "pending"
    ACCEPTED = "accepted"
    REJECTED = "rejected"


class SuggestionReceipt(Output):
    id: str
    result_id: str
    status: SuggestionStatus = SuggestionStatus.PENDING
    """One that is sent again keeps the status that it has reached."""


class Suggestion(SuggestionReceipt):
    result_version: int
    """The version of the result that it was made for."""
    changes: ProposedChanges
    """The fields of a `ResultPatch`."""
    fields: list[FieldChange] = []
    """Each proposed value beside the recorded one: as that is now, or as it was when the suggestion was decided."""
    reason: str
    contact: str | None = None
    suggested_by: str
    suggested_at: str
    decided_by: str | None = None
    decided_at: str | None = None
    decision_reason: str | None = None
    warnings: list[Notice] = []
    """What accepting it dropped from the result."""


class Decision(Input):
    model_config = example({"reason": "Checked against Table 2."})

    reason: Reason | None = None
    """On accepting, the history shows this in place of the suggestion's own reason."""


class SuggestionQuery(Paging):
    status: SuggestionStatus = SuggestionStatus.PENDING
    result: Id | None = None


class SuggestionList(Paged[Suggestion]):
    pass
