"""What OpenAI's simple-evals writes: a summary, and an `_allresults.json` that may hold each criterion's grade."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import PureWindowsPath
from typing import Any

from app.domain.errors import Invalid
from app.domain.names import fold
from app.domain.terms import Direction, Unit
from app.domain.vocabulary import canonical_key
from app.importers.findings import Finding, Format, Measure, Reading, Setting
from app.importers.records import given_settings
from app.importers.source import Source
from app.importers.tools import simple_evals_grades
from app.importers.tools.values import Values, check_metric_count, number_of
from app.schemas.base import Notice
from app.schemas.imports.options import ImportOptions


@dataclass(frozen=True, slots=True)
class _Eval:
    dataset: str | None
    examples: int | None = None
    # A model grades it.
    graded: bool = False
    # Its other figures are the score over parts of it.
    in_parts: bool = False


# A name comes before any that it starts with.
_EVALS = {
    "healthbench_hard": _Eval("HealthBench Hard", 1000, graded=True, in_parts=True),
    "healthbench_consensus": _Eval("HealthBench Consensus", 3671, graded=True, in_parts=True),
    "healthbench_professional": _Eval("HealthBench Professional", 525, graded=True, in_parts=True),
    "healthbench_meta": _Eval(None),
    "healthbench": _Eval("HealthBench", 5000, graded=True, in_parts=True),
    "simpleqa": _Eval("SimpleQA", graded=True),
    "browsecomp": _Eval("BrowseComp", graded=True),
    "mmlu": _Eval("MMLU", in_parts=True),
    "mgsm": _Eval("MGSM", in_parts=True),
    "gpqa": _Eval("GPQA"),
    "math": _Eval("MATH"),
    "drop": _Eval("DROP"),
    "humaneval": _Eval("HumanEval"),
}
_NAME = re.compile(
    rf"(?:(?P<eval>{'|'.join(_EVALS)})_)?(?P<model>.*?)(?:_(?P<day>[0-9]{{8}})_[0-9]{{6}})?(?P<debug>_DEBUG)?"
    r"(?:_allresults)?(?: \([0-9]+\))?(?:\.json)?(?:\.gz)?",
    re.IGNORECASE | re.DOTALL,
)
# A summary is one flat object. The full file is known by the first of its long lists.
_SUMMARY = re.compile(r'\{[^{}\[\]]*:(?:std|bootstrap_std|n_samples)"\s*:')
_FULL = re.compile(
    r'\{\s*(?:"(?:score|metrics|metadata)"\s*:\s*(?:\{[^{}]*\}|[\w.+-]+)\s*,\s*){0,3}'
    r'(?:"(?:htmls|convos)"\s*:\s*\[|"metadata"\s*:\s*\{\s*"example_level_metadata")'
)
_STATISTICS = ("bootstrap_std", "n_samples", "std")
_OVERALL = "overall_score"


def _read(source: Source, options: ImportOptions) -> Iterator[Reading]:
    content, named = source.json, _NAME.fullmatch(PureWindowsPath(source.name).name)
    if not isinstance(content, dict) or "score" not in content or named is None:
        raise Invalid.at(message="The file is not from simple-evals: it has no 'score'", code="wrong_format")
    full = isinstance(content.get("metrics"), dict)
    figures = content["metrics"] | {"score": content["score"]} if full else content
    check_metric_count(len(figures))
    name = (named["eval"] or "").lower()
    if name == "healthbench_meta" or any("pairwise_model_f1" in key for key in figures):
        message = "A _meta run measures a grader, not a model. Record its agreement as a study, with POST /studies"
        raise Invalid.at(message=message, code="nothing_to_import")
    known = _EVALS.get(name, _Eval(None, graded=_OVERALL in figures, in_parts=_OVERALL in figures))
    if options.benchmark and fold(options.benchmark) != fold(known.dataset or ""):
        known = replace(known, examples=None)

    values, headline = Values("summary"), _OVERALL if _OVERALL in figures else "score"
    finding = Finding(
        where="summary",
        dataset=known.dataset,
        method=named["model"] if name else None,
        measures=[],
        date=values.date(named["day"]),
        benchmark_examples=known.examples,
        required_settings=["grader"] if known.graded else [],
    )
    if full and (grades := simple_evals_grades.grades_in(content.get("metadata"))):
        finding = yield from simple_evals_grades.rescored(finding, grades, figures, options.metric or headline)
    else:
        finding = _summarised(finding, known, figures, headline, options.metric or headline, values)
    if full:
        values.skip("htmls, convos, metadata", "Prompts, answers, explanations and token counts are not stored.")
    partial = finding.examples and known.examples and finding.examples < known.examples
    subset = finding.examples if partial else "debug" if named["debug"] else None
    yield from values.skipped
    yield replace(finding, settings=[Setting("harness", "simple-evals"), Setting("subset", subset)])
    yield from _grader_notice(known, options)


def _summarised(
    finding: Finding, known: _Eval, figures: Mapping[str, Any], headline: str, shown_as: str, values: Values
) -> Finding:
    statistics: dict[str, dict[str, Any]] = {headline: {}}
    for key, raw in figures.items():
        metric, _, statistic = key.rpartition(":")
        if statistic in _STATISTICS and metric in figures:
            statistics.setdefault(metric, {})[statistic] = raw
        else:
            statistics.setdefault(key, {})
    if headline != "score" and figures["score"] == figures[headline]:
        del statistics["score"]
        values.skip("score", f"With its statistics, it repeats '{headline}'.")
    responses = _count(figures.get(f"{headline}:n_samples"))
    repeated = bool(responses and known.examples and responses > known.examples)
    measures = []
    for metric, stated in statistics.items():
        if measure := values.measure(metric, figures[metric]):
            if metric == headline or (known.in_parts and metric != "chars"):
                measure = replace(measure, unit=measure.unit or Unit.FRACTION, direction=Direction.HIGHER)
            measure = _with_uncertainty(measure, stated, values, repeated=repeated)
            measures.append(replace(measure, metric=shown_as) if metric == headline else measure)
        else:
            for statistic in stated:
                values.skip(f"{metric}:{statistic}", "The value that it describes is not stored.")
    return replace(finding, measures=measures, examples=None if repeated else responses, notes=values.notes)


def _with_uncertainty(measure: Measure, stated: Mapping[str, Any], values: Values, *, repeated: bool) -> Measure:
    uncertainty = dict(measure.uncertainty)
    for statistic, raw in stated.items():
        key, number = f"{measure.metric}:{statistic}", _count(raw) if statistic == "n_samples" else number_of(raw)
        if statistic == "std":
            values.skip(key, "The deviation among examples is neither a standard error nor a deviation over runs.")
        elif repeated:
            values.skip(key, "It counts each repeat as an example. The _allresults.json file gives the right figure.")
        elif number is None:
            values.skip(key, "The value is not a usable number.")
        else:
            uncertainty["examples" if statistic == "n_samples" else "stderr"] = number
    return replace(measure, uncertainty=uncertainty)


def _count(raw: Any) -> int | None:
    number = number_of(raw)
    return int(number) if number and number > 0 and number.is_integer() else None


def _grader_notice(known: _Eval, options: ImportOptions) -> Iterator[Notice]:
    if known.graded and "grader" not in map(canonical_key, given_settings(options)):
        message = (
            "simple-evals does not record its grader. Name it with --set grader=NAME, to rank the result with others."
        )
        yield Notice(code="required_setting_missing", message=message)


FORMAT = Format("simple-evals", lambda s: bool(_SUMMARY.match(s.head_text) or _FULL.match(s.head_text)), _read)
