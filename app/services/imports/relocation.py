"""Keeping a result's locator and marked notes true to its file. Neither is in its id, so they change in place."""

import json
from collections.abc import Container, Sequence

from app.domain.terms import Status
from app.schemas.results.result import Result
from app.services.imports.earlier_imports import EarlierImports, seqs_of
from app.services.imports.withdrawal import histories_of
from app.services.registry import Write
from app.services.results.drafts import Submission
from app.services.results.revisions import Revision, store_all
from app.storage import claims, imports, results
from app.storage.changes import LogEntry
from app.storage.results import StoredResult

RELOCATED = "relocated"


class Relocation:
    def __init__(self, write: Write, file: str, earlier: EarlierImports, last_old: int) -> None:
        """`last_old` is the `seq` of the last result from before the import."""
        self._write, self._file, self._replaced = write, file, seqs_of(earlier.replaced)
        # A version that a later one has followed no longer says where the rows are.
        self._is_current = bool(earlier.replaced) or not (earlier.repeated and earlier.previous)
        self._last_old = last_old
        # Of two rows that give one result, the first counts.
        self._seen: set[str] = set()

    def update(self, unchanged: Sequence[tuple[Submission, Result]]) -> None:
        wanted: dict[str, Submission] = {}
        for submission, result in unchanged:
            if (
                submission.position or submission.note_settings or result.note_settings
            ) and result.id not in self._seen:
                self._seen.add(result.id)
                if not submission.same_as and _placed(result, submission) != result:
                    wanted[result.id] = submission
        if not wanted or not self._is_current:
            return
        batch = [s for s in results.get_many(self._write.connection, wanted).values() if self._may_move(s)]
        of_this_file, histories, revisions = self._first_sent_by_this_file(batch), histories_of(self._write, batch), []
        for stored in sorted(batch, key=lambda stored: stored.seq):
            held = stored.result
            placed = _placed(held, wanted[held.id])
            if _locator_was_corrected(histories.get(held.id, ())):
                placed = placed.replace(locator=held.locator)
            if stored.seq in of_this_file and placed != held:
                revisions.append(Revision.of(stored, placed, RELOCATED, f"As it now stands in {self._file}."))
        store_all(self._write, revisions)

    def _may_move(self, stored: StoredResult) -> bool:
        result = stored.result
        is_old = stored.seq <= self._last_old
        return is_old and result.status is Status.ACTIVE and self._write.actor.may_change(result.submitted_by)

    def _first_sent_by_this_file(self, batch: Sequence[StoredResult]) -> Container[int]:
        """Two files that share a result would otherwise take turns in moving it."""
        write = self._write
        made = claims.on_results(write.connection, [stored.seq for stored in batch])
        first = {seq: next(claim for claim in found if claim.stands) for seq, found in made.items()}
        earlier = imports.get_many(write.connection, {claim.import_id for claim in first.values() if claim.import_id})
        own = {e.seq for e in earlier.values() if (e.record.owner, e.record.file) == (write.actor.name, self._file)}
        return {seq for seq, claim in first.items() if claim.import_seq in {*own, *self._replaced, write.import_seq}}


def _placed(result: Result, submission: Submission) -> Result:
    locator = submission.position if submission.position and not submission.body.locator else result.locator
    return result.replace(locator=locator, note_settings=[k for k in result.config if k in submission.note_settings])


def _locator_was_corrected(history: Sequence[LogEntry]) -> bool:
    return any(
        json.loads(entry.before)["locator"] != json.loads(entry.after)["locator"]
        for entry in history
        if entry.action == "corrected" and entry.before and entry.after
    )
