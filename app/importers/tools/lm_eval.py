"""The results file of lm-evaluation-harness 0.3 and 0.4: one result for each task and each group of tasks."""

import re
from collections.abc import Iterator
from dataclasses import replace
from math import isclose
from statistics import fmean
from typing import Any

from app.domain.errors import Invalid
from app.domain.terms import Direction, Role, Unit
from app.importers.cells import quoted
from app.importers.findings import Finding, Format, Measure, Reading
from app.importers.shots import without_shots
from app.importers.source import Source
from app.importers.tools import lighteval
from app.importers.tools.arguments import check_repetition, subset_warning
from app.importers.tools.benchmark_names import kept_apart
from app.importers.tools.lm_eval_run import Run
from app.importers.tools.lm_eval_samples import Samples
from app.importers.tools.shapes import whole
from app.importers.tools.values import Values, number_of
from app.schemas.base import Notice
from app.schemas.fields import LARGEST
from app.schemas.imports.options import ImportOptions
from app.schemas.imports.reports import Skipped

_RESULTS = re.compile(r'"results"\s*:\s*\{')
_METRIC_KEY = re.compile(r'(?:_stderr(?:,[^"]{1,200})?|,none)"\s*:')
_LABELS = ("alias", "name", "samples", "sample_len", "sample_count", "")
_DIRECTIONS = {True: Direction.HIGHER, False: Direction.LOWER, None: None}
_FRACTIONS = re.compile(r"acc(?:_(?:norm|bytes|all|mutual_info))?|\w+_acc|pct_stereotype|mc[12]|pass(?:@|_at_)[0-9]+")
_UNWEIGHTED = "The figure is a mean of tasks, not of documents."


def _recognises(source: Source) -> bool:
    keys, head = source.head_keys, source.head_text
    if not head.startswith("{"):
        return False
    telling = keys & {"versions", "n-shot", "group_subtasks", "model_args"} or _METRIC_KEY.search(head)
    return bool(telling and _RESULTS.search(head)) or {"model_args", "bootstrap_iters"} <= keys


def _read(source: Source, options: ImportOptions) -> Iterator[Reading]:
    if lighteval.FORMAT.recognises(source):
        # `--format lm-eval` has always read these.
        yield from lighteval.FORMAT.read(source, options)
        return
    run = whole(Run, source.json, "an lm-evaluation-harness results file")
    if not run.results:
        raise Invalid.at(message="The run has no results", code="nothing_to_import")
    check_repetition(run.config.model_dump(exclude={"samples", "description_dict"}), len(run.results) + len(run.groups))
    if run.model_is_made_up and not options.method:
        message = (
            f"The harness made up the name {quoted(run.model_name)}, as no model argument gave one, and may give "
            "it to other models too. Name the model with --method."
        )
        yield Notice(code="model_not_named", message=message)
    yield from kept_apart(_tasks(run, Samples(run, source), options), options)


def _tasks(run: Run, samples: Samples, options: ImportOptions) -> Iterator[Reading]:
    dated = Values("the run")
    date = dated.date(run.date)
    yield from dated.skipped
    for task, scores in (run.groups | run.results).items():
        values = Values(f"task {quoted(task)}")
        if not isinstance(scores, dict):
            yield Skipped(where=values.where, reason="It is not a mapping of metrics to values.")
            continue
        groups, leaves = run.tree(task)
        size, examples = run.sizes(leaves)
        measures = dict(_measures(run, task, leaves, scores, values))
        unweighted = bool(groups) and any(_is_unweighted(run, task, key, one.value) for key, one in measures.items())
        if samples.cover(leaves):
            for key, measure in measures.items():
                found = _UNWEIGHTED if unweighted else samples.scores(leaves, key, pooled=bool(groups))
                measures[key] = values.with_examples(measure, found)
        yield from values.skipped
        if measures:
            settings = run.settings(task, groups, leaves)
            settings.add(Role.MEASUREMENT, {"aggregation": "unweighted mean" if unweighted else None})
            yield from subset_warning(settings, options)
            yield Finding(
                values.where,
                without_shots(task)[0],
                run.model,
                list(measures.values()),
                list(settings),
                withheld=settings.withheld,
                date=date,
                notes=values.notes,
                examples=examples,
                benchmark_examples=size,
            )


def _measures(
    run: Run, task: str, leaves: list[str], scores: dict[str, Any], values: Values
) -> Iterator[tuple[str, Measure]]:
    """Keys are `metric` in 0.3 and `metric,filter` in 0.4. Each filter scores the answers its own way."""
    higher, examples = run.higher_is_better.get(task) or {}, run.sizes(leaves)[1]
    # A task with scoring code of its own may give an `exact_match` out of 100.
    built_in = all(run.task(leaf).metric_list and not run.task(leaf).process_results for leaf in leaves)
    for key, raw in scores.items():
        metric, comma, filter = key.partition(",")
        stderr_of = metric.removesuffix("_stderr") + comma + filter
        if key.strip() in _LABELS or (stderr_of != key and stderr_of in scores):
            continue
        if metric == "bypass":
            values.skip(metric, "A run with --predict_only is not scored, and this is its placeholder.")
        elif measure := values.measure(metric if filter in ("", "none") else f"{metric} ({filter})", raw):
            stderr = number_of(scores.get(f"{metric}_stderr{comma}{filter}"))
            spread = {name: size for name, size in (("stderr", stderr), ("examples", examples)) if size is not None}
            fraction = _FRACTIONS.fullmatch(metric) or (metric == "exact_match" and built_in)
            unit = measure.unit or (Unit.FRACTION if fraction else None)
            yield key, replace(measure, unit=unit, direction=_DIRECTIONS[higher.get(metric)], uncertainty=spread)


def _is_unweighted(run: Run, group: str, key: str, value: float) -> bool:
    """The file does not say how a group weighs its members. Their figures show it, unless both ways agree."""
    figures, weights = [], []
    for member in run.members(group):
        scores = run.results.get(member) or run.groups.get(member)
        figure, examples = (
            number_of(scores.get(key)) if isinstance(scores, dict) else None,
            run.sizes(run.tree(member)[1])[1],
        )
        if figure is None or examples is None or examples > LARGEST:
            return False
        figures.append(figure)
        weights.append(examples)
    return isclose(value, fmean(figures), abs_tol=1e-9) and not isclose(value, fmean(figures, weights), abs_tol=1e-9)


FORMAT = Format("lm-eval", _recognises, _read)
