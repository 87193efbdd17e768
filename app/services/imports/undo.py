"""Undoing an import: what it added is retracted and what it changed is put back, unless it was edited since."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from app.domain.terms import Status
from app.schemas.catalog.benchmarks import Benchmark
from app.schemas.catalog.papers import Paper
from app.schemas.catalog.search import Kind
from app.schemas.imports.reports import Skipped, UndoReport
from app.schemas.results.corrections import Why
from app.schemas.results.result import Result
from app.services import benchmarks, names
from app.services.catalog import papers
from app.services.catalog.benchmark_edits import may_edit, save
from app.services.imports import importing
from app.services.registry import Edit, Write
from app.services.results.drafts import method_fields
from app.services.results.revisions import Revision, normalize_metrics, store_all
from app.services.runs import studies
from app.storage import benchmarks as benchmark_store
from app.storage import changes, results
from app.storage import imports as store
from app.storage.results import StoredResult

_EDITED = "It was edited after the import."
# The log's entries for one subject, in order.
Entries = Sequence[Any]


def undo_import(write: Write, id: str) -> UndoReport:
    done = importing.get_import(write, id)
    write.actor.require_owner(done.owner, f"the import '{id}'")
    if done.undone_at:
        return UndoReport(id=id, dry_run=write.dry_run, retracted=0, reverted=0, skipped=[])
    reason, skipped = f"Undid import {id}.", []
    counts: Counter[str] = Counter()
    for batch in changes.made_by_import(write.connection, id, "result"):
        held = results.get_many(write.connection, batch)
        planned = {subject: _undone(write, held[subject], entries, reason) for subject, entries in batch.items()}
        skipped += [Skipped(where=f"result {subject}", reason=_EDITED) for subject in batch if not planned[subject]]
        store_all(write, revisions := [revision for revision in planned.values() if revision])
        counts.update(revision.action for revision in revisions)
    for batch in changes.made_by_import(write.connection, id, "study"):
        for subject in batch:
            studies.retract_study(write, subject, Why(reason=reason), undone=True)
    for kind, revert in (("benchmark", _revert_benchmark), ("paper", _revert_paper)):
        for subject, entries in _changed(write, id, kind):
            if obstacle := revert(write, subject, entries, reason):
                skipped.append(Skipped(where=f"{kind} {subject}", reason=obstacle))
    undone = done.replace(undone_at=write.now)
    store.rewrite(write.connection, undone)
    write.log(Edit("import", id, "undone", done.model_dump_json(), undone.model_dump_json()))
    return UndoReport(
        id=id, dry_run=write.dry_run, retracted=counts["retracted"], reverted=counts["reverted"], skipped=skipped
    )


def _undone(write: Write, stored: StoredResult, entries: Entries, reason: str) -> Revision | None:
    held, left = stored.result, Result.model_validate_json(entries[-1].after)
    # An edit that was itself undone leaves a later version with the same content.
    if held.version != left.version and held != left.replace(version=held.version):
        return None
    if entries[0].action == "created":
        return Revision.of(replace(stored, undone=True), held.replace(status=Status.RETRACTED), "retracted", reason)
    old = Result.model_validate_json(entries[0].before)
    spelling = old.reported_method or old.method
    old = old.replace(
        benchmark=held.benchmark, **method_fields(spelling, names.ensure_one(write, Kind.METHOD, spelling))
    )
    # The import's own bodies are forgotten, so that importing it again is no mere retry.
    forgetful = replace(stored, sent=stored.sent[: -len(entries)])
    return Revision.of(forgetful, normalize_metrics(benchmarks.get(write, held.benchmark), old), "reverted", reason)


def _changed(write: Write, id: str, kind: str) -> Iterator[tuple[str, Entries]]:
    """What the import changed but did not make. A benchmark or paper that it made stays: its results refer to it."""
    for batch in changes.made_by_import(write.connection, id, kind):
        yield from ((subject, entries) for subject, entries in batch.items() if entries[0].before)


def _revert_benchmark(write: Write, slug: str, entries: Entries, reason: str) -> str | None:
    held, old = benchmarks.named_in(write, slug), Benchmark.model_validate_json(entries[0].before)
    if benchmark_store.document_of(held) != entries[-1].after:
        return _EDITED
    # Metrics that the import added stay, since its retracted results still hold their values.
    reverted = held.replace(
        roles=old.roles, examples=old.examples, metrics=[*old.metrics, *held.metrics[len(old.metrics) :]]
    )
    if benchmark_store.document_of(reverted) == entries[-1].after:
        return None
    later = results.get_many(write.connection, changes.results_changed(write.connection, slug, entries[-1].seq))
    if any(stored.result.status is Status.ACTIVE and stored.result.version == 1 for stored in later.values()):
        return "Results recorded since rely on its roles and units as they are."
    if not may_edit(write, held):
        return "Only a curator may change it now."
    save(write, held, reverted, reason)
    return None


def _revert_paper(write: Write, id: str, entries: Entries, reason: str) -> str | None:
    held = papers.get(write, id)
    if held != Paper.model_validate_json(entries[-1].after):
        return _EDITED
    papers.save(write, held, Paper.model_validate_json(entries[0].before), reason)
    return None
