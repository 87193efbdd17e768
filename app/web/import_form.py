"""The options of an import as the fields of a form, and back."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import get_origin

from app.domain.errors import LikewiseError
from app.domain.names import fold
from app.importers.formats import FORMATS
from app.schemas.imports.options import ImportOptions
from app.schemas.imports.reports import Import, ImportReport
from app.web import messages
from app.web.forms import Posted, prefixed, validated

# The others follow in the order of the schema.
_FIRST = (
    "benchmark",
    "task",
    "method",
    "metric",
    "unit",
    "direction",
    "set",
    "role",
    "evaluator",
    "paper",
    "source_url",
)
# Where the schema's description is written for a command line.
_HELP = {
    "benchmark": "The benchmark to import into. A new name makes a new one.",
    "unit": "The file's unit: percent, fraction, scalar, time, count or currency. For one metric, F1=percent.",
    "direction": "Which way is better: higher, lower or neutral. For one metric, Loss=lower.",
    "set": "A setting for every result, such as shots=5.",
    "role": "A setting's role, such as seed=note: measurement, condition, method or note.",
    "column": "What a column holds, such as Model=method. A preview lets you choose this beside each column.",
    "replace": "Changed rows take the place of that import's, and rows that are gone are retracted.",
}


@dataclass(frozen=True, slots=True)
class Option:
    name: str
    help: str
    choices: list[str]
    repeatable: bool


def _option(name: str) -> Option:
    field = ImportOptions.model_fields[name]
    return Option(
        name,
        _HELP.get(name) or messages.plain((field.description or "").replace("`", "")),
        [format.name for format in FORMATS] if name == "format" else messages.choices_of(name),
        get_origin(field.annotation) is list,
    )


OPTIONS = {name: _option(name) for name in dict.fromkeys((*_FIRST, *ImportOptions.model_fields)) if name != "dry_run"}


def typed_options(form: Posted) -> dict[str, str]:
    """The options as text. A kind that was chosen beside a column becomes a line of `column`."""
    typed, chosen = prefixed(form.fields, "option"), prefixed(form.fields, "kind")
    kinds = {
        title: kind for title, kind in _column_kinds(typed).items() if fold(title) not in map(fold, chosen)
    } | chosen
    malformed = [line for line in _lines(typed.get("column", "")) if "=" not in line]
    if lines := [*malformed, *(f"{title}={kind}" for title, kind in kinds.items())]:
        typed["column"] = "\n".join(lines)
    return typed


def options_of(earlier: Import) -> dict[str, str]:
    """The options that an import was made with, as text, for a new version of its file."""

    def text(given: object) -> str:
        # A unit or direction for every metric is kept with an empty name before its `=`.
        return "\n".join(line.removeprefix("=") for line in given) if isinstance(given, list) else str(given)

    typed = {name: text(given) for name, given in earlier.options.items() if name in OPTIONS}
    if "delimiter" in typed:
        typed["delimiter"] = typed["delimiter"].replace("\t", "tab")
    return typed | {"replace": earlier.id}


def _column_kinds(typed: dict[str, str]) -> dict[str, str]:
    pairs = (line.rpartition("=") for line in _lines(typed.get("column", "")))
    return {title.strip(): kind.strip().lower() for title, sign, kind in pairs if sign}


def import_options(typed: dict[str, str], *, dry_run: bool) -> ImportOptions:
    given = {
        name: _lines(text) if name in OPTIONS and OPTIONS[name].repeatable else text for name, text in typed.items()
    }
    return validated(ImportOptions, given | {"dry_run": dry_run})


def asked_for(error: LikewiseError | None, report: ImportReport | None) -> list[str]:
    """The options that an error or a report's warnings speak of, which the form then puts in view."""
    said: Iterable[str] = ()
    if error:
        said = [error.detail, *(fault.message for fault in error.faults)]
    elif report:
        said = [*(warning.message for warning in report.warnings), *(one.reason for one in report.skipped[:200])]
    refused = [str(fault.loc[0]) for fault in error.faults if fault.loc] if error else []
    named = (*refused, *(option for text in said for option in messages.options_named(text)))
    return [name for name in dict.fromkeys(named) if name in OPTIONS]


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]
