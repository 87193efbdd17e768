"""Taking results off their boards once no import or request that sent them stands, and what that must respect."""

from collections.abc import Sequence

from msgspec.structs import replace

from app.domain.terms import Status
from app.schemas.results.result import Result
from app.services.registry import Read, Write
from app.services.results.revisions import Revision
from app.storage import changes, claims
from app.storage.changes import LogEntry
from app.storage.results import StoredResult


def still_claimed(read: Read, batch: Sequence[StoredResult]) -> set[int]:
    """The `seq` of each of these results that a request or a standing import sent."""
    found = claims.on_results(read.connection, [stored.seq for stored in batch])
    return {seq for seq, made in found.items() if any(claim.stands for claim in made)}


def histories_of(read: Read, batch: Sequence[StoredResult]) -> dict[str, list[LogEntry]]:
    """The history of each of these results that has ever changed."""
    return changes.histories(read.connection, changes.RESULT, [s.result.id for s in batch if s.result.version > 1])


def edited_by_hand(read: Read, batch: Sequence[StoredResult]) -> set[str]:
    """The ids of those that someone has corrected, retracted or superseded since they came onto the board."""
    edited = {stored.result.id for stored in batch if stored.result.status is not Status.ACTIVE and not stored.undone}
    for id, history in histories_of(read, batch).items():
        if [entry.action for entry in history if entry.action in ("created", "corrected")][-1:] == ["corrected"]:
            edited.add(id)
    return edited


def as_imported(read: Read, batch: Sequence[StoredResult], import_id: str | None = None) -> list[Result]:
    """Each result as that import left it, or else as it first was."""
    histories, found = histories_of(read, batch), []
    for stored in batch:
        history = histories.get(stored.result.id, [])
        entries = [entry for entry in history if import_id and entry.import_id == import_id][-1:] or history
        found.append(Result.model_validate_json(entries[0].after) if entries and entries[0].after else stored.result)
    return found


def withdraw(write: Write, stored: StoredResult, reason: str, successor: str | None = None) -> Revision:
    """The revision that takes a result off its board and leaves it free to come back."""
    result = stored.result
    status = Status.SUPERSEDED if successor else Status.RETRACTED
    by_curator = write.actor.name != result.submitted_by and write.actor.may_change(None)
    gone = result.replace(status=status, superseded_by=successor, version=result.version + 1)
    after = replace(
        stored, result=gone, undone=True, retracted_by_curator=write.actor.name if by_curator else None, document=""
    )
    return Revision(stored, after, status.value, reason)
