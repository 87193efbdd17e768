"""The settings of an Inspect result. An option that is not known to be bookkeeping keeps results apart."""

import re
from collections.abc import Mapping
from typing import Any

from app.domain.names import fold
from app.domain.terms import Role
from app.domain.vocabulary import canonical_key
from app.importers.tools.arguments import Settings, hashed, is_bookkeeping
from app.importers.tools.dataset_ids import dataset_id
from app.importers.tools.inspect_log import MEAN, Log, Score, Step

# How a run is scheduled, logged and shown, and what an error does to it. Samples that errors cost make a `subset`.
_BOOKKEEPING = (
    "notification", "fail_on_error", "continue_on_fail", "retry_on_error", "max_samples", "max_dataset_memory",
    "max_tasks", "max_subprocesses", "max_sandboxes", "sandbox_cleanup", "sandbox_prebuilt", "score_display",
    "acp_server", "trace",
)  # fmt: skip
_DEFAULTS = {"token_limit_type": "all", "sentinel_proxy": "off"}
_GRADER_KEY = re.compile(r"(?:grader|judge|grading|scorer|scoring)s?(?: (?:model|llm)s?)?(?: name)?")


def settings_of(log: Log, score: Score, scorer: str, subset: Mapping[str, object]) -> Settings:
    spec, config, reducer = log.eval, log.eval.config, log.reducer(score)
    steps = [*log.plan.steps, *filter(None, [log.plan.finish])]
    changes = [change for update in log.config_updates for change in update.changes if change.config != "concurrency"]
    settings = Settings()
    settings.add(
        Role.MEASUREMENT,
        {
            "harness": "Inspect",
            "task version": spec.task_version,
            "scorer": scorer,
            "reducer": None if reducer == MEAN else reducer,
            "repeats": config.epochs if config.epochs > 1 else None,
            "dataset id": dataset_id(spec.dataset.name),
            "dataset size": spec.dataset.samples or None,
            **subset,
            "solver": [step.solver.rpartition("/")[2] for step in steps],
            "prompt": hashed([_chosen(step) for step in steps]),
            "early stopping": log.results.early_stopping.get("manager"),
            "changed during the run": hashed([[one.name, one.value] for one in changes if _can_matter(one.name)]),
        },
    )
    options = {key: value for key, value in (config.model_extra or {}).items() if _can_matter(key)}
    settings.add_task_arguments("eval", {key: value for key, value in options.items() if value != _DEFAULTS.get(key)})
    settings.add_model_arguments("generation", spec.model_generate_config | log.plan.config, Role.MEASUREMENT)
    # Where a log lists every argument, defaults too, a flag that is off need not be recorded.
    complete = spec.task_args_passed is not None
    task_args = {key: value for key, value in spec.task_args.items() if not (complete and value is False)}
    params = {"grader" if key == "model" else key: value for key, value in score.params.items()}
    roles = {role if _is_grader(role) else f"{role} model": model for role, model in spec.model_roles.items()}
    # In the order in which Inspect chooses a grader.
    for origin, arguments in (("scorer", params), ("role", roles), ("task", task_args)):
        settings.add_task_arguments(origin, _with_models_named(arguments))
    settings.add(Role.MEASUREMENT, {"shots": log.named[1]})
    settings.add_model_arguments("model", spec.model_args, Role.CONDITION)
    settings.add(
        Role.NOTE,
        {
            "failed samples": log.failed or None,
            "sandbox type": spec.sandbox.get("type") if isinstance(spec.sandbox, dict) else None,
            "library version": spec.packages.get("inspect_ai"),
            "run id": spec.run_id,
        },
    )
    return settings


def _can_matter(option: str) -> bool:
    return option not in _BOOKKEEPING and not option.startswith("log_") and not is_bookkeeping(option)


def _chosen(step: Step) -> dict[str, Any]:
    """A step's parameters, without the defaults that only later releases write out."""
    params = step.params.items()
    return {key: value for key, value in params if value is not False and (key, value) != ("tool_calls", "loop")}


def _is_grader(key: str) -> bool:
    return canonical_key(key) == "grader" or (key != "scorer" and bool(_GRADER_KEY.fullmatch(fold(key))))


def _with_models_named(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """A model is logged as its name, or as an object with its name and how it generates."""
    named: dict[str, Any] = {}
    for spelling, value in arguments.items():
        key = "grader" if _is_grader(spelling) and named.get("grader") is None else spelling
        models = value if isinstance(value, list) else [value]
        if models and all(isinstance(model, dict) and "model" in model for model in models):
            names = [model["model"] for model in models]
            named[key] = names if len(names) > 1 else names[0]
            named[f"{key} config"] = hashed([_how_it_runs(model) for model in models])
        else:
            named[key] = value
    return named


def _how_it_runs(model: Mapping[str, Any]) -> dict[str, Any]:
    """A model's generation config and arguments, such as its revision, without how it is loaded or reached."""
    given = (part for part in (model.get("args"), model.get("config")) if isinstance(part, dict))
    return {key: value for part in given for key, value in part.items() if not is_bookkeeping(key)}
