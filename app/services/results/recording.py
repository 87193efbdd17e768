"""The one write path for results. The API, imports and finished runs all come through `record`."""

from collections.abc import Container, Iterable, Mapping, Sequence
from itertools import count

from app.domain.errors import Conflict, Fault, Invalid, summarise
from app.domain.names import digest as hash_of
from app.domain.names import fold
from app.domain.terms import Outcome, Status
from app.schemas.base import Notice
from app.schemas.catalog.benchmarks import Benchmark
from app.schemas.catalog.search import Kind
from app.schemas.results.result import OnConflict
from app.services import benchmarks, names
from app.services.registry import Write
from app.services.results import outcomes
from app.services.results.checks import link_faults, result_faults
from app.services.results.drafts import Submission, digest_of, draft
from app.services.results.outcomes import Recorded, Sent
from app.services.results.revisions import fingerprint_of, store_with_fingerprints, unlink_successors
from app.services.results.sent_metrics import MetricReader
from app.storage import claims
from app.storage import results as store
from app.storage.names import StoredName
from app.storage.results import StoredResult


def record(
    write: Write,
    submissions: Sequence[Submission],
    on_conflict: OnConflict = OnConflict.ERROR,
    faults: Iterable[Fault] = (),
    *,
    overwritable: Container[int] = (),
    bring_back: bool = True,
) -> list[Recorded]:
    """Stores all the submissions, or raises with every fault among them. `faults` are those already found.

    A new version of a file may overwrite the results whose `seq` is in `overwritable`. An old version that is sent
    again does not `bring_back` the results that left the board with it.
    """
    # 1. Resolve names: each submission's benchmark, method and id, and what is stored under that id.
    known = benchmarks.resolve(write, {submission.body.benchmark for submission in submissions})
    methods = names.ensure(write, Kind.METHOD, (s.body.method for s in submissions if not s.same_as))
    digests = [digest_of(submission) for submission in submissions]
    ids = [s.same_as or s.body.id or digest for s, digest in zip(submissions, digests, strict=True)]
    held = store.get_many(write.connection, {*ids, *(s.body.reproduces for s in submissions if s.body.reproduces)})
    seqs = count(first_new := store.last_seq(write.connection) + 1)

    recorded, refused, conflicts = [], list(faults), list[Fault]()
    metric_reader, owner = MetricReader(), write.actor.name
    for submission, digest, id in zip(submissions, digests, ids, strict=True):
        body = submission.body
        if id in held and not (body.id or submission.same_as):
            id = _id_not_taken(write, digest, held)
        before = held.get(id)
        is_retry = before is not None and (body.id is None or digest in before.sent)
        comes_back = before is not None and before.undone and (bring_back or not is_retry)
        try:
            # 2. Check what was sent. A retry may name two metrics that have been merged since, so it is let through.
            if (benchmark := known.get(body.benchmark)) is None:
                raise Invalid.at("benchmark", message=benchmarks.unknown(body.benchmark))
            metrics = metric_reader.read(benchmark, body)
            if metrics.faults and (comes_back or not is_retry):
                raise Invalid.of(metrics.faults)
            method = methods.get(fold(body.method)) or StoredName("", body.method)
            sent = Sent(submission, digest, benchmark, draft(submission, id, benchmark, metrics, method, owner))

            # 3. Decide the outcome, and check the result that it gives. Later submissions see that result.
            if before is None:
                one = outcomes.create(sent, next(seqs))
            elif comes_back:
                one = outcomes.bring_back(write, sent, before)
            elif is_retry:
                one = outcomes.keep(sent, before)
            else:
                one = outcomes.update(write, sent, before, on_conflict, whole=before.seq in overwritable)
            if one.revision:
                _refuse(*result_faults(benchmark, one.result), *link_faults(one.result, held))
                one.warnings += metrics.warnings
                held[id] = one.revision.after
            recorded.append(one)
        except (Invalid, Conflict) as error:
            found = [Fault((*submission.loc, *fault.loc), fault.message) for fault in error.faults]
            (conflicts if isinstance(error, Conflict) else refused).extend(found)
    _raise_all(refused, conflicts)

    # 4. Store and log.
    if unused := {method.slug for method in methods.values() if method.unused}:
        names.relist(write, Kind.METHOD, unused & {one.result.method_slug for one in recorded if one.revision})
    _store(write, recorded, {benchmark.slug: benchmark for benchmark in known.values()})
    claim(write, [(held[one.result.id], digest) for one, digest in zip(recorded, digests, strict=True)], first_new)
    return recorded


def _id_not_taken(write: Write, digest: str, held: dict[str, StoredResult]) -> str:
    """The id for a body without one: its digest, unless someone chose that as the id of another result."""
    id = digest
    while (found := held.get(id)) and not (digest in found.sent or found.id_derived):
        id = hash_of(f"{id} is taken")
        held |= store.get_many(write.connection, {id} - held.keys())
    return id


def _refuse(*faults: Fault) -> None:
    if faults:
        raise Invalid.of(faults)


def _raise_all(refused: list[Fault], conflicts: list[Fault]) -> None:
    if refused:
        raise Invalid.of(sorted(refused + conflicts, key=lambda f: [part for part in f.loc if isinstance(part, int)]))
    if conflicts:
        raise Conflict(f"{summarise(conflicts)} To change what is recorded, use on_conflict=update.", faults=conflicts)


def _store(write: Write, recorded: Sequence[Recorded], known: Mapping[str, Benchmark]) -> None:
    changed = [one for one in recorded if one.revision]
    revisions = [one.revision for one in changed if one.revision]
    prints = [fingerprint_of(known[one.result.benchmark], one.result) for one in changed]
    _warn_of_twins(write, changed, prints)
    store_with_fingerprints(write, revisions, prints)
    unlink_successors(write, [r.before.result for r in revisions if r.before and r.action == "created"])


def _warn_of_twins(write: Write, changed: Sequence[Recorded], prints: Sequence[int]) -> None:
    """Warns of each new result that only its figures tell from an earlier one. None of `changed` is stored yet."""
    updated = {
        one.result.id: mark
        for one, mark in zip(changed, prints, strict=True)
        if one.outcome is Outcome.UPDATED and one.result.status is Status.ACTIVE
    }
    first = {mark: id for id, mark in reversed(updated.items())}
    for mark, found in store.by_fingerprint(write.connection, set(prints)).items():
        first.update((mark, id) for _, id in reversed(found) if id not in updated)
    for one, mark in zip(changed, prints, strict=True):
        id = one.result.id
        if (twin := first.setdefault(mark, id)) != id and one.outcome is Outcome.CREATED:
            message = f"Result '{id}' has the same method, configuration and source as '{twin}'."
            one.warnings.append(Notice(code="possible_duplicate", message=message))
            one.twin = twin


def claim(write: Write, sent: Sequence[tuple[StoredResult, str]], first_new: int | None = None) -> None:
    """Notes that this import or request sent these results, each with the digest of its body.

    Results from `first_new` on were made by this call, so they have no claims to look up.
    """
    wanted = {(stored.seq, "" if digest == stored.result.id else digest) for stored, digest in sent}
    earlier = claims.on_results(write.connection, {seq for seq, _ in wanted if first_new is None or seq < first_new})
    made = {(c.result_seq, c.digest) for found in earlier.values() for c in found if c.import_seq == write.import_seq}
    claims.add(write.connection, write.import_seq, sorted(wanted - made))
