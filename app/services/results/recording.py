"""The one write path for results. The API, imports and finished runs all come through `record`."""

from collections.abc import Container, Iterable, Mapping, Sequence
from itertools import count

from app.domain.errors import Conflict, Fault, Invalid, summarise
from app.domain.names import digest as hash_of
from app.domain.names import fold
from app.domain.terms import Outcome
from app.schemas.base import Notice
from app.schemas.catalog.benchmarks import Benchmark
from app.schemas.catalog.search import Kind
from app.schemas.results.result import OnConflict
from app.services import benchmarks, names
from app.services.registry import Write
from app.services.results import outcomes
from app.services.results.checks import link_faults as link_faults
from app.services.results.checks import metric_faults, result_faults
from app.services.results.drafts import Submission, digest_of, draft, unit_warnings
from app.services.results.outcomes import Recorded, Sent
from app.services.results.revisions import store_all, unlink_successors
from app.storage import claims
from app.storage import results as store
from app.storage.names import StoredName
from app.storage.results import StoredResult

__all__ = ["Recorded", "claim", "link_faults", "record"]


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
            if comes_back or not is_retry:
                _refuse(*metric_faults(benchmark, body))
            method = methods.get(fold(body.method)) or StoredName("", body.method)
            sent = Sent(submission, digest, benchmark, draft(submission, id, benchmark, method, write.actor.name))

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
                one.warnings += unit_warnings(benchmark, body)
                held[id] = one.revision.after
            recorded.append(one)
        except (Invalid, Conflict) as error:
            found = [Fault((*submission.loc, *fault.loc), fault.message) for fault in error.faults]
            (conflicts if isinstance(error, Conflict) else refused).extend(found)
    _raise_all(refused, conflicts)

    # 4. Store and log.
    _store(write, recorded, {benchmark.slug: benchmark for benchmark in known.values()})
    used = {one.result.method_slug for one in recorded if one.revision}
    names.relist(write, Kind.METHOD, used & {method.slug for method in methods.values() if method.unused})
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
    """Stores the results that changed, and warns of each new one that only its figures tell from an earlier one."""
    changed = [(one, one.revision) for one in recorded if one.revision]
    prints = store_all(write, [revision for _, revision in changed], known)
    unlink_successors(write, [r.before.result for _, r in changed if r.before and r.action == "created"])
    twins = {mark: found[0][1] for mark, found in store.by_fingerprint(write.connection, set(prints)).items()}
    for (one, _), fingerprint in zip(changed, prints, strict=True):
        if one.outcome is Outcome.CREATED and (twin := twins.get(fingerprint, one.result.id)) != one.result.id:
            message = f"Result '{one.result.id}' has the same method, configuration and source as '{twin}'."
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
