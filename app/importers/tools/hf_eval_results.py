"""The YAML files in a Hugging Face model's `.eval_results` folder. They name neither the model nor the metric."""

import re
from collections.abc import Iterator
from typing import Any

from app.domain.errors import Invalid
from app.domain.names import fold
from app.domain.terms import Role
from app.importers.findings import Finding, Format, Reading
from app.importers.shots import without_shots
from app.importers.source import Source
from app.importers.tools.arguments import Settings
from app.importers.tools.benchmark_names import kept_apart
from app.importers.tools.dataset_ids import dataset_id
from app.importers.tools.shapes import Shape, listed, part
from app.importers.tools.values import Values, decimal_of
from app.importers.yaml_text import parse_yaml
from app.schemas.base import Notice
from app.schemas.imports.options import ImportOptions
from app.schemas.imports.reports import Skipped

# The field's own name claims no direction, as "Score" would.
_UNNAMED = "value"
_YAML_START = re.compile(r"(?:(?:#.*|---)?\n){0,50}(?:-\s+)?\w+:")
_DATASET_WITH_ID = re.compile(
    r"^[- ]{0,8}dataset: *(?:\{[^\n]{0,300}\bid:|(?:#.*)?\n(?: +\w+:.*\n){0,4} +id:)", re.MULTILINE
)


class _Dataset(Shape):
    id: str
    task_id: str = ""
    revision: str = ""


class _Source(Shape):
    url: str = ""
    name: str = ""


class _Entry(Shape):
    dataset: _Dataset
    value: Any = None
    date: str = ""
    notes: str = ""
    source: _Source = _Source()


def _recognises(source: Source) -> bool:
    head = source.head_text
    # A Markdown file may quote such an entry.
    return bool(_YAML_START.match(head) and _DATASET_WITH_ID.search(head)) and "\n```" not in head


def _read(source: Source, options: ImportOptions) -> Iterator[Reading]:
    raws = listed(parse_yaml(source.text, typed=False))
    entries: dict[str, _Entry] = {}
    for number, raw in enumerate(raws, start=1):
        entry = part(_Entry, raw, where := f"entry {number}")
        if isinstance(entry, Skipped):
            yield entry
        else:
            entries[where] = entry
    if entries and not options.method:
        raise Invalid.at(message="An .eval_results file does not name its model. Name it with --method")
    if not options.metric:
        message = f"The file names no metric, so it is called '{_UNNAMED}'. --metric names it; --direction ranks it."
        yield Notice(code="metric_not_named", message=message)
    decimal = decimal_of(entry.value for entry in entries.values())
    readings = (one for where, entry in entries.items() for one in _result(entry, Values(where), options, decimal))
    yield from kept_apart(readings, options)


def _result(entry: _Entry, values: Values, options: ImportOptions, decimal: str | None) -> Iterator[Reading]:
    name = entry.dataset.id.rpartition("/")[2]
    task, shots = without_shots(entry.dataset.task_id.rpartition("/")[2])
    # `gpqa_diamond` and `diamond` are one part of `gpqa`.
    task = re.sub(rf"^{re.escape(name)}[-_ :.]+", "", task, flags=re.IGNORECASE)
    settings = Settings()
    # The notes are the file's only place for the protocol: "No tools" must not be ranked against "With search".
    settings.add(Role.MEASUREMENT, {"shots": shots, "evaluation notes": " ".join(entry.notes.split())})
    settings.add(
        Role.MEASUREMENT, {"dataset id": dataset_id(entry.dataset.id), "dataset revision": entry.dataset.revision}
    )
    if measure := values.measure(options.metric or _UNNAMED, entry.value, decimal):
        yield Finding(
            values.where,
            name if fold(task) in ("", "default", fold(name)) else f"{name} ({task})",
            None,
            [measure],
            list(settings),
            source_url=values.url(entry.source.url),
            locator=entry.source.name.strip() or None,
            date=values.date(entry.date),
            notes=values.notes,
        )
    yield from values.skipped


FORMAT = Format("hf-eval-results", _recognises, _read)
