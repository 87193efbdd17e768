"""Every Eval Ever records: one, a JSON array of them, or JSON Lines."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from app.domain.errors import Invalid
from app.domain.names import fold
from app.domain.terms import Provenance, Role
from app.importers.cells import quoted
from app.importers.findings import Finding, Format, Measure, Reading, Record
from app.importers.shots import without_shots
from app.importers.source import Source
from app.importers.tools.arguments import check_repetition, is_given
from app.importers.tools.benchmark_names import kept_apart
from app.importers.tools.eee_names import benchmark_of, is_one_benchmark, metric_of
from app.importers.tools.eee_record import LM_EVAL, Entry, Evaluation, known
from app.importers.tools.eee_scores import measure_of
from app.importers.tools.shapes import listed, part
from app.importers.tools.values import Values, number_of
from app.schemas.base import Notice
from app.schemas.imports.embedded import EMBEDDED_KEY, EmbeddedRecord
from app.schemas.imports.options import ImportOptions
from app.schemas.imports.reports import Skipped
from app.schemas.parsing import parse_json
from app.schemas.results.result import ResultIn

_TELLING = re.compile(r'"evaluation_results"\s*:\s*\[|"evaluation_id"\s*:\s*"')
_DESCRIBING = {"benchmark", "task", "method", "metric", "set", "unit", "direction", "evaluator", "paper", "source_url"}


def _recognises(source: Source) -> bool:
    telling = source.head_keys & {"schema_version", "model_info", "score_details"}
    return bool(telling and _TELLING.search(source.head_text))


def _read(source: Source, options: ImportOptions) -> Iterator[Reading]:
    return kept_apart((found for where, raw in _documents(source) for found in _record(where, raw, options)), options)


def _documents(source: Source) -> Iterator[tuple[str, Any]]:
    first = next((line.strip() for line in source.lines() if not line.isspace()), "")
    lined = first.startswith("{") and first.endswith("}")
    numbered = source.json_lines() if lined else enumerate(listed(source.json), start=1)
    return ((f"record {number}", raw) for number, raw in numbered)


def _record(where: str, raw: Any, options: ImportOptions) -> Iterator[Reading]:
    if isinstance(raw, dict) and "sample_id" in raw:
        raise Invalid.at(message="The file holds single samples, not results. Import the record that refers to it")
    record = part(Evaluation, raw, where)
    if isinstance(record, Skipped):
        yield record
        return
    if not record.evaluation_results:
        yield Skipped(where=where, reason="The record has no results.")
    entries: dict[str, Entry] = {}
    for number, result in enumerate(record.evaluation_results, start=1):
        entry = part(Entry, result, place := f"{where}, result {number}")
        if isinstance(entry, Skipped):
            yield entry
        else:
            entries[place] = entry
    check_repetition((record.model_info, record.source_data), len(entries))
    carried = record.source_metadata.additional_details.get(EMBEDDED_KEY)
    if (
        isinstance(carried, str)
        and len(entries) == 1
        and not options.model_dump(include=_DESCRIBING, exclude_defaults=True)
    ):
        yield from _our_own(where, carried, record, *entries.values())
    else:
        yield from _findings(record, entries, options)


def _our_own(where: str, text: str, record: Evaluation, entry: Entry) -> Iterator[Reading]:
    """A record that Likewise exported comes back whole. Its standard fields still decide the method and the score."""
    carried = part(EmbeddedRecord, parse_json(text), where)
    score, metric = number_of(entry.score_details.score), entry.metric_config.metric_name
    if isinstance(carried, Skipped) or score is None:
        yield carried if isinstance(carried, Skipped) else Skipped(where=where, reason="The score is not a number.")
        return
    fields = carried.result.model_dump()
    fields["method"] = record.model_info.id
    if metric in carried.result.values:
        fields["values"][metric] = score
    result = part(ResultIn, fields, where)
    # On its own, the benchmark counts as stated, so its roles are declarations and not a reader's guesses.
    yield Record(where, carried.benchmark)
    yield from (Record(where, paper) for paper in carried.papers)
    yield result if isinstance(result, Skipped) else Record(where, result, carried.benchmark)


def _findings(record: Evaluation, entries: dict[str, Entry], options: ImportOptions) -> Iterator[Reading]:
    """The metrics of one benchmark under the same settings make one result."""
    origin = record.source_metadata
    evaluator = known(origin.source_organization_name)
    independent = origin.evaluator_relationship == "third_party" and (evaluator or options.evaluator)
    one_benchmark = is_one_benchmark(record, entries.values())
    results: dict[object, tuple[Finding, list[Measure]]] = {}
    for where, entry in entries.items():
        values, data = Values(where), record.data(entry)
        benchmark, shots = without_shots(benchmark_of(record, entry, one_benchmark=one_benchmark))
        examples = len(data.sample_ids) or None
        measure = measure_of(entry, metric_of(entry, benchmark), examples, values)
        date = values.date(entry.evaluation_timestamp or record.evaluation_timestamp)
        yield from values.skipped
        if measure is None:
            continue
        settings = record.settings(entry)
        settings.add(Role.MEASUREMENT, {"shots": shots})
        # The converter drops the shots of a likelihood task. One harness then does not show one protocol.
        shown = record.harness != LM_EVAL or "shots" in settings or is_given("shots", options)
        settings.add(Role.MEASUREMENT, {"harness" if shown else "eval library": record.harness})
        if not shown:
            message = f"The record does not say with how many shots {quoted(benchmark)} was run. Give --set shots=N."
            yield Notice(code="shots_not_recorded", message=message)
        finding = Finding(
            where,
            benchmark,
            record.method,
            (),
            tuple(settings),
            provenance=Provenance.THIRD_PARTY if independent else None,
            evaluator=evaluator,
            withheld=settings.withheld,
            date=date,
            notes=values.notes,
            examples=examples,
        )
        results.setdefault((fold(benchmark), finding.settings, date), (finding, []))[1].append(measure)
    yield from (replace(finding, measures=measures) for finding, measures in results.values())


FORMAT = Format("eee", _recognises, _read)
