"""Listing, applying and dismissing matches. Nothing is merged until a curator applies one."""

from collections.abc import Iterable, Iterator, Sequence

from app.domain.errors import Conflict, NotFound, listing
from app.domain.identity.matching import Candidate, Confidence, connected, contested
from app.domain.names import natural
from app.schemas.catalog.search import Kind
from app.schemas.identity.matches import Match, MatchChoice, MatchList, MatchQuery
from app.schemas.identity.merges import MergeRecord, NameKind
from app.services import benchmarks, names
from app.services.identity import benchmark_matches, marks, merging, method_matches, metric_matches, steps
from app.services.identity.findings import Findings, FoundMatch
from app.services.identity.steps import Made
from app.services.registry import Edit, Read, Write
from app.storage import changes
from app.storage.identity import matches as store

_MOST_BLOCKED = 1000
_BYTES_PER_MATCH = 1500
_CONFIDENCES, _KINDS = list(Confidence), list(NameKind)


def _find(read: Read, kinds: Iterable[NameKind], *, possible: bool = True) -> Findings:
    found = Findings()
    for kind in kinds:
        if kind is NameKind.METHOD:
            part = method_matches.find(read, possible=possible)
        elif kind is NameKind.BENCHMARK:
            part = benchmark_matches.find(read, store.listed_benchmarks(read.connection), possible=possible)
        else:
            part = metric_matches.find(read, store.listed_benchmarks(read.connection))
        found.matches += part.matches
        found.blocked += part.blocked
    found.matches.sort(key=lambda one: _order(one.match))
    return found


def _order(match: Match) -> tuple[object, ...]:
    return (
        _CONFIDENCES.index(match.confidence),
        _KINDS.index(match.kind),
        natural(match.into.casefold()),
        match.benchmark or "",
        match.id,
    )


def list_matches(read: Read, query: MatchQuery) -> MatchList:
    # Whatever could change a match is logged. The time tells apart equal numbers around a restored backup.
    key = ("matches", changes.last_seq(read.connection), store.last_change_at(read.connection))
    if (cached := read.cache.get(key)) is None:
        found = _find(read, NameKind)
        cached = [one.match for one in found.matches], found.blocked
        read.cache.put(key, cached, _BYTES_PER_MATCH * (len(found.matches) + len(found.blocked)))
    chosen = [m for m in cached[0] if query.kind in (None, m.kind) and query.confidence in (None, m.confidence)]
    blocked = [match for match in cached[1] if query.kind in (None, match.kind) and query.page == 1]
    listed = MatchList.of(query.cut(chosen), len(chosen), query)
    return listed.replace(blocked=blocked[:_MOST_BLOCKED])


def apply_matches(write: Write, choice: MatchChoice) -> MergeRecord:
    made: list[Made] = []
    if choice.confidence:
        wanted = _CONFIDENCES[: _CONFIDENCES.index(choice.confidence) + 1]
        # Metrics are looked at last, since merging two benchmarks brings theirs together.
        for kind in (NameKind.BENCHMARK, NameKind.METHOD, NameKind.METRIC):
            found = _find(write, [kind], possible=False).matches
            made += _merge_all(write, [one.match for one in found if one.match.confidence in wanted], choice.reason)
    else:
        chosen = _by_ids(write, choice.ids)
        _refuse_if_joined_apart(chosen)
        # Metrics go first here, while they are on the benchmarks that they were listed on.
        ordered = sorted((one.match for one in chosen), key=lambda match: match.kind is not NameKind.METRIC)
        made += _merge_all(write, ordered, choice.reason)
    return merging.record(write, made, choice.reason)


def _by_ids(read: Read, ids: Sequence[str]) -> list[FoundMatch]:
    wanted = set(ids)
    found = [one for one in _find(read, NameKind).matches if one.match.id in wanted]
    if missing := wanted - {one.match.id for one in found}:
        raise NotFound(
            f"No match has the id {listing(sorted(missing))}. It was applied or dismissed, or its names have changed. "
            "Nothing was done; list the matches again.",
            code="unknown_match",
        )
    return found


def _refuse_if_joined_apart(chosen: Sequence[FoundMatch]) -> None:
    """Refuses matches that are each allowed, but together would join two names that are never one."""

    def ids(one: FoundMatch) -> list[object]:
        return [(one.match.kind, one.match.benchmark, member.id) for member in one.members]

    for chain in connected(chosen, ids):
        members = [member for one in chain for member in one.members]
        if len(chain) > 1 and (dividing := contested(members)):
            mark = min(dividing, key=repr)
            holders: dict[object, Candidate] = {m.marks[mark]: m for m in members if mark in m.marks}
            first, second, *_ = holders.values()
            raise Conflict(
                f"Together these matches would join '{first.name}' and '{second.name}', but {marks.describe(mark)}. "
                "Nothing was merged; choose one of them."
            )


def _merge_all(write: Write, matches: Iterable[Match], reason: str | None) -> Iterator[Made]:
    for match in matches:
        try:
            yield from _merge(write, match, reason)
        except Conflict as error:
            cause = f"The match {match.id} of {listing(match.names)} cannot be applied, so nothing was merged."
            raise Conflict(f"{cause} {error.detail}") from None


def _merge(write: Write, match: Match, reason: str | None) -> Iterator[Made]:
    """Each name is looked up as it comes, since an earlier match may have merged it."""
    *others, into = match.slugs or match.names
    for other in others:
        if match.kind is NameKind.METHOD:
            source, target = (names.named(write, Kind.METHOD, slug) for slug in (other, into))
            if source != target:
                yield steps.merge_method(write, source, target, reason)
        elif match.kind is NameKind.BENCHMARK:
            old, kept = (benchmarks.named_in(write, slug) for slug in (other, into))
            if old.slug != kept.slug:
                yield steps.merge_benchmark(write, old, kept, reason)
        else:
            benchmark = benchmarks.named_in(write, match.benchmark or "")
            if benchmark.metric(other) is not benchmark.metric(into):
                yield steps.merge_metric(write, benchmark, other, into, reason)


def dismiss_matches(write: Write, ids: Sequence[str]) -> list[Match]:
    """Keeps the names of each match from being proposed together again. Dismissing one twice changes nothing."""
    known = {match.id: match for match in store.dismissed(write.connection)}
    if fresh := [id for id in ids if id not in known]:
        for match, _ in _by_ids(write, fresh):
            store.dismiss(write.connection, match)
            write.log(Edit("match", match.id, "dismissed", None, match.model_dump_json()))
            known[match.id] = match
    return [known[id] for id in dict.fromkeys(ids)]


def dismiss_match(write: Write, id: str) -> Match:
    return dismiss_matches(write, [id])[0]
