"""The results file of lighteval, and of the harness's fork behind the first Open LLM Leaderboard."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from app.domain.errors import Invalid
from app.domain.terms import Direction, Role, Unit
from app.importers.cells import quoted
from app.importers.findings import Finding, Format, Measure, Reading
from app.importers.source import Source
from app.importers.tools.arguments import Settings, check_repetition, hashed
from app.importers.tools.benchmark_names import kept_apart
from app.importers.tools.lighteval_run import Run, TaskConfig
from app.importers.tools.shapes import whole
from app.importers.tools.values import Values, number_of
from app.schemas.imports.options import ImportOptions
from app.schemas.imports.reports import Skipped

_FIRST_TASK = re.compile(r'"results"\s*:\s*\{\s*(?:"all"\s*:\s*\{[^{}]*\}\s*,\s*)?"[^"|]*\|[^"]*"\s*:')
# `task|shots`, formerly `suite|task|shots`.
_KEY = re.compile(r"(?:(?P<suite>[^|]*)\|)??(?P<task>[^|]+)\|(?P<shots>[0-9]{1,4})(?:\|[01])?")
_AVERAGE = ":_average"
_FRACTIONS = re.compile(
    r"acc(?:_\w+)?|\w+_acc|p?q?em|exact_match|extractive_match|(?:truthfulqa_)?mc[12]"
    r"|(?:\w+_)?(?:maj|pass|avg)(?:@|_at_).*"
)


class _Task(NamedTuple):
    suite: str | None
    name: str
    shots: int | None


def _recognises(source: Source) -> bool:
    head = source.head_text
    return head.startswith("{") and ("config_general" in source.head_keys or bool(_FIRST_TASK.search(head)))


def _read(source: Source, options: ImportOptions) -> Iterator[Reading]:
    run = whole(Run, source.json, "a lighteval results file")
    if not run.results:
        raise Invalid.at(message="The run has no results", code="nothing_to_import")
    largest_task = max(map(repr, run.config_tasks.values()), key=len, default="")
    check_repetition((run.general, largest_task), len(run.results))
    return kept_apart(_tasks(run), options)


def _parsed(key: str) -> _Task:
    found = _KEY.fullmatch(key)
    return _Task(found["suite"], found["task"], int(found["shots"])) if found else _Task(None, key, None)


def _tasks(run: Run) -> Iterator[Reading]:
    subtasks: defaultdict[_Task, list[str]] = defaultdict(list)
    for key in sorted(run.results):
        if not (task := _parsed(key)).name.endswith(_AVERAGE):
            subtasks[task._replace(name=task.name.partition(":")[0] + _AVERAGE)].append(key)
    for key, scores in run.results.items():
        task, values = _parsed(key), Values(f"task {quoted(key)}")
        averaged = task.name.endswith(_AVERAGE)
        if not isinstance(scores, dict):
            yield Skipped(where=values.where, reason="It is not a mapping of metrics to values.")
        elif key == "all" or (averaged and task not in subtasks):
            yield Skipped(where=values.where, reason="An average over whichever tasks were run is no benchmark.")
        else:
            yield from _result(run, task, subtasks[task] if averaged else [key], scores, values)


def _result(run: Run, task: _Task, keys: list[str], scores: dict[str, Any], values: Values) -> Iterator[Reading]:
    """`keys` are the subtasks of an average, or the task's own key."""
    averaged = task.name.endswith(_AVERAGE)
    size, examples = (None, None) if averaged else run.sizes(keys[0])
    measures = list(_measures(scores, run.task(keys[0]), examples, values, averaged=averaged))
    yield from values.skipped or ([] if measures else [Skipped(where=values.where, reason="It has no scores.")])
    if not measures:
        return
    settings = Settings()
    settings.add(Role.MEASUREMENT, {"harness": "lighteval", "suite": task.suite, "shots": task.shots})
    if averaged:
        # Two averages are alike only if they have the same subtasks, each run the same way.
        each = {_parsed(key).name: run.task_settings(key, task.shots) for key in keys}
        settings.add(Role.MEASUREMENT, {"subtask count": len(keys), "subtasks": hashed([list(each), each])})
    else:
        settings.add_task_arguments("task", run.task_settings(keys[0], task.shots))
    run.add_model(settings)
    yield Finding(
        values.where,
        f"{task.name.removesuffix(_AVERAGE)} (average)" if averaged else task.name,
        run.model,
        measures,
        list(settings),
        withheld=settings.withheld,
        notes=values.notes,
        examples=examples,
        benchmark_examples=size,
    )


def _measures(
    scores: dict[str, Any], config: TaskConfig, examples: int | None, values: Values, *, averaged: bool
) -> Iterator[Measure]:
    for name, raw in scores.items():
        if name.endswith("_stderr") and name.removesuffix("_stderr") in scores:
            if averaged:
                values.skip(name, "The mean of the subtasks' standard errors is not the standard error of their mean.")
        elif measure := values.measure(name, raw):
            stderr = None if averaged else number_of(scores.get(f"{name}_stderr"))
            fraction = bool(_FRACTIONS.fullmatch(name))
            yield replace(
                measure,
                unit=measure.unit or (Unit.FRACTION if fraction else None),
                direction=config.directions.get(name, Direction.HIGHER if fraction else None),
                uncertainty={kind: n for kind, n in (("stderr", stderr), ("examples", examples)) if n is not None},
            )


FORMAT = Format("lighteval", _recognises, _read)
