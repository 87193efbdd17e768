"""Standings: each contestant's wins and losses against the others of its groups."""

from collections import defaultdict

from app.domain.analysis import contests
from app.domain.analysis.contests import Tally
from app.domain.analysis.unsourced_repeats import about_unsourced_repeats, unsourced_values
from app.domain.contestants import Contestant
from app.domain.errors import listing
from app.schemas.analysis.contests import Standing, Standings, StandingsQuery
from app.schemas.base import Notice
from app.services.analysis.meetings import Meeting, Meetings, meetings_of, passed_over_figures
from app.services.boards import notices
from app.services.registry import Read

_UNEVEN = Notice(
    code="uneven_schedule",
    message="Contestants met different opponents, in different numbers of groups, so these counts are not a ranking.",
)


def standings(read: Read, slug: str, query: StandingsQuery) -> Standings:
    meetings = meetings_of(read, slug, query)
    # For each contestant, the groups in which it had an opponent, and how it did in each.
    met: defaultdict[Contestant, list[tuple[Meeting, Tally]]] = defaultdict(list)
    for meeting in meetings.in_groups:
        if len(meeting.results) > 1:
            for contestant, tally in contests.round_robin(meeting.figures).items():
                met[contestant].append((meeting, tally))

    totals = {contestant: contests.total(tally for _, tally in met[contestant]) for contestant in meetings.contestants}
    most_wins_first = sorted(totals, key=lambda one: (-totals[one].wins, totals[one].losses, one))
    shown = query.cut(most_wins_first)
    items = [
        _standing(meetings, contestant, totals[contestant], [meeting for meeting, _ in met[contestant]])
        for contestant in shown
    ]
    answer = Standings(**notices.about(meetings.grouped, query), items=items, page=query.of(len(items), len(totals)))
    uneven = [_UNEVEN] if len(meetings.in_groups) > 1 else []
    medians = about_unsourced_repeats(
        (figure.entries[0].method, unsourced_values(figure, meeting.results[contestant], meeting.metric.name))
        for contestant in shown
        for meeting, _ in met[contestant]
        for figure in meeting.figures.by_source[contestant].values()
    )
    return answer.replace(caveats=[*uneven, *_disagreement(items), *notices.notices(medians), *answer.caveats])


def _standing(meetings: Meetings, contestant: Contestant, total: Tally, met: list[Meeting]) -> Standing:
    passed_over = [
        figure
        for meeting in met
        for figure in passed_over_figures(
            meeting.group, contests.passed_over_against_anyone(meeting.figures, contestant)
        )
    ]
    return Standing(**dict(meetings.variant(contestant)), **total._asdict(), groups=len(met), passed_over=passed_over)


def _disagreement(items: list[Standing]) -> list[Notice]:
    changing = [figure for item in items for figure in item.passed_over if figure.changes_winner]
    if not changing:
        return []
    methods = listing(dict.fromkeys(figure.method for figure in changing))
    sources = listing(dict.fromkeys(figure.source or "an unknown source" for figure in changing))
    message = f"Sources disagree: figures for {methods} from {sources} were passed over, and would change who wins."
    return [Notice(code="sources_disagree", message=message)]
