"""For one column of a gate, the stored figure that each new one is compared with, or why there is none."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from msgspec import structs

from app.domain.analysis.precision import looks_rescaled
from app.domain.entries import Entry
from app.domain.errors import listing
from app.domain.figures import conversion, difference, figure, scaled
from app.domain.groups import Member
from app.domain.names import natural, spell
from app.domain.reported import Figure, GroupFigures, figures_of, reporter_of
from app.domain.runs.example_scores import ExampleScores
from app.domain.terms import Role, Unit
from app.domain.uncertainty import Spread
from app.schemas.analysis.gates import GateItem, GateOutcome
from app.schemas.catalog.benchmarks import Benchmark
from app.schemas.catalog.metrics import Metric
from app.services.analysis.unstored import Boards, FileResult, Newcomer
from app.services.identity import resolving
from app.services.runs.best_tests import Side
from app.services.runs.score_checks import ScoresDoNotFit, scores_adding_up

_Settings = frozenset[tuple[str, str]]


class Column(NamedTuple):
    benchmark: Benchmark
    metric: Metric
    baseline: Sequence[Member]


@dataclass(frozen=True, slots=True)
class Matchup:
    """With `sides`, the new figure and the baseline's, the item's outcome is still to be decided."""

    item: GateItem
    sides: tuple[Side, Side] | None = None


class _NewFigure(NamedTuple):
    newcomer: Newcomer
    # With its value and uncertainty in the metric's unit.
    entry: Entry
    unit: Unit | None
    example_scores: ExampleScores | None


def pair_with_baseline(boards: Boards, column: Column, method: str, results: Sequence[FileResult]) -> Iterator[Matchup]:
    metric = column.metric
    blank = GateItem(
        benchmark=column.benchmark.slug,
        metric=metric.name,
        unit=metric.unit,
        direction=metric.direction,
        method=method,
        outcome=GateOutcome.MISSING,
        explanation="",
    )
    # The files' figures by their settings and source. Several with the same ones are repeats.
    repeats: dict[tuple[_Settings, str], list[_NewFigure]] = {}
    for new in filter(None, (_new_figure(boards, column, result) for result in results)):
        key = _without_notes(new.newcomer.benchmark, new.newcomer.member), reporter_of(new.entry)
        repeats.setdefault(key, []).append(new)
    if not repeats:
        yield Matchup(blank.replace(explanation="The new evaluation has no such result."))
    varying = _varying([settings for settings, _ in repeats])
    for figures in repeats.values():
        newcomer = figures[0].newcomer
        (new_figure,) = figures_of([one.entry for one in figures], metric.name)
        item = blank.replace(value=new_figure.value, settings=newcomer.known.board.shown(newcomer.member, varying))
        if column.baseline:
            yield _matchup(column, item, figures)
        else:
            yield Matchup(item.replace(explanation="The baseline has no such result."))


def _without_notes(benchmark: Benchmark, member: Member) -> _Settings:
    return frozenset(item for item in member.settings.items() if benchmark.rules.role(item[0])[0] is not Role.NOTE)


def _varying(settings: Sequence[_Settings]) -> list[str]:
    return sorted({key for other in settings for key, _ in other ^ settings[0]}, key=natural)


def _new_figure(boards: Boards, column: Column, result: FileResult) -> _NewFigure | None:
    body, metric = result.body, column.metric
    # The metric's own name comes before another spelling of it.
    spellings = sorted(body.values, key=lambda name: name != metric.name)
    name = next((n for n in spellings if metric in resolving.metrics(column.benchmark, n).sure), None)
    if name is None:
        return None
    unit = body.units.get(name)
    factor = conversion(unit or metric.unit_sent(body.benchmark, name), metric.unit) or 1
    spreads = (
        {metric.name: Spread(**body.uncertainty[name].scaled(factor).model_dump())} if name in body.uncertainty else {}
    )
    newcomer = boards.place(result, column.benchmark)
    entry = structs.replace(
        newcomer.member.entry, values={metric.name: scaled(body.values[name], factor)}, uncertainty=spreads
    )
    scores = None
    if given := result.record.example_scores.get(name):
        with suppress(ScoresDoNotFit):
            examples = (name in body.uncertainty and body.uncertainty[name].examples) or result.record.examples
            scores = scores_adding_up(given, body.values[name], unit, examples).divided(1 / float(factor))
    return _NewFigure(newcomer, entry, unit, scores)


def _matchup(column: Column, item: GateItem, figures: Sequence[_NewFigure]) -> Matchup:
    benchmark, metric, _ = column
    newcomer = figures[0].newcomer
    alike = [member for member in column.baseline if newcomer.shares_group_with(member)]
    if obstacle := _obstacle(column, figures[0], alike):
        return Matchup(item.replace(outcome=GateOutcome.NOT_COMPARABLE, explanation=obstacle))
    by_source = GroupFigures({"baseline": alike}, metric.name, metric.direction.sign).by_source["baseline"]
    stored = by_source.get(reporter_of(figures[0].entry)) or next(iter(by_source.values()))
    others = [other for other in by_source.values() if other is not stored]
    value = item.value or 0.0
    item = item.replace(
        baseline=stored.value,
        baseline_result_ids=stored.result_ids,
        delta=difference(value, stored.value),
        passed_over=[other.value for other in others],
        explanation=_passed_over(others),
    )
    units_known = metric.unit and figures[0].unit
    if not units_known and metric.direction.sign * (value - stored.value) > 0 and looks_rescaled(value, stored.value):
        why = "One value may be a fraction and the other a percentage. They convert once both units are known."
        return Matchup(item.replace(outcome=GateOutcome.NOT_COMPARABLE, explanation=why))
    new = Side.stored(benchmark, metric, [one.entry for one in figures])
    if len(figures) == 1:
        new = replace(new, example_scores=figures[0].example_scores)
    return Matchup(item, (new, Side.stored(benchmark, metric, stored.entries)))


def _obstacle(column: Column, new: _NewFigure, alike: Sequence[Member]) -> str | None:
    benchmark, metric, baseline = column
    if not alike:
        nearest = min(([d for d in new.newcomer.differences(member) if d.role.splits] for member in baseline), key=len)
        changes = [
            f"{d.key} is {spell(d.yours) or 'not recorded'}, was {spell(d.theirs) or 'not recorded'}" for d in nearest
        ]
        return (
            f"The settings changed: {'; '.join(changes) or 'a required one is not recorded, and the sources differ'}."
        )
    variants = {_without_notes(benchmark, member) for member in alike}
    if len(variants) > 1:
        key = _varying(list(variants))[0]
        values = sorted({spell(benchmark.rules.shown(key, member.entry.config)) for member in alike}, key=natural)
        label = new.newcomer.known.board.label(key)
        return f"The baseline has several results here, with '{label}' {listing(values)}. Pick one with --where."
    if not metric.direction.sign:
        return f"Nobody has said which way '{metric.name}' is better. `likewise edit` can."
    if new.unit and metric.unit and new.unit != metric.unit and not conversion(new.unit, metric.unit):
        return f"The new value is in {new.unit}, and the baseline's in {metric.unit}."
    return None


def _passed_over(others: Sequence[Figure]) -> str:
    listed = "; ".join(f"{figure(other.value)} from {other.source or 'an unknown source'}" for other in others)
    return f"The baseline is also reported as {listed}." if others else ""
