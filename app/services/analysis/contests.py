"""Head to head, and standings. Methods meet only inside the groups that hold both."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product

from app.domain import contests
from app.domain.contestants import Contestant, GroupInView, contestants_of
from app.domain.contests import Tally
from app.domain.errors import Invalid, NotFound, listing
from app.domain.figures import difference
from app.domain.groups import Group, Member, kept_apart_by
from app.domain.names import fold, natural
from app.schemas.analysis.contests import (
    HeadToHead,
    HeadToHeadQuery,
    Pair,
    Standing,
    Standings,
    StandingsQuery,
    Variant,
)
from app.schemas.base import Notice
from app.schemas.boards.board import Selection
from app.schemas.catalog.search import Kind
from app.services import benchmarks, names
from app.services.boards import grouping, notices
from app.services.boards.grouping import GroupedBoard
from app.services.registry import Read

# How many of each method's groups, largest first, are searched for the two nearest.
_SEARCHED = 50
_UNEVEN = Notice(
    code="uneven_schedule",
    message="Contestants met different opponents, in different numbers of groups, so these counts are not a ranking.",
)


@dataclass(frozen=True, slots=True)
class _Contest:
    """Who meets whom."""

    grouped: GroupedBoard
    meetings: Sequence[tuple[Group, Mapping[Contestant, Sequence[Member]]]]
    # The result that lends each contestant its spellings: the one with the lowest id.
    representatives: Mapping[Contestant, Member]

    def variant(self, contestant: Contestant) -> Variant:
        member = self.representatives[contestant]
        return Variant(
            method=member.entry.method,
            method_slug=contestant.method_slug,
            variant=contestant.variant,
            settings=self.grouped.board.shown(member, dict(contestant.settings)),
        )


def _contest(read: Read, slug: str, selection: Selection, top: int | None = None) -> _Contest:
    grouped = grouping.group_results(read, grouping.load(read, benchmarks.get(read, slug)), selection)
    board = grouped.board
    entered = [_first(grouped, group, top) if top else group for group in grouped.groups]
    held = contestants_of([GroupInView(group, board.benchmark.rules, board.default) for group in entered])
    representatives: dict[Contestant, Member] = {}
    for contestant, repeats in (item for one in held for item in one.items()):
        representatives[contestant] = min(
            [*repeats, representatives.get(contestant, repeats[0])], key=lambda m: m.entry.id
        )
    return _Contest(grouped, list(zip(grouped.groups, held, strict=True)), representatives)


def _first(grouped: GroupedBoard, group: Group, top: int) -> Group:
    kept = {entry.id for _, entry in grouped.ranked(group)[:top]}
    return replace(group, members=[member for member in group.members if member.entry.id in kept])


def head_to_head(read: Read, slug: str, query: HeadToHeadQuery) -> HeadToHead:
    contest = _contest(read, slug, query, query.top)
    of_a, of_b = _variants(read, contest, query.a), _variants(read, contest, query.b)
    a, b = _picked(of_a, query.a_variant, "a_variant"), _picked(of_b, query.b_variant, "b_variant")
    if a and a == b:
        raise Invalid.at("query", "b", message="is the same contestant as a")
    pairs = _pairs(contest, a, b) if a and b else []
    deltas = [pair.delta for pair in pairs]
    tally = contests.tally(deltas, contest.grouped.metric.direction.sign)
    shown = pairs[query.offset :][: query.page_size]
    answer = HeadToHead(
        **notices.about(contest.grouped, query),
        **tally._asdict(),
        pairs=shown,
        mean_delta=contests.mean(deltas),
        sign_test_p=contests.sign_test(tally.wins, tally.losses),
        explanation="",
        a=a and contest.variant(a),
        b=b and contest.variant(b),
        a_variants=[contest.variant(contestant) for contestant in of_a],
        b_variants=[contest.variant(contestant) for contestant in of_b],
        in_the_way=_in_the_way(contest, a, b) if a and b and not pairs else [],
        page=query.of(len(shown), len(pairs)),
    )
    return answer.replace(explanation=_explain(answer, query))


def _variants(read: Read, contest: _Contest, name: str) -> list[Contestant]:
    entries = [member.entry for member in contest.grouped.board.members]
    slug = names.filter_slug(read, Kind.METHOD, name)
    if all(entry.method_slug != slug for entry in entries):
        known = listing(sorted({entry.method for entry in entries}, key=lambda method: natural(fold(method))))
        raise NotFound(f"This board has no result of '{name}'. Its methods: {known}.", code="unknown_method")
    own = (contestant for contestant in contest.representatives if contestant.method_slug == slug)
    return sorted(own, key=lambda contestant: natural(repr(contestant.settings)))


def _picked(variants: Sequence[Contestant], wanted: str | None, parameter: str) -> Contestant | None:
    if wanted is None or not variants:
        return variants[0] if len(variants) == 1 else None
    if found := next((contestant for contestant in variants if contestant.variant == wanted), None):
        return found
    raise Invalid.at("query", parameter, message=f"is not one of {listing(c.variant for c in variants)}")


def _pairs(contest: _Contest, a: Contestant, b: Contestant) -> list[Pair]:
    pairs = []
    for group, held in contest.meetings:
        if a in held and b in held:
            first, second = (contests.median(held[side], contest.grouped.metric.name) for side in (a, b))
            pairs.append(
                Pair(
                    **dict(contest.grouped.summary(group)),
                    a=first,
                    b=second,
                    delta=difference(first, second),
                    a_results=sorted(member.entry.id for member in held[a]),
                    b_results=sorted(member.entry.id for member in held[b]),
                )
            )
    return pairs


def _in_the_way(contest: _Contest, a: Contestant, b: Contestant) -> list[str]:
    sides = ([held[side][0] for _, held in contest.meetings if side in held][:_SEARCHED] for side in (a, b))
    nearest = min((kept_apart_by(pair, contest.grouped.split) for pair in product(*sides)), key=len)
    return [contest.grouped.board.label(key) for key in nearest]


def _explain(answer: HeadToHead, query: HeadToHeadQuery) -> str:
    sides = (("a", query.a, answer.a, answer.a_variants), ("b", query.b, answer.b, answer.b_variants))
    unsettled = [
        f"'{name}' covers {len(variants)} variants. Pick one with {side}_variant."
        if variants
        else f"No result of '{name}' passes the filters with a value of '{answer.metric.name}'."
        for side, name, picked, variants in sides
        if picked is None
    ]
    if answer.a is None or answer.b is None:
        return " ".join(unsettled)
    a, b, total = answer.a.method, answer.b.method, answer.page.total
    if not total:
        return f"No group holds both {a} and {b}. Their nearest results differ in {listing(answer.in_the_way)}."
    met = f"{total} shared group{'s' * (total > 1)}"
    if not answer.metric.direction.sign:
        return f"{a} and {b} meet in {met}, but '{answer.metric.name}' has no better direction, so nobody wins."
    return f"Against {b}, {a} wins {answer.wins}, loses {answer.losses} and ties {answer.ties} of {met}."


def standings(read: Read, slug: str, query: StandingsQuery) -> Standings:
    contest = _contest(read, slug, query)
    metric = contest.grouped.metric
    met: defaultdict[Contestant, list[Tally]] = defaultdict(list)
    for _, held in contest.meetings:
        values = [contests.median(repeats, metric.name) for repeats in held.values()]
        for contestant, tally in zip(held, contests.round_robin(values, metric.direction.sign), strict=True):
            met[contestant] += [tally] if len(held) > 1 else []
    totals = {contestant: Tally(*map(sum, zip((0, 0, 0), *met[contestant], strict=True))) for contestant in met}
    ordered = sorted(totals, key=lambda contestant: (-totals[contestant].wins, totals[contestant].losses, contestant))
    items = [
        Standing(**dict(contest.variant(contestant)), **totals[contestant]._asdict(), groups=len(met[contestant]))
        for contestant in ordered[query.offset :][: query.page_size]
    ]
    answer = Standings(**notices.about(contest.grouped, query), items=items, page=query.of(len(items), len(ordered)))
    return answer.replace(caveats=[_UNEVEN, *answer.caveats]) if len(contest.meetings) > 1 else answer
