"""The form that corrects a result, or suggests a correction, as the fields of a patch."""

import json
import re
from collections.abc import Mapping
from typing import Any

from app.domain.errors import Invalid
from app.domain.names import Scalar, spell
from app.schemas.results.result import Result, Uncertainty
from app.services import benchmarks
from app.services.boards import grouping
from app.services.registry import Read
from app.web.forms import prefixed

_DETAILS = ("method", "date", "source_url", "paper_id", "locator", "evaluator", "provenance", "notes")
_MAPS = {"value": "values", "config": "config", "uncertainty": "uncertainty"}
# With few enough digits for a float to hold them all.
_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,14})(\.[0-9]{1,15})?([eE][-+]?[0-9]{1,2})?")


def patch_fields(read: Read, result: Result, sent: Mapping[str, str]) -> dict[str, Any]:
    """A field that was left empty changes nothing."""
    settings = prefixed(sent, "config")
    if ("new_key" in sent) != ("new_value" in sent):
        raise Invalid.at(message="A missing setting needs both its name and its value")
    if "new_key" in sent:
        settings[sent["new_key"]] = sent["new_value"]
    parts = {part: sent[part] for part in Uncertainty.model_fields if part in sent}
    metric = sent.get("uncertainty_of") or next(iter(result.reported_values))
    fields: dict[str, Any] = {name: sent[name] for name in ("reason", *_DETAILS) if name in sent} | {
        "values": prefixed(sent, "value"),
        "config": _typed_settings(read, result, settings),
        "uncertainty": {metric: parts} if parts else {},
    }
    for name in prefixed(sent, "remove"):
        kind, _, key = name.partition(":")
        holder, key = (fields[_MAPS[kind]], key) if kind in _MAPS else (fields, name)
        if key in holder:
            raise Invalid.at(message=f"'{key}' is both given and ticked for removal. Choose one")
        holder[key] = None
    return {name: value for name, value in fields.items() if value != {}}


def _typed_settings(read: Read, result: Result, settings: Mapping[str, str]) -> dict[str, Scalar]:
    """A form sends only text, and the text `0.0` would be kept apart from the number 0."""
    if not any(map(_NUMBER.fullmatch, settings.values())):
        return {key: _typed(text, []) for key, text in settings.items()}
    benchmark = benchmarks.named_in(read, result.benchmark)
    members, rules = grouping.load(read, benchmark).members, benchmark.rules
    # Results with the same settings share one configuration.
    configs = {id(member.entry.config): member.entry.config for member in members}.values()
    return {
        key: _typed(text, [rules.shown(rules.key(key), config) for config in configs]) for key, text in settings.items()
    }


def _typed(text: str, on_board: list[Scalar]) -> Scalar:
    if text in on_board:
        return text
    if text in ("true", "false"):
        return text == "true"
    if not _NUMBER.fullmatch(text):
        return text
    number: float = json.loads(text)
    # `1.10` may be a version, unless the board shows that this setting is a number.
    loses_digits = "e" not in text.lower() and re.sub(r"\.0+$", "", text) != spell(number)
    return text if loses_digits and not any(type(value) in (int, float) for value in on_board) else number
