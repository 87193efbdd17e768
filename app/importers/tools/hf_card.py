"""The `model-index` in the front matter of a Hugging Face model card."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

from pydantic import AliasChoices, Field

from app.domain.errors import Invalid
from app.domain.names import fold
from app.domain.terms import Role
from app.importers.findings import Finding, Format, Measure, Reading
from app.importers.shots import without_shots
from app.importers.source import Source
from app.importers.tools.arguments import Settings, check_repetition, typed
from app.importers.tools.benchmark_names import kept_apart
from app.importers.tools.dataset_ids import dataset_id
from app.importers.tools.shapes import Shape, listed, part, whole
from app.importers.tools.values import Values, decimal_of
from app.importers.yaml_text import parse_yaml
from app.schemas.imports.options import ImportOptions
from app.schemas.imports.reports import Skipped

_FENCE = re.compile(r"^---[ \t]*$", re.MULTILINE)
_INDEX = re.compile(r"""^["']?model[-_]index["']? *:""", re.MULTILINE)
_DEFAULT_CONFIG = re.compile(r" ?\(default\)$", re.IGNORECASE)
_NOT_ALPHANUMERIC = re.compile(r"[\W_]")


class _Named(Shape):
    name: str = ""
    type: str = ""
    config: str = ""
    args: Any = None


class _Dataset(_Named):
    split: str = ""
    revision: str = ""


class _Metric(_Named):
    value: Any = None
    verified: bool = False


class _Source(Shape):
    name: str = ""
    url: str = ""


class _Result(Shape):
    task: _Named = _Named()
    dataset: _Dataset = _Dataset()
    metrics: Any = Field(default=[], validation_alias=AliasChoices("metrics", "metric"))
    source: _Source = _Source()


class _Model(Shape):
    name: str = ""
    results: Any = []


class _Card(Shape):
    models: Any = Field(default=[], validation_alias=AliasChoices("model-index", "model_index"))


def _front_matter(text: str) -> tuple[str, bool]:
    """The YAML, and whether its closing line is missing. Metadata kept in a file of its own has no fences."""
    opening = _FENCE.match(text, len(text) - len(text.lstrip()))
    closing = opening and _FENCE.search(text, opening.end())
    return (text[: closing.start()], False) if closing else (text, bool(opening))


def _recognises(source: Source) -> bool:
    head = source.head_text
    return bool((_FENCE.match(head) or re.match(r"[\w-]+:", head)) and _INDEX.search(_front_matter(head)[0]))


def _read(source: Source, options: ImportOptions) -> Iterator[Reading]:
    text, unclosed = _front_matter(source.text)
    if unclosed and not source.name.lower().endswith((".yaml", ".yml")):
        raise Invalid.at(message="The card is cut short: no line of --- ends its front matter", code="invalid_yaml")
    card = whole(_Card, parse_yaml(text, typed=False), "a model card")
    readings = _models(listed(card.models))
    if (first := next(readings, None)) is None:
        message = "The model card lists no results in a model-index. To read its tables, give --format markdown"
        raise Invalid.at(message=message, code="nothing_to_import")
    return kept_apart(chain([first], readings), options)


def _models(raws: list[Any]) -> Iterator[Reading]:
    decimal = decimal_of(_written_values(raws))
    for index, raw in enumerate(raws, start=1):
        model = part(_Model, raw, f"model {index}")
        if isinstance(model, Skipped):
            yield model
            continue
        for number, entry in enumerate(listed(model.results), start=1):
            values = Values(f"model {index}, result {number}")
            result = part(_Result, entry, values.where)
            yield from [result] if isinstance(result, Skipped) else _result(model.name, result, values, decimal)


def _written_values(node: Any) -> Iterator[Any]:
    if isinstance(node, dict):
        yield node.get("value")
    for child in node.values() if isinstance(node, dict) else node if isinstance(node, list) else ():
        yield from _written_values(child)


def _result(method: str, result: _Result, values: Values, decimal: str | None) -> Iterator[Reading]:
    parts = [part(_Metric, raw, f"{values.where}, metric {n}") for n, raw in enumerate(listed(result.metrics), start=1)]
    if not parts:
        yield Skipped(where=values.where, reason="The result has no metrics.")
    yield from (skipped for skipped in parts if isinstance(skipped, Skipped))
    source_url = values.url(result.source.url)
    dataset, shots = without_shots(_DEFAULT_CONFIG.sub("", result.dataset.name) or result.dataset.type)
    # Metrics that were computed with arguments of their own are results of their own.
    alike: dict[str, list[_Metric]] = {}
    for metric in (metric for metric in parts if isinstance(metric, _Metric)):
        own = metric.config, metric.args, metric.verified, _metric_name(metric)[1], _hidden_type(metric)
        alike.setdefault(repr(own), []).append(metric)
    check_repetition(result.dataset, len(alike))
    for metrics in alike.values():
        if measures := [measure for metric in metrics for measure in _measures(metric, values, decimal)]:
            settings = _settings(result.dataset, metrics[0], shots)
            yield Finding(
                values.where,
                dataset or None,
                method or None,
                measures,
                list(settings),
                withheld=settings.withheld,
                task=result.task.name or result.task.type or None,
                source_url=source_url,
                locator=result.source.name.strip() or None,
                notes=values.notes,
            )
    yield from values.skipped


def _metric_name(metric: _Metric) -> tuple[str, int | None]:
    return without_shots(metric.name or metric.type)


def _hidden_type(metric: _Metric) -> str | None:
    """The metric's type, unless its name shows it. `acc_norm` is often named plain "accuracy"."""
    name, type = (_NOT_ALPHANUMERIC.sub("", text.lower()) for text in (metric.name, without_shots(metric.type)[0]))
    return metric.type if name and type not in name else None


def _measures(metric: _Metric, values: Values, decimal: str | None) -> Iterator[Measure]:
    name = _metric_name(metric)[0]
    raws = metric.value if isinstance(metric.value, dict) and metric.value else {"": metric.value}
    for key, raw in raws.items():
        # `{f1: 0.83}` under F1 only repeats the metric's name.
        repeats = len(raws) == 1 and fold(str(key)) in ("", fold(name), fold(metric.type))
        if measure := values.measure(name if repeats else f"{name} {key}".strip(), raw, decimal):
            yield replace(measure, metric=measure.metric or None)


def _settings(dataset: _Dataset, metric: _Metric, shots: int | None) -> Settings:
    settings = Settings()
    # Trainer repeats the dataset's name as its config, and its config as its args.
    implied = {"default", "none", fold(dataset.name), fold(dataset.type)}
    args = dataset.args
    config = dataset.config or (args if isinstance(args, str) else "")
    if isinstance(args, str) and fold(args) in {*implied, fold(config)}:
        args = None
    settings.add(
        Role.MEASUREMENT,
        {
            "dataset id": dataset_id(dataset.type),
            "split": typed(dataset.split),
            "dataset config": None if fold(config) in implied else config,
            "dataset revision": None if dataset.revision == "None" else dataset.revision,
            "metric type": _hidden_type(metric),
            "metric config": metric.config,
        },
    )
    for origin, given in (("dataset", args), ("metric", metric.args)):
        pairs = given.items() if isinstance(given, dict) else [(f"{origin} args", given)]
        settings.add_task_arguments(origin, {str(key): typed(value) for key, value in pairs})
    settings.add(Role.MEASUREMENT, {"shots": _metric_name(metric)[1] if shots is None else shots})
    settings.add(Role.NOTE, {"verified": metric.verified or None})
    return settings


FORMAT = Format("hf-card", _recognises, _read)
