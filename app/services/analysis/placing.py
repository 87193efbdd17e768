"""Where a number would stand: the board is grouped as if it were on it, and nothing is stored."""

from collections.abc import Sequence

from app.domain.boards.caveats import about_scale_of
from app.domain.boards.row_labels import RowLabel, label_rows
from app.domain.entries import Entry
from app.domain.errors import Invalid, listing
from app.domain.figures import figure
from app.domain.groups import Group, Member, form_groups, kept_apart_by
from app.domain.ranks import rank
from app.schemas.analysis.placing import Mismatch, NearGroup, Place, PlaceQuery, Rival
from app.schemas.boards.board import Selection
from app.schemas.catalog.benchmarks import Benchmark
from app.schemas.catalog.metrics import Metric
from app.services import benchmarks
from app.services.boards import grouping, notices
from app.services.boards.board_results import BoardResults, from_members
from app.services.boards.grouping import GroupedBoard
from app.services.registry import Read

_NEAREST = 5
_BASELINES = 5
# No stored id is empty, and among equals this one is listed first.
_MINE = ""


def place(read: Read, slug: str, query: PlaceQuery) -> Place:
    benchmark = benchmarks.get(read, slug)
    metric = benchmark.metric(query.metric)
    board, mine = _with_mine(grouping.load(read, benchmark), _entry(benchmark, metric, query))
    selection = Selection.model_construct(metric=metric.name, ignore=query.ignore)
    grouped = grouping.group_results(read, board, selection)
    key = grouped.split.key_of(mine)
    own = next((group for group in grouped.groups if group.key == key), None)
    others = sorted(
        (group for group in grouped.groups if group is not own),
        key=lambda group: len(kept_apart_by([mine, group.members[0]], grouped.split)),
    )
    nearest = [_near(grouped, group, mine) for group in others[:_NEAREST]]
    alone = Place(
        **notices.about(grouped, selection.model_copy(update={"where": query.setting})),
        value=query.value,
        rank=None,
        group=None,
        comparability=None,
        ahead=None,
        behind=None,
        nearest=nearest,
        other_groups=len(others),
        explanation=_why_alone(grouped, mine, nearest),
    )
    answer = _joined(alone, grouped, own, mine) if own else alone
    recorded = [entry.values[metric.name] for entry, _ in (own or grouped).members]
    if doubts := notices.notices(about_scale_of(query.value, recorded, metric.unit)):
        return answer.replace(explanation=f"{answer.explanation} {doubts[0].message}", caveats=doubts + answer.caveats)
    return answer


def _with_mine(board: BoardResults, entry: Entry) -> tuple[BoardResults, Member]:
    """The board as it would be split and headed with the number's settings on it, and the number as a member."""
    mine = Member(entry, board.benchmark.rules.read(entry.config))
    if mine.settings.keys() <= board.earliest.keys():
        return board, mine
    return from_members(board.benchmark, board.members, dict.fromkeys(mine.settings, mine) | {**board.earliest}), mine


def _entry(benchmark: Benchmark, metric: Metric, query: PlaceQuery) -> Entry:
    if not metric.admits(query.value):
        raise Invalid.at("query", "value", message=f"{figure(query.value)} is outside the bounds of '{metric.name}'")
    pairs = [(key.strip(), value.strip()) for key, _, value in (pair.partition(":") for pair in query.setting)]
    config = dict(pairs)
    if len(config) < len(set(pairs)) or benchmark.rules.clash(config):
        raise Invalid.at("query", "setting", message="gives one setting two values")
    return Entry(_MINE, "", "", {metric.name: query.value}, config, evaluator=query.evaluator, paper_id=query.paper)


def _rivals(grouped: GroupedBoard, ranked: Sequence[tuple[int | None, Entry]]) -> list[Rival]:
    entries = [entry for _, entry in ranked]
    names_suffice = len({entry.method_slug for entry in entries}) == len(entries)
    labels = [RowLabel()] * len(entries) if names_suffice else label_rows(grouped.board.benchmark.rules, entries)
    return [
        Rival(id=entry.id, rank=place, method=entry.method, value=entry.values[grouped.metric.name], label=str(label))
        for (place, entry), label in zip(ranked, labels, strict=True)
    ]


def _near(grouped: GroupedBoard, group: Group, mine: Member) -> NearGroup:
    board, theirs = grouped.board, group.members[0]
    differences = [
        Mismatch(key=board.label(key), role=role, yours=one, theirs=other)
        for key, role, one, other in board.differences(mine, theirs)
        if key in grouped.split.places
    ]
    baselines = _rivals(grouped, grouped.ranked(group)[:_BASELINES])
    return NearGroup(**dict(grouped.summary(group)), differences=differences, baselines=baselines)


def _why_alone(grouped: GroupedBoard, mine: Member, nearest: Sequence[NearGroup]) -> str:
    alone = "No recorded result was obtained under these settings, so it would stand alone."
    if missing := [grouped.board.label(key) for key in grouped.split.required if key not in mine.settings]:
        return f"Without {listing(missing)}, which this benchmark requires, it meets only results of its own source."
    if nearest and nearest[0].differences:
        keys = listing(mismatch.key for mismatch in nearest[0].differences)
        return f"{alone} The nearest group differs in {keys}: rerun its baselines under your settings."
    return alone


def _joined(answer: Place, grouped: GroupedBoard, group: Group, mine: Member) -> Place:
    metric = grouped.metric
    (joined,) = form_groups("", [*group.members, mine], grouped.split, grouped.board.default)
    ranked = rank((member.entry for member in joined.members), metric.name, metric.direction)
    position, place = next((index, place) for index, (place, entry) in enumerate(ranked) if entry is mine.entry)
    answer = answer.replace(rank=place, group=grouped.summary(group), comparability=joined.comparability)
    if place is None:
        return answer.replace(explanation=f"It would join a group, but '{metric.name}' has no direction to rank by.")
    rivals = _rivals(grouped, grouped.ranked(group)[max(position - 1, 0) : position + 1])
    return answer.replace(
        ahead=rivals[0] if position else None,
        behind=rivals[-1] if position < len(group.members) else None,
        explanation=f"It would rank {place:,} of {len(ranked):,} among the results recorded under these settings.",
    )
