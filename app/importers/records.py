"""From what a file says, and what the user adds, to records that the registry takes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from pydantic import ValidationError

from app.domain.derived_ids import paper_id
from app.domain.errors import listing, summarise
from app.domain.names import Scalar, benchmark_title, fold
from app.domain.settings import Rules
from app.domain.terms import Direction, Role, Unit
from app.domain.vocabulary import canonical_key, known_role
from app.importers.declaring import StatedMetric, disputes, metric_fields
from app.importers.findings import Citation, Finding, Measure, Record, Setting
from app.importers.typed_settings import typed_setting
from app.schemas.base import Notice, faults_of
from app.schemas.catalog.benchmarks import BenchmarkIn
from app.schemas.catalog.papers import PaperIn
from app.schemas.imports.options import ImportOptions
from app.schemas.imports.reports import Skipped
from app.schemas.results.result import ResultIn, Uncertainty

_VOCABULARY = Rules()


class _Shape(NamedTuple):
    """All that a result's benchmark depends on. The rows of a table have few shapes, so each is worked out once."""

    dataset: str
    task: str | None
    description: str | None
    examples: int | None
    required_settings: tuple[str, ...]
    metrics: tuple[tuple[str, Unit | None, Direction | None], ...]
    # Each setting's key, with the role that the board is to give it.
    roles: tuple[tuple[str, Role | None], ...]


@dataclass(frozen=True, slots=True)
class _Declared:
    benchmark: BenchmarkIn
    address: str
    units: dict[str, Unit]
    # Whether two of the settings' keys are spellings of one key.
    has_synonyms: bool
    # Emptied once they have been given.
    warnings: list[Notice]


class RecordBuilder:
    """Makes the records of one file."""

    def __init__(self, options: ImportOptions) -> None:
        self._options = options
        self._given = [Setting(key, value) for key, value in given_settings(options).items()]
        self._replaced = {canonical_key(setting.key) for setting in self._given}
        self._new_names = new_names(options)
        self._renamed: set[str] = set()
        self._last_paper: PaperIn | None = None
        self._declare = lru_cache(maxsize=256)(self._declared)
        self._cite = lru_cache(maxsize=1024)(_paper)

    def records(self, finding: Finding) -> Iterator[Record | Skipped | Notice]:
        """The finding's paper and result, and whatever of it cannot be stored, with the reason."""
        options, where = self._options, finding.where
        dataset, method = options.benchmark or finding.dataset, options.method or finding.method
        if not dataset or not method:
            lacking = "benchmark" if not dataset else "method"
            yield Skipped(where=where, reason=f"No {lacking} is named. Name it with --{lacking}.")
            return
        reasons: list[str] = []
        measures = _measures(finding, options, reasons)
        paper = self._cite(finding.paper) if finding.paper and not options.paper else None
        if isinstance(paper, str):
            reasons.append(paper)
            paper = None
        for reason in reasons:
            yield Skipped(where=where, reason=reason)
        if not measures:
            return
        settings = self._settings(finding)
        try:
            declared = self._declare(self._shape(finding, dataset, measures, settings))
            fields: dict[str, object] = {
                "benchmark": declared.address,
                "method": self.rename(method),
                "values": {name: measure.value for name, measure in measures.items()},
                "config": {setting.key: setting.value for setting in settings},
                "paper_id": options.paper or (paper.id if paper else None),
                "provenance": finding.provenance,
                "evaluator": options.evaluator or finding.evaluator,
                "source_url": options.source_url or finding.source_url,
                "locator": finding.locator,
                "date": finding.date,
                "notes": finding.notes,
            }
            # Even an empty mapping takes time to validate.
            if spreads := {name: dict(m.uncertainty) for name, m in measures.items() if m.uncertainty}:
                fields["uncertainty"] = spreads
            if declared.units:
                fields["units"] = {name: unit for name, unit in declared.units.items() if name in measures}
            result = ResultIn.model_validate(fields)
        except ValidationError as error:
            yield Skipped(where=where, reason=summarise(faults_of(error.errors())))
            return
        if declared.has_synonyms and (len(result.config) < len(set(settings)) or _VOCABULARY.clash(result.config)):
            yield Skipped(where=where, reason="One setting is given twice, with different values.")
            return
        while declared.warnings:
            yield declared.warnings.pop(0)
        if paper and paper is not self._last_paper:
            self._last_paper = paper
            yield Record(where, paper)
        yield Record(
            where,
            result,
            declared.benchmark,
            finding.examples,
            finding.grades,
            position=finding.position,
            guessed_notes=[setting.key for setting in settings if setting.guessed_note],
            example_scores={name: m.example_scores for name, m in measures.items() if m.example_scores},
            measures=measures,
        )

    def rename(self, method: str) -> str:
        """A method's name after `--rename`."""
        if self._new_names and (old := fold(method)) in self._new_names:
            self._renamed.add(old)
            return self._new_names[old]
        return method

    def closing_warnings(self) -> Iterator[Notice]:
        """What can be said only once the whole file is read."""
        if unused := [pair for pair in self._options.rename if fold(_old_and_new(pair)[0]) not in self._renamed]:
            message = f"--rename {listing(unused)} changed nothing: the file has no method of that name."
            yield Notice(code="rename_unused", message=message)

    def _settings(self, finding: Finding) -> Sequence[Setting]:
        found = [setting for setting in finding.settings if setting.value is not None and setting.value != ""]
        if not self._given:
            return found
        return [setting for setting in found if canonical_key(setting.key) not in self._replaced] + self._given

    def _shape(
        self, finding: Finding, dataset: str, measures: dict[str, Measure], settings: Sequence[Setting]
    ) -> _Shape:
        metrics = [(name, measure.unit, measure.direction) for name, measure in measures.items()]
        # A gap in a row must not make another of its figures the score that the board opens on.
        main = finding.main_score
        if main and main.metric and main.metric not in measures and fold(main.metric) not in map(fold, measures):
            metrics.insert(0, (main.metric, main.unit, main.direction))
        return _Shape(
            dataset,
            self._options.task or (None if self._options.benchmark else finding.task),
            finding.benchmark_description,
            finding.benchmark_examples,
            tuple(finding.required_settings),
            tuple(metrics),
            tuple([(setting.key, None if setting.guessed_note else setting.role) for setting in settings]),
        )

    def _declared(self, shape: _Shape) -> _Declared:
        stated = [StatedMetric(*metric) for metric in shape.metrics]
        benchmark = BenchmarkIn.model_validate(
            {
                "dataset": shape.dataset,
                "task": shape.task,
                "description": shape.description,
                "examples": shape.examples,
                "required_settings": list(shape.required_settings),
                "roles": {
                    key: role for key, role in shape.roles if role not in (None, known_role(key) or Role.CONDITION)
                },
                **metric_fields(stated, benchmark_title(shape.task, shape.dataset), self._options),
            }
        )
        return _Declared(
            benchmark,
            benchmark.address,
            units={metric.name: metric.unit for metric in benchmark.metrics if metric.unit},
            has_synonyms=len({canonical_key(key) for key, _ in shape.roles}) < len(shape.roles),
            warnings=list(disputes(stated, benchmark.address, self._options)),
        )


def _measures(finding: Finding, options: ImportOptions, reasons: list[str]) -> dict[str, Measure]:
    """The finding's measures by metric. Why any is left out is added to `reasons`."""
    kept: dict[str, tuple[str, Measure]] = {}
    for measure in finding.measures:
        name = (measure.metric or options.metric or "").strip()
        if not name:
            reasons.append(f"The value {measure.value} has no metric. Name it with --metric.")
        elif (key := fold(name)) not in kept:
            kept[key] = name, _checked(name, measure, reasons) if measure.uncertainty else measure
        elif kept[key][1] != measure:
            reasons.append(f"'{name}' is given again, as {measure.value}; the first value is kept.")
    return dict(kept.values())


def _checked(name: str, measure: Measure, reasons: list[str]) -> Measure:
    """The measure, without its uncertainty if that is not valid."""
    try:
        Uncertainty.model_validate(dict(measure.uncertainty))
    except ValidationError as error:
        reasons.append(f"The uncertainty of '{name}' is left out: {summarise(faults_of(error.errors()))}")
        return replace(measure, uncertainty={})
    return measure


def given_settings(options: ImportOptions) -> dict[str, Scalar]:
    """The `--set` pairs."""
    pairs = (pair.partition("=") for pair in options.set)
    return {key.strip(): typed_setting(key, text.strip()) for key, _, text in pairs}


def new_names(options: ImportOptions) -> dict[str, str]:
    """The `--rename` pairs, by the folded old name."""
    return {fold(old): new for old, new in map(_old_and_new, options.rename)}


def _old_and_new(pair: str) -> tuple[str, str]:
    """Names may hold `=` themselves, as `kNN (k=5)` does, so the pair is split outside brackets."""
    signs = [index for index, character in enumerate(pair) if character == "="]
    at = next((index for index in signs if pair.count("(", 0, index) <= pair.count(")", 0, index)), signs[-1])
    return pair[:at].strip(), pair[at + 1 :].strip()


def _paper(cited: Citation) -> PaperIn | str | None:
    """The cited paper, or the reason that it is left out."""
    if not (cited.title or cited.url):
        return None
    try:
        paper = PaperIn(title=cited.title, url=cited.url, date=cited.date, code_url=cited.code_url)
    except ValidationError as error:
        return f"The paper is left out: {summarise(faults_of(error.errors()))}"
    return paper.model_copy(update={"id": paper_id(url=paper.url, title=paper.title)})
