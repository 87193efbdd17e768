"""The results file of lm-evaluation-harness 0.3 and 0.4: one result for each task and each group of tasks."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from app.domain.errors import Invalid
from app.domain.terms import Direction
from app.importers.cells import quoted
from app.importers.findings import Finding, Format, Measure, Reading
from app.importers.source import Source
from app.importers.tools.benchmark_names import kept_apart
from app.importers.tools.lm_eval_run import Run
from app.importers.tools.shapes import whole
from app.importers.tools.values import Values, number_of
from app.schemas.imports.options import ImportOptions
from app.schemas.imports.reports import Skipped

_RESULTS = re.compile(r'"results"\s*:\s*\{')
_METRIC_KEY = re.compile(r'(?:_stderr(?:,[^"]+)?|,none)"\s*:')
_LABELS = ("alias", "name", "samples", "sample_len", "sample_count", "")
_DIRECTIONS = {True: Direction.HIGHER, False: Direction.LOWER, None: None}


def _recognises(source: Source) -> bool:
    keys, head = source.head_keys, source.head_text
    if not head.startswith("{"):
        return False
    telling = keys & {"versions", "n-shot", "group_subtasks", "model_args"} or _METRIC_KEY.search(head)
    return bool(telling and _RESULTS.search(head)) or {"model_args", "bootstrap_iters"} <= keys


def _read(source: Source, options: ImportOptions) -> Iterator[Reading]:
    run = whole(Run, source.json, "an lm-evaluation-harness results file")
    if not run.results:
        raise Invalid.at(message="The run has no results", code="nothing_to_import")
    return kept_apart(_tasks(run), options)


def _tasks(run: Run) -> Iterator[Reading]:
    dated = Values("the run")
    date = dated.date(run.date)
    yield from dated.skipped
    for task, scores in (run.groups | run.results).items():
        values = Values(f"task {quoted(task)}")
        if not isinstance(scores, dict):
            yield Skipped(where=values.where, reason="It is not a mapping of metrics to values.")
            continue
        if task == "all" and run.config_general:
            yield Skipped(where=values.where, reason="An average over whichever tasks were run is no benchmark.")
            continue
        size, examples = run.sizes(task)
        measures = list(_measures(scores, run.higher_is_better.get(task) or {}, examples, values))
        yield from values.skipped
        if measures:
            settings = run.settings(task)
            yield Finding(
                values.where,
                run.benchmark(task),
                run.model,
                measures,
                list(settings),
                withheld=settings.withheld,
                date=date,
                notes=values.notes,
                examples=examples,
                benchmark_examples=size,
            )


def _measures(
    scores: dict[str, Any], higher: dict[str, bool | None], examples: int | None, values: Values
) -> Iterator[Measure]:
    """Keys are `metric` in 0.3 and `metric,filter` in 0.4. Each filter scores the answers its own way."""
    for key, raw in scores.items():
        metric, comma, filter = key.partition(",")
        stderr_of = metric.removesuffix("_stderr") + comma + filter
        if key.strip() in _LABELS or (stderr_of != key and stderr_of in scores):
            continue
        if measure := values.measure(metric if filter in ("", "none") else f"{metric} ({filter})", raw):
            stderr = number_of(scores.get(f"{metric}_stderr{comma}{filter}"))
            spread = {name: size for name, size in (("stderr", stderr), ("examples", examples)) if size is not None}
            yield replace(measure, direction=_DIRECTIONS[higher.get(metric)], uncertainty=spread)


FORMAT = Format("lm-eval", _recognises, _read)
