"""Where a number would stand: the board is laid out as if it were on it, and nothing is stored."""

import json
from collections.abc import Sequence
from dataclasses import replace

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
from app.services.boards.grouping import Layout
from app.services.registry import Read
from app.storage import results

_NEAREST = 5
_BASELINES = 5
# No stored id is empty, and among equals this one is listed first.
_MINE = ""


def place(read: Read, slug: str, query: PlaceQuery) -> Place:
    benchmark = benchmarks.get(read, slug)
    metric = benchmark.metric(query.metric)
    field = grouping.field_of(
        benchmark, [*results.documents(read.connection, slug), _document(benchmark, metric, query)]
    )
    *recorded, mine = field.members
    selection = Selection.model_construct(metric=metric.name, ignore=query.ignore)
    layout = grouping.lay_out(read, replace(field, members=recorded), selection)
    key = layout.split.key_of(mine)
    own = next((group for group in layout.groups if layout.split.key_of(group.members[0]) == key), None)
    others = sorted(
        (group for group in layout.groups if group is not own),
        key=lambda group: len(kept_apart_by([mine, group.members[0]], layout.split)),
    )
    nearest = [_near(layout, group, mine) for group in others[:_NEAREST]]
    alone = Place(
        **notices.about(layout, selection.model_copy(update={"where": query.setting})),
        value=query.value,
        rank=None,
        group=None,
        comparability=None,
        ahead=None,
        behind=None,
        nearest=nearest,
        explanation=_why_alone(layout, mine, nearest),
    )
    return _joined(alone, layout, own, mine) if own else alone


def _document(benchmark: Benchmark, metric: Metric, query: PlaceQuery) -> str:
    if not metric.admits(query.value):
        raise Invalid.at("query", "value", message=f"{figure(query.value)} is outside the bounds of '{metric.name}'")
    pairs = [(key.strip(), value.strip()) for key, _, value in (pair.partition(":") for pair in query.setting)]
    config = dict(pairs)
    if len(config) < len(set(pairs)) or benchmark.rules.clash(config):
        raise Invalid.at("query", "setting", message="gives one setting two values")
    source = {"evaluator": query.evaluator, "paper_id": query.paper}
    entry = {"id": _MINE, "method": "", "method_slug": "", "values": {metric.name: query.value}, "config": config}
    return json.dumps(entry | source)


def _rival(layout: Layout, place: int | None, entry: Entry) -> Rival:
    return Rival(id=entry.id, rank=place, method=entry.method, value=entry.values[layout.metric.name])


def _near(layout: Layout, group: Group, mine: Member) -> NearGroup:
    field, theirs = layout.field, min(group.members, key=lambda member: member.entry.id)
    differences = [
        Mismatch(key=field.label(key), role=role, yours=one, theirs=other)
        for key, role, one, other in field.differences(mine, theirs)
        if key in layout.split.keys
    ]
    baselines = [_rival(layout, *placed) for placed in layout.ranked(group)[:_BASELINES]]
    return NearGroup(**dict(layout.summary(group)), differences=differences, baselines=baselines)


def _why_alone(layout: Layout, mine: Member, nearest: Sequence[NearGroup]) -> str:
    alone = "No recorded result was obtained under these settings, so it would stand alone."
    if missing := [layout.field.label(key) for key in layout.split.required if key not in mine.settings]:
        return f"Without {listing(missing)}, which this benchmark requires, it meets only results of its own source."
    if nearest and nearest[0].differences:
        keys = listing(mismatch.key for mismatch in nearest[0].differences)
        return f"{alone} The nearest group differs in {keys}: rerun its baselines under your settings."
    return alone


def _joined(answer: Place, layout: Layout, group: Group, mine: Member) -> Place:
    metric = layout.metric
    (joined,) = form_groups("", [*group.members, mine], layout.split, layout.field.default)
    ranked = rank((member.entry for member in joined.members), metric.name, metric.direction)
    position, place = next((index, place) for index, (place, entry) in enumerate(ranked) if entry is mine.entry)
    answer = answer.but(rank=place, group=layout.summary(group), comparability=joined.comparability)
    if place is None:
        return answer.but(explanation=f"It would join a group, but '{metric.name}' has no direction to rank by.")
    rivals = [_rival(layout, *placed) for placed in layout.ranked(group)[max(position - 1, 0) : position + 1]]
    return answer.but(
        ahead=rivals[0] if position else None,
        behind=rivals[-1] if position < len(group.members) else None,
        explanation=f"It would rank {place} of {len(ranked)} among the results recorded under these settings.",
    )
