"""An MTEB task file: one result for each split and each subset, such as a language. They are never averaged."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from statistics import stdev
from typing import Any

from pydantic import AliasChoices, Field

from app.domain.errors import Invalid
from app.domain.terms import Direction, Role, Unit
from app.importers.cells import quoted
from app.importers.credentials import without_credentials
from app.importers.findings import Finding, Format, Measure, Reading
from app.importers.source import Source
from app.importers.tools.arguments import Settings, check_repetition
from app.importers.tools.folders import MTEB_MODEL, is_mteb_task, mteb_folders
from app.importers.tools.shapes import Shape, listed, whole
from app.importers.tools.values import Values, check_metric_count, number_of
from app.schemas.imports.options import ImportOptions
from app.schemas.imports.reports import Skipped

_MAIN = "main_score"
_LABELS = ("hf_subset", "languages", "evaluation_time", "scores_per_experiment", "mteb_version", "v_measures")
# The old layout nests metrics under a similarity. MTEB's own conversion gives them these prefixes.
_SIMILARITIES = {"cos_sim": "cosine", **{name: name for name in ("euclidean", "manhattan", "dot", "max", "similarity")}}
# The main scores of MTEB's task types. Several metrics often equal `main_score`, and old files have none.
_LEADING = ("cosine_spearman", "ndcg_at_10", "v_measure", "map", "map_at_1000", "max_ap", "cosine_ap", "accuracy", "f1")
_FRACTIONS = re.compile(
    r"(?:(?:cosine|euclidean|manhattan|dot|max|similarity)_)?"
    r"(?:accuracy|f1|precision|recall|ap|ndcg|map|mrr|hit_rate|v_measure|lrap)(?:_weighted|_at_[0-9]+)?"
)
_DEVIATIONS = ("_stderr", "_std")
_UNKNOWN = re.compile(r"no_\w+_available|.* not available|external|unknown|main|")


class _Task(Shape, extra="allow"):
    name: str = Field(default="", validation_alias=AliasChoices("task_name", "mteb_dataset_name"))
    dataset_revision: str = ""
    mteb_version: str = ""
    date: str = ""
    scores: dict[str, Any] | None = None


class _Model(Shape):
    name: str = ""
    revision: str = ""
    n_parameters: Any = None
    embed_dim: Any = None
    similarity_fn_name: Any = None
    experiment_kwargs: dict[str, Any] = {}


def _recognises(source: Source) -> bool:
    return is_mteb_task(source) or (source.path.name == MTEB_MODEL and {"name", "revision"} <= source.head_keys)


def _read(source: Source, options: ImportOptions) -> Iterator[Reading]:
    if source.path.name == MTEB_MODEL:
        message = f"{MTEB_MODEL} only describes a model. Import its folder, which has a file for each task"
        raise Invalid.at(message=message, code="nothing_to_import")
    task, model = whole(_Task, source.json, "an MTEB task file"), _model(source)
    subsets = list(_subsets(task))
    if not subsets or (task.scores is None and not (task.name or task.mteb_version or is_mteb_task(source))):
        raise Invalid.at(message="The file is not an MTEB task file: it has no scores", code="wrong_format")
    if not model.name and not options.method:
        message = (
            f"An MTEB task file does not name its model. Import it with its {MTEB_MODEL} beside it, "
            "or from a folder called org__model, or name the model with --method"
        )
        raise Invalid.at(message=message)
    check_repetition(model, len(subsets))
    dated = Values("the task")
    date = dated.date(task.date)
    yield from dated.skipped
    for split, subset, scores in subsets:
        values = Values(f"split {quoted(split)}, subset {quoted(subset)}")
        if not isinstance(scores, dict):
            yield Skipped(where=values.where, reason="It is not a mapping of metrics to values.")
            continue
        measures = _measures(scores, values)
        yield from values.skipped or ([] if measures else [Skipped(where=values.where, reason="It has no scores.")])
        if measures:
            settings = _settings(task, model, split, subset)
            name = task.name or source.path.name.partition(".json")[0]
            yield Finding(
                values.where, name, model.name, measures, list(settings), withheld=settings.withheld, date=date
            )


def _known(text: str) -> str:
    return "" if _UNKNOWN.fullmatch(text) else text


def _model(source: Source) -> _Model:
    """From `model_meta.json`, and what that lacks from the folders `org__model/revision`."""
    meta = _Model()
    if MTEB_MODEL in source.beside:
        with source.beside[MTEB_MODEL]() as file:
            meta = whole(_Model, file.json, f"beside a valid {MTEB_MODEL}")
    folder, revision, _, experiment = (*mteb_folders(source.path), "", "", "", "")[:4]
    found = {
        "name": without_credentials(_known(meta.name) or _known(folder).replace("__", "/")),
        "revision": _known(meta.revision) or _known(revision),
        "experiment_kwargs": meta.experiment_kwargs or {"experiment": experiment},
    }
    return meta.model_copy(update=found)


def _subsets(task: _Task) -> Iterator[tuple[str, str, Any]]:
    """Each split and subset with its scores. The old layout has the splits at the top, and subsets only if several."""
    if task.scores is not None:
        for split, entries in task.scores.items():
            for entry in listed(entries):
                yield split, str(entry.get("hf_subset", "default")) if isinstance(entry, dict) else "default", entry
        return
    for split, scores in (task.model_extra or {}).items():
        if isinstance(scores, dict):
            nested = (key for key, value in scores.items() if isinstance(value, dict))
            subsets = [key for key in nested if key not in _SIMILARITIES and key not in _LABELS]
            yield from ((split, key, scores[key]) for key in subsets) if subsets else [(split, "default", scores)]


def _measures(scores: dict[str, Any], values: Values) -> list[Measure]:
    """The main score comes first, under its own name, so that a board opens on it."""
    raws = {key: value for key, value in scores.items() if key not in _LABELS}
    for similarity, prefix in _SIMILARITIES.items():
        if isinstance(raws.get(similarity), dict):
            raws |= {f"{prefix}_{key}": value for key, value in raws.pop(similarity).items()}
    if diagnostics := [name for name in raws if name.endswith("_threshold") or name.startswith("nauc_")]:
        values.skip(diagnostics[0], "Thresholds and nauc_* values are diagnostics, not scores of the task.")
        for name in diagnostics:
            del raws[name]
    check_metric_count(len(raws))
    repeats = [one for one in listed(scores.get("scores_per_experiment")) if isinstance(one, dict)]
    measures: dict[str, Measure] = {}
    for name, raw in raws.items():
        # Null and NaN mark a metric that does not apply, such as average precision with three classes.
        inapplicable = raw is None or (isinstance(raw, float) and math.isnan(raw))
        deviation = any(name.endswith(end) and name.removesuffix(end) in raws for end in _DEVIATIONS)
        if not inapplicable and not deviation and (measure := values.measure(name, raw)):
            fraction = _FRACTIONS.fullmatch(name) is not None
            measures[name] = replace(
                measure,
                unit=measure.unit or (Unit.FRACTION if fraction else None),
                direction=Direction.HIGHER if fraction or name == _MAIN else None,
                uncertainty=_spread(name, raws, repeats),
            )
    main = measures.get(_MAIN)
    candidates = [name for name, one in measures.items() if name != _MAIN and (main is None or one.value == main.value)]
    leading = min(candidates, key=lambda name: (*_LEADING, name).index(name), default=_MAIN)
    return sorted(measures.values(), key=lambda measure: measure.metric != leading)


def _spread(name: str, raws: dict[str, Any], repeats: list[dict[str, Any]]) -> dict[str, float]:
    each = [number for one in repeats if (number := number_of(one.get(name))) is not None]
    if len(each) > 1:
        return {"run_sd": stdev(each), "runs": len(each)}
    # Despite its name, `accuracy_stderr` is a deviation over a number of experiments that the file does not give.
    stated = (number_of(raws.get(name + end)) for end in _DEVIATIONS)
    return next(({"plus_minus": size} for size in stated if size is not None), {})


def _settings(task: _Task, model: _Model, split: str, subset: str) -> Settings:
    settings = Settings()
    settings.add(
        Role.MEASUREMENT,
        {
            "harness": "MTEB",
            "split": split,
            "hf_subset": None if subset == "default" else subset,
            "dataset revision": _known(task.dataset_revision),
        },
    )
    settings.add(Role.METHOD, {"model revision": model.revision, "parameters": number_of(model.n_parameters) or None})
    settings.add_model_arguments("model", model.experiment_kwargs, Role.METHOD)
    settings.add(
        Role.NOTE,
        {
            "embedding size": model.embed_dim,
            "similarity": model.similarity_fn_name,
            "library version": _known(task.mteb_version),
        },
    )
    return settings


FORMAT = Format("mteb", _recognises, _read)
