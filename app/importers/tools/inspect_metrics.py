"""The metrics of an Inspect score: which are figures, and which are the uncertainty of another."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from app.domain.terms import Direction, Unit
from app.importers.findings import Measure
from app.importers.tools.inspect_log import Metric, Score
from app.importers.tools.values import Values, number_of

_STANDARD_ERRORS = ("stderr", "bootstrap_stderr", "bootstrap_std")
_MEANS = ("accuracy", "mean", "acc", "all")
_INTERVALS = ("ci", "ci_wilson")
_BOUND = re.compile(r"(?:ci_(?:wilson_)?)?(lower|upper)[0-9]*")
# Inspect's own scorers, which give each sample a value from 0 to 1.
_GRADING_SCORERS = (
    "answer", "choice", "exact", "f1", "includes", "match", "math", "model_graded_fact", "model_graded_qa", "pattern",
)  # fmt: skip
_DEFAULT_LEVEL = 0.95
# No mean of values from 0 to 1 has a larger standard error.
_LARGEST_ERROR = 0.5


@dataclass(frozen=True, slots=True)
class Figure:
    measure: Measure
    # It is the plain mean of all the samples' values.
    is_mean: bool
    metric: Metric


def figures_of(score: Score, scorer: str, examples: int | None, values: Values) -> Iterator[Figure]:
    """A score's figures, the overall one first."""
    metrics = {key.removeprefix("inspect_ai/"): metric for key, metric in score.metrics.items()}
    twins = _unlabelled_errors(metrics)
    spreads = {key for key, metric in metrics.items() if key in twins or _is_error(key, metric) or _bound(key, metrics)}
    names = _names({key: metric for key, metric in metrics.items() if key not in spreads})
    uncertainty: dict[str, dict[str, float]] = {key: {} for key in names}
    keys = {name: key for key, name in names.items()}
    # A clustered error allows for samples that belong together, so it is taken before a plain one.
    for key in sorted(spreads, key=lambda key: (not metrics[key].clustered, "bootstrap" in key, len(key), key)):
        metric, bound = metrics[key], _bound(key, metrics)
        owner = twins.get(key) or next((keys[name] for name in _owners(key, metric, bound) if name in keys), None)
        if owner is None and not metric.grouped:
            names[key], uncertainty[key] = key, {}
        elif owner is None or (bound or "stderr") in uncertainty[owner]:
            values.skip(key, "A figure keeps one standard error and one interval, and this is another's or a second.")
        elif (number := number_of(metric.value)) is not None:
            uncertainty[owner][bound or "stderr"] = number
            if bound:
                uncertainty[owner].setdefault("level", number_of(metric.params.get("level")) or _DEFAULT_LEVEL)

    prefix = f"{score.name} " if score.scorer and score.name != score.scorer else ""
    for key in sorted(names, key=lambda key: names[key] != metrics[key].overall_label):
        metric = metrics[key]
        if measure := values.measure(prefix + names[key], metric.value):
            sliced = metric.grouped or ("all" in names and not metric.params and key not in spreads)
            kind = metric.inner or ("mean" if sliced and key not in ("std", "var") else key.rstrip("0123456789"))
            overall = not sliced or names[key] == metric.overall_label or key in _MEANS
            fraction = kind == "accuracy" or (kind == "mean" and scorer in _GRADING_SCORERS)
            neutral = key in spreads or kind in ("std", "var")
            measure = replace(
                measure,
                unit=measure.unit or (Unit.FRACTION if fraction else None),
                direction=Direction.HIGHER if fraction else Direction.NEUTRAL if neutral else None,
                uncertainty=uncertainty[key] | ({"examples": examples} if examples and overall else {}),
            )
            yield Figure(measure, overall and kind in _MEANS and metric.params.get("all") != "groups", metric)


def _names(metrics: Mapping[str, Metric]) -> dict[str, str]:
    """A slice is called by its own name, without the number that Inspect adds to a key that is taken."""
    names: dict[str, str] = {}
    taken = set(metrics)
    for key, metric in metrics.items():
        names[key] = metric.name if metric.grouped and metric.name and metric.name not in taken else key
        taken.add(names[key])
    return names


def _is_error(key: str, metric: Metric) -> bool:
    return (metric.inner or key.rstrip("0123456789")).endswith(_STANDARD_ERRORS)


def _bound(key: str, metrics: Mapping[str, Metric]) -> str | None:
    """`low` or `high`, for an end of a confidence interval."""
    found, metric = _BOUND.fullmatch(key), metrics[key]
    paired = not metric.group and not metric.grouped and "all" not in metrics and {"lower", "upper"} <= metrics.keys()
    if found and (metric.group in _INTERVALS or key.startswith("ci_") or paired):
        return "low" if found[1] == "lower" else "high"
    return None


def _owners(key: str, metric: Metric, bound: str | None) -> list[str]:
    """The names that the figure of a standard error or a bound may have, the likeliest first."""
    if bound:
        return list(_MEANS)
    if metric.grouped:
        return [metric.name, *(_MEANS if metric.name == metric.overall_label else ())]
    plain = key.rstrip("0123456789")
    stem = next(plain.removesuffix(end) for end in reversed(_STANDARD_ERRORS) if plain.endswith(end))
    return [stem.rstrip("_/"), *(stem + mean for mean in _MEANS)]


def _unlabelled_errors(metrics: Mapping[str, Metric]) -> dict[str, str]:
    """Older logs do not say what a grouped metric is. After `all` and its slices, `all2` and theirs are the errors."""
    twins = {f"{key}2": key for key in metrics if f"{key}2" in metrics}
    sizes = [number_of(metrics[twin].value) for twin in twins]
    plausible = all(size is not None and 0 <= size <= _LARGEST_ERROR for size in sizes)
    return twins if "all2" in twins and not metrics["all2"].inner and plausible else {}
