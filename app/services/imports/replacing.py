"""An import taking the place of earlier ones: changed rows supersede their results, and those that are gone go."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from app.domain.errors import listing
from app.domain.terms import Status
from app.schemas.base import Notice
from app.schemas.imports.reports import ResultDifference
from app.schemas.results.result import Result
from app.services.imports import pairing
from app.services.imports.earlier_imports import seqs_of
from app.services.imports.import_records import save_import
from app.services.imports.pairing import Row
from app.services.imports.unused import unlist_unused
from app.services.imports.withdrawal import as_imported, edited_by_hand, still_claimed, withdraw
from app.services.registry import Write
from app.services.results.revisions import Revision, store_statuses
from app.storage import claims, results
from app.storage.imports import StoredImport
from app.storage.results import StoredResult

MOST_DIFFERENCES = 1000


@dataclass
class Replacement:
    superseded: int = 0
    retracted: int = 0
    withdrawn: list[str] = field(default_factory=list)
    differences: list[ResultDifference] = field(default_factory=list)
    warnings: list[Notice] = field(default_factory=list)


def difference(change: str, before: Result | None, after: Result | None) -> ResultDifference:
    first, *later = filter(None, (before, after))
    about = {name: getattr(first, name) for name in ("benchmark", "method", "config")}
    about |= {f"new_{name}": getattr(new, name) for new in later for name in about if getattr(new, name) != about[name]}
    old_values, new_values = (result.values if result else None for result in (before, after))
    return ResultDifference(change=change, before=old_values, after=new_values, result_id=first.id, **about)


def only_sent_by(write: Write, imports: Sequence[StoredImport]) -> set[int]:
    """The `seq` of each result that these imports sent, and nobody else whose claim stands."""
    own = seqs_of(imports)
    found = claims.on_results(write.connection, claims.claimed_by(write.connection, own))
    return {seq for seq, made in found.items() if all(claim.import_seq in own or not claim.stands for claim in made)}


def take_over(write: Write, versions: Sequence[StoredImport], readings: Sequence[StoredImport]) -> Replacement:
    """Replaces the earlier `versions` of a file that the user named, and the earlier `readings` of this very file."""
    replaced = {earlier.seq: earlier for earlier in (*readings, *versions)}
    for earlier in replaced.values():
        save_import(write, earlier, earlier.record.replace(replaced_by=write.import_id), "replaced")
    sent_now = claims.claimed_by(write.connection, [write.import_seq])
    missing = _active(write, claims.claimed_by(write.connection, replaced) - sent_now)
    arrived = _active(write, sent_now - claims.claimed_by(write.connection, seqs_of(versions or readings)))
    edited, claimed = edited_by_hand(write, missing), still_claimed(write, missing)

    old, new = [Row.of(result) for result in as_imported(write, missing)], [Row.of(s.result) for s in arrived]
    pairs = pairing.pair(old, new, pairing.NEW_VERSION) if versions else dict(reversed(pairing.pair_readings(old, new)))
    reason = f"Import {write.import_id} " + ("is a new version of its file." if versions else "read its file anew.")
    done, revisions, leaving = Replacement(), [], []
    taken_over: defaultdict[int, list[str]] = defaultdict(list)
    for index, stored in enumerate(missing):
        # The user who names a version means its rows to go. A better reading yields to a correction.
        if stored.seq in claimed or (stored.result.id in edited and not versions):
            continue
        successor = arrived[pairs[index]].result if index in pairs else None
        revisions.append(withdraw(write, stored, reason, successor.id if successor else None))
        leaving.append(stored.result)
        if successor:
            taken_over[pairs[index]].append(stored.result.id)
        if len(done.differences) < MOST_DIFFERENCES:
            done.differences.append(difference(revisions[-1].action, stored.result, successor))
    done.superseded = sum(map(len, taken_over.values()))
    done.withdrawn = [result.id for result in leaving]
    done.retracted = len(leaving) - done.superseded
    added = [stored.result for index, stored in enumerate(arrived) if index not in taken_over]
    done.differences += [difference("created", None, result) for result in added[:MOST_DIFFERENCES]]

    for index, ids in taken_over.items():
        linked = arrived[index].result.replace(supersedes=[*arrived[index].result.supersedes, *ids])
        revisions.append(Revision.of(arrived[index], linked, "linked", reason))
    store_statuses(write, revisions)
    boards = {slug for earlier in replaced.values() for slug in earlier.record.benchmarks}
    unlist_unused(write, boards, {result.method_slug for result in leaving}, reason)
    done.warnings = _warnings(
        [stored.result for stored in missing if stored.seq in claimed], [r for r in leaving if r.id in edited]
    )
    return done


def _active(write: Write, seqs: Collection[int]) -> list[StoredResult]:
    found = (stored for batch in results.batches_by_seq(write.connection, seqs) for stored in batch)
    return [stored for stored in found if stored.result.status is Status.ACTIVE]


def _warnings(kept: Sequence[Result], corrected: Sequence[Result]) -> list[Notice]:
    causes = (
        (
            "result_kept",
            kept,
            "The file no longer holds these results, but they stay: another import or request sent them",
        ),
        ("correction_replaced", corrected, "These results had been corrected by hand. Undoing this brings them back"),
    )
    return [
        Notice(code=code, message=f"{cause}: {listing(f'{result.method} ({result.id})' for result in found)}.")
        for code, found, cause in causes
        if found
    ]
