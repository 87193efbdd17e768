"""Two methods, compared only inside the groups that hold both."""

from collections.abc import Sequence
from dataclasses import asdict
from itertools import product

from app.domain.analysis import contests
from app.domain.analysis.unsourced_repeats import about_unsourced_repeats, unsourced_values
from app.domain.contestants import Contestant
from app.domain.errors import Fault, Invalid, NotFound, listing
from app.domain.figures import difference
from app.domain.groups import Group, kept_apart_by
from app.domain.names import fold, natural
from app.domain.nearest import nearest_names
from app.domain.reported import Verdict
from app.schemas.analysis.compare import Separation
from app.schemas.analysis.contests import HeadToHead, HeadToHeadQuery, Pair
from app.schemas.catalog.search import Kind
from app.services import names
from app.services.analysis import head_to_head_words as words
from app.services.analysis.meetings import Meetings, meetings_of, passed_over_figures
from app.services.boards import notices
from app.services.boards.grouping import GroupedBoard
from app.services.registry import Read
from app.services.runs.best_tests import Side, best_tests

# How many of each method's groups, largest first, are searched for the two nearest.
_SEARCHED = 50


def head_to_head(read: Read, slug: str, query: HeadToHeadQuery) -> HeadToHead:
    meetings = meetings_of(read, slug, query, query.top)
    of_a, of_b = _variants(read, meetings, query.a), _variants(read, meetings, query.b)
    a, b = _picked(query.a, of_a, query.a_variant, "a_variant"), _picked(query.b, of_b, query.b_variant, "b_variant")
    if a and a == b:
        fault = Fault(("query", "b"), "is the same contestant as a")
        raise Invalid("Both sides are the same contestant. Choose another method or variant.", faults=[fault])
    verdicts = [
        (meeting.group, meeting.figures.verdict(a, b))
        for meeting in meetings.in_groups
        if a and b and a in meeting.results and b in meeting.results
    ]
    deltas = [difference(verdict.a.value, verdict.b.value) for _, verdict in verdicts]
    tally = contests.tally(deltas, meetings.grouped.metric.direction.sign)
    pairs = _pairs(read, meetings.grouped, query.cut(verdicts))
    answer = HeadToHead(
        **notices.about(meetings.grouped, query),
        **tally._asdict(),
        pairs=pairs,
        disputed=sum(verdict.disputed for _, verdict in verdicts),
        mean_delta=contests.mean(deltas),
        sign_test_p=contests.sign_test(tally.wins, tally.losses),
        explanation="",
        a=a and meetings.variant(a),
        b=b and meetings.variant(b),
        a_variants=[meetings.variant(contestant) for contestant in of_a],
        b_variants=[meetings.variant(contestant) for contestant in of_b],
        in_the_way=_in_the_way(meetings, a, b) if a and b and not verdicts else [],
        page=query.of(len(pairs), len(verdicts)),
    )
    medians = about_unsourced_repeats(
        (figure.entries[0].method, unsourced_values(figure, group.members, meetings.grouped.metric.name))
        for group, verdict in verdicts
        for figure in (verdict.a, verdict.b)
    )
    return words.explained(answer.replace(caveats=[*notices.notices(medians), *answer.caveats]), query)


def _variants(read: Read, meetings: Meetings, name: str) -> list[Contestant]:
    """The contestants that a method's name covers."""
    entries = [member.entry for member in meetings.grouped.board.members]
    slug = names.filter_slug(read, Kind.METHOD, name)
    if all(entry.method_slug != slug for entry in entries):
        methods = {entry.method for entry in entries}
        known = listing(sorted(methods, key=lambda method: natural(fold(method))))
        detail = f"This board has no result of '{name}'.{nearest_names(name, methods)} Its methods: {known}."
        raise NotFound(detail, code="unknown_method")
    own = (contestant for contestant in meetings.contestants if contestant.method_slug == slug)
    return sorted(own, key=lambda contestant: natural(repr(contestant.settings)))


def _picked(name: str, variants: Sequence[Contestant], wanted: str | None, parameter: str) -> Contestant | None:
    """The variant that was asked for, or the only one."""
    if wanted is None or not variants:
        return variants[0] if len(variants) == 1 else None
    if found := next((contestant for contestant in variants if contestant.variant == wanted), None):
        return found
    known = listing(contestant.variant for contestant in variants)
    fault = Fault(("query", parameter), f"is not one of {known}")
    raise Invalid(f"'{name}' has no variant '{wanted}' here. Its variants: {known}.", faults=[fault])


def _pairs(read: Read, grouped: GroupedBoard, verdicts: Sequence[tuple[Group, Verdict]]) -> list[Pair]:
    benchmark, metric = grouped.board.benchmark, grouped.metric
    sides = [
        (Side.stored(benchmark, metric, verdict.a.entries), Side.stored(benchmark, metric, verdict.b.entries))
        for _, verdict in verdicts
    ]
    return [
        Pair(
            **dict(grouped.summary(group)),
            a=verdict.a.value,
            b=verdict.b.value,
            delta=difference(verdict.a.value, verdict.b.value),
            a_results=verdict.a.result_ids,
            b_results=verdict.b.result_ids,
            a_source=verdict.a.source,
            b_source=verdict.b.source,
            same_source=verdict.same_source,
            a_passed_over=passed_over_figures(group, verdict.a_passed_over),
            b_passed_over=passed_over_figures(group, verdict.b_passed_over),
            separation=test and Separation(**asdict(test)),
        )
        for (group, verdict), test in zip(verdicts, best_tests(read, sides), strict=True)
    ]


def _in_the_way(meetings: Meetings, a: Contestant, b: Contestant) -> list[str]:
    """The settings in which the two contestants' nearest groups differ."""
    sides = ([m.results[side][0] for m in meetings.in_groups if side in m.results][:_SEARCHED] for side in (a, b))
    nearest = min((kept_apart_by(pair, meetings.grouped.split) for pair in product(*sides)), key=len)
    return [meetings.grouped.board.label(key) for key in nearest]
