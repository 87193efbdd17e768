"""From what a file says, and what the user adds, to records that the registry takes."""

from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import asdict
from typing import Any

from pydantic import ValidationError

from app.domain.derived_ids import paper_id
from app.domain.directions import could_go_either_way, is_score, known_direction
from app.domain.errors import summarise
from app.domain.figures import plain
from app.domain.names import Scalar, fold
from app.domain.settings import Rules
from app.domain.terms import Direction, Role
from app.domain.vocabulary import canonical_key, known_role
from app.importers.findings import Finding, Measure, Record, Setting
from app.schemas.base import faults_of
from app.schemas.catalog.benchmarks import BenchmarkIn
from app.schemas.catalog.papers import PaperIn
from app.schemas.imports.options import ImportOptions
from app.schemas.imports.reports import Skipped
from app.schemas.results.result import ResultIn, Uncertainty

_VOCABULARY = Rules()


def records_of(finding: Finding, options: ImportOptions) -> Iterator[Record | Skipped]:
    """The finding's paper and result, and whatever of it cannot be stored, with the reason."""
    dataset, method = options.benchmark or finding.dataset, options.method or finding.method
    if not dataset or not method:
        lacking = "benchmark" if not dataset else "method"
        yield Skipped(where=finding.where, reason=f"No {lacking} is named. Name it with --{lacking}.")
        return
    skipped: list[Skipped] = []
    measures = _measures(finding, options, skipped)
    paper = None if options.paper else _paper(finding, skipped)
    yield from skipped
    if not measures:
        return
    settings = _settings(finding, options)
    declared = _with_main_score(measures, finding.main_score)
    # An option that names no metric is meant for the scores, not for the sizes, counts and costs beside them.
    ranked = [name for name, m in declared.items() if (m.direction or known_direction(name)) is not Direction.NEUTRAL]
    scores = set(filter(is_score, ranked)) or set(ranked)
    # Nor is "higher" meant for an error rate among other scores.
    directed = scores if options.benchmark and len(scores) == 1 else set(filter(could_go_either_way, scores))
    metrics = [
        {
            "name": name,
            "unit": _chosen(options.unit, name, measure.unit, scores),
            "direction": _chosen(options.direction, name, measure.direction, directed),
        }
        for name, measure in declared.items()
    ]
    try:
        benchmark = BenchmarkIn.model_validate(
            {
                "dataset": dataset,
                "task": options.task or (None if options.benchmark else finding.task),
                "description": finding.benchmark_description,
                "examples": finding.benchmark_examples,
                "required_settings": list(finding.required_settings),
                "metrics": metrics,
                "primary_metric": _primary(metrics, scores),
                "roles": {s.key: s.role for s in settings if s.role not in (None, known_role(s.key) or Role.CONDITION)},
            }
        )
        result = ResultIn.model_validate(
            {
                "benchmark": benchmark.address,
                "method": method,
                "values": {name: measure.value for name, measure in measures.items()},
                "uncertainty": {name: dict(m.uncertainty) for name, m in measures.items() if m.uncertainty},
                "units": {m["name"]: m["unit"] for m in metrics if m["unit"] and m["name"] in measures},
                "config": {setting.key: setting.value for setting in settings},
                "paper_id": options.paper or (paper.id if paper else None),
                "provenance": finding.provenance,
                "evaluator": options.evaluator or finding.evaluator,
                "source_url": options.source_url or finding.source_url,
                "locator": finding.locator,
                "date": finding.date,
                "notes": finding.notes,
            }
        )
    except ValidationError as error:
        yield Skipped(where=finding.where, reason=summarise(faults_of(error.errors())))
        return
    if len(result.config) < len(settings) or _VOCABULARY.clash(result.config):
        yield Skipped(where=finding.where, reason="One setting is given twice, with different values.")
        return
    if paper:
        yield Record(finding.where, paper)
    yield Record(
        finding.where,
        result,
        benchmark,
        finding.examples,
        position=finding.position,
        guessed_notes=[setting.key for setting in settings if setting.guessed_note],
        example_scores={name: measure.example_scores for name, measure in measures.items() if measure.example_scores},
    )


def _measures(finding: Finding, options: ImportOptions, skipped: list[Skipped]) -> dict[str, Measure]:
    kept: dict[str, tuple[str, Measure]] = {}
    for measure in finding.measures:
        name = (measure.metric or options.metric or "").strip()
        if not name:
            reason = f"The value {measure.value} has no metric. Name it with --metric."
        elif fold(name) in kept:
            if kept[fold(name)][1] == measure:
                continue
            reason = f"'{name}' is given again, as {measure.value}; the first value is kept."
        else:
            kept[fold(name)] = name, measure
            try:
                Uncertainty.model_validate(dict(measure.uncertainty))
                continue
            except ValidationError as error:
                kept[fold(name)] = name, Measure(name, measure.value, measure.unit, measure.direction)
                reason = f"The uncertainty of '{name}' is left out: {summarise(faults_of(error.errors()))}"
        skipped.append(Skipped(where=finding.where, reason=reason))
    return dict(kept.values())


def _with_main_score(measures: dict[str, Measure], main: Measure | None) -> dict[str, Measure]:
    """A gap in a row must not make another of its figures the score, which the board opens on and options describe."""
    if main and main.metric and fold(main.metric) not in map(fold, measures):
        return {main.metric: main} | measures
    return measures


def _primary(metrics: Sequence[dict[str, Any]], scores: Container[str]) -> str | None:
    """A score, where the board would otherwise open on a cost, as the first of its metrics that has a direction."""
    directed = [m["name"] for m in metrics if Direction(m["direction"] or known_direction(m["name"])).sign]
    if not directed or directed[0] in scores:
        return None
    return next((name for name in (*directed, *(m["name"] for m in metrics)) if name in scores), None)


def _chosen(choices: Iterable[str], metric: str, in_file: str | None, meant: Container[str]) -> str | None:
    """An option that names the metric, else what the file says, else an option that names none."""
    words = {fold(name): word for name, _, word in (choice.rpartition("=") for choice in choices)}
    return words.get(fold(metric)) or in_file or (words.get("") if metric in meant else None)


def _settings(finding: Finding, options: ImportOptions) -> Sequence[Setting]:
    given = given_settings(options)
    replaced = {canonical_key(key) for key in given}
    found = [s for s in finding.settings if s.value not in (None, "") and canonical_key(s.key) not in replaced]
    return [*dict.fromkeys(found), *(Setting(key, value) for key, value in given.items())]


def given_settings(options: ImportOptions) -> dict[str, Scalar]:
    """The `--set` pairs. A value is a number only if it prints back the same, so `1.10` stays text."""
    settings: dict[str, Scalar] = {}
    for pair in options.set:
        key, _, text = (part.strip() for part in pair.partition("="))
        settings[key] = text
        if text.removeprefix("-").replace(".", "", 1).isdecimal() and plain(number := float(text)) == text:
            settings[key] = int(number) if number.is_integer() else number
    return settings


def _paper(finding: Finding, skipped: list[Skipped]) -> PaperIn | None:
    cited = finding.paper
    if cited is None or not (cited.title or cited.url):
        return None
    try:
        paper = PaperIn.model_validate(asdict(cited))
        return paper.model_copy(update={"id": paper_id(url=paper.url, title=paper.title)})
    except ValidationError as error:
        cause = summarise(faults_of(error.errors()))
        skipped.append(Skipped(where=finding.where, reason=f"The paper is left out: {cause}"))
        return None
