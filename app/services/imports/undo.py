"""Undoing an import: what only it sent is retracted, what it changed is put back, and what it replaced returns."""

from collections import Counter
from collections.abc import Sequence

from app.domain.errors import summarise
from app.domain.terms import Status
from app.schemas.imports.reports import Skipped, UndoReport
from app.schemas.results.corrections import Why
from app.services import benchmarks
from app.services.imports import reverting
from app.services.imports.earlier_imports import get_stored, seqs_of
from app.services.imports.import_records import save_import
from app.services.imports.reverting import EDITED
from app.services.imports.unused import bring_back_metrics, unlist_unused
from app.services.imports.withdrawal import edited_by_hand, still_claimed, withdraw
from app.services.registry import Write
from app.services.results.checks import result_faults
from app.services.results.outcomes import back_on_board
from app.services.results.revisions import store_all, store_statuses, unlink_successors
from app.services.runs import studies
from app.storage import changes, claims, results
from app.storage import imports as store
from app.storage.results import StoredResult


def undo_import(write: Write, id: str) -> UndoReport:
    done = get_stored(write, id)
    write.actor.require_owner(done.record.owner, f"the import '{id}'")
    if done.record.undone_at:
        return UndoReport(id=id, dry_run=write.dry_run, retracted=0, reverted=0, skipped=[])
    undo = _Undo(write, f"Undid import {id}.")

    # The import falls. Those that it replaced stand again, unless a later version has replaced it in turn.
    save_import(write, done, done.record.replace(undone_at=write.now), "undone")
    successor = done.record.replaced_by
    earlier = [
        save_import(write, old, old.record.replace(replaced_by=successor), "updated")
        for old in store.replaced_by(write.connection, id)
    ]
    if successor:
        undo.skip(
            f"import {id}", f"The import {successor} has replaced it. Undo that one to take the file's results off."
        )

    touched = claims.claimed_by(write.connection, [done.seq]) | changes.results_changed_by(write.connection, id)
    for batch in results.batches_by_seq(write.connection, touched):
        undo.take_off(batch)
    if not successor:
        undo.revert_the_rest(id)
    standing = seqs_of(old for old in earlier if old.stands)
    for batch in results.batches_by_seq(write.connection, claims.claimed_by(write.connection, standing)):
        undo.bring_back([stored for stored in batch if stored.undone])
    unlisted = unlist_unused(write, done.record.benchmarks, undo.methods, undo.reason)

    counts = undo.counts
    return UndoReport(
        id=id,
        dry_run=write.dry_run,
        retracted=counts["retracted"],
        reverted=counts["reverted"],
        restored=counts["restored"],
        kept=counts["kept"],
        unlisted=unlisted,
        skipped=undo.skipped,
    )


class _Undo:
    def __init__(self, write: Write, reason: str) -> None:
        self.write, self.reason = write, reason
        self.counts: Counter[str] = Counter()
        self.skipped: list[Skipped] = []
        # The methods of the retracted results.
        self.methods: set[str] = set()

    def skip(self, where: str, reason: str) -> None:
        self.skipped.append(Skipped(where=where, reason=reason))

    def take_off(self, batch: Sequence[StoredResult]) -> None:
        """Retracts the results that nobody else sent, and reverts what the import changed in the others."""
        batch = [stored for stored in batch if not stored.undone]
        claimed = still_claimed(self.write, batch)
        alone = [stored for stored in batch if stored.seq not in claimed]
        edited = edited_by_hand(self.write, alone)
        for id in sorted(edited):
            self.skip(f"result {id}", EDITED)
        leaving = [stored for stored in alone if stored.result.id not in edited]
        store_statuses(self.write, [withdraw(self.write, stored, self.reason) for stored in leaving])
        self.methods.update(stored.result.method_slug for stored in leaving)

        staying = [stored for stored in batch if stored.seq in claimed]
        revisions, obstacles = reverting.revert_results(self.write, staying, self.reason)
        store_all(self.write, revisions)
        for id, obstacle in obstacles.items():
            self.skip(f"result {id}", obstacle)
        reverted = {revision.after.result.id for revision in revisions if revision.action == "reverted"}
        kept = {s.result.id for s in staying if s.result.status is Status.ACTIVE} - reverted - obstacles.keys()
        self.counts.update(retracted=len(leaving), reverted=len(reverted), kept=len(kept))

    def revert_the_rest(self, id: str) -> None:
        """Retracts the import's studies, and puts back what it changed in benchmarks and papers."""
        by_subject: dict[tuple[str, str], list[changes.LogEntry]] = {}
        for entry in changes.made_by_import(self.write.connection, id):
            by_subject.setdefault((entry.kind, entry.subject), []).append(entry)
        reverts = {"benchmark": reverting.revert_benchmark, "paper": reverting.revert_paper}
        for (kind, subject), entries in by_subject.items():
            if kind == "study":
                studies.retract_study(self.write, subject, Why(reason=self.reason), undone=True)
            elif kind in reverts and entries[0].action == "updated":
                updates = [entry for entry in entries if entry.action == "updated"]
                if obstacle := reverts[kind](self.write, updates, self.reason):
                    self.skip(f"{kind} {subject}", obstacle)

    def bring_back(self, batch: Sequence[StoredResult]) -> None:
        """Puts the results of a replaced version back on their boards, if these still admit them."""
        known = benchmarks.resolve(self.write, {stored.result.benchmark for stored in batch})
        revisions = []
        for stored in batch:
            result = stored.result
            benchmark = bring_back_metrics(self.write, known[result.benchmark], result.reported_values, self.reason)
            known[result.benchmark] = benchmark
            if faults := list(result_faults(benchmark, result)):
                self.skip(f"result {result.id}", f"Its benchmark no longer admits it. {summarise(faults)}")
            else:
                revisions.append(back_on_board(benchmark, stored, result, "restored", self.reason))
        store_all(self.write, revisions, known)
        unlink_successors(
            self.write, [revision.before.result for revision in revisions if revision.before], self.reason
        )
        self.counts.update(restored=len(revisions))
