"""The services' errors and warnings in a page's words.

They are written for the API and the command line, so they name JSON fields, routes, flags and environment variables.
A page names the fields of its forms instead. What stands in single quotes is the user's own text, and is left alone.
"""

import math
import re
from collections.abc import Sequence
from typing import get_args

from app.domain.errors import Fault, LikewiseError, summarise
from app.schemas.base import Problem
from app.schemas.imports.options import ImportOptions

# The label of a field, parameter or import option, where its name in sentence case would not do.
_LABELS = {
    "a": "First",
    "b": "Second",
    "a_variant": "Settings of the first",
    "b_variant": "Settings of the second",
    "baseline_where": "Settings of the baseline",
    "q": "Search",
    "where": "Only",
    "date_from": "From",
    "date_to": "Until",
    "method_slug": "Method",
    "reported_method": "Method as reported",
    "reported_metrics": "Metric as reported",
    "paper_id": "Paper",
    "origin_paper_id": "Method's origin",
    "run_id": "Run",
    "example_id": "Example",
    "result_id": "Result",
    "source_url": "Address of the source",
    "locator": "Place in the source",
    "values": "Scores",
    "config": "Settings",
    "contact": "How to reach you (optional, never published)",
    "new_key": "A missing setting",
    "new_value": "Its value",
    "stderr": "Standard error",
    "run_sd": "Deviation over runs",
    "plus_minus": "Unlabelled ±",
    "low": "Lower end",
    "high": "Upper end",
    "level": "Confidence level",
    "set": "Settings",
    "rename": "Rename methods",
    "replace": "New version of",
    "column": "Columns",
    "columns_are": "Headers of numbers are",
    "decimal": "Decimal mark",
    "on_conflict": "If a result exists",
}
# Maps whose keys are the user's own names, which need no word before them.
_NAMED_BY_KEY = ("values", "value", "config", "setting")
_PARTS_OF_A_REQUEST = ("body", "query", "path", "option")
_IDENTIFIER = re.compile(r"[a-z][a-z0-9_]*")

_QUOTED = r"(?<!\w)'[^']*'(?!\w)"
_ROUTE = r"(?:GET|POST|PATCH|PUT|DELETE) /"
_API_WORDING = re.compile(
    rf"(?P<quoted>{_QUOTED})"
    r"|(?P<again>, run: likewise import .*)"
    r"|(?P<edit>: likewise edit .*)"
    rf"|(?P<route>(?:(?<=[.?] )[^.?']*?|[;,] [^.;,']*?)?{_ROUTE}.*?(?:\.(?=\s|$)|$))"
    r"|(?P<variable> \(LIKEWISE_\w+\))"
    rf"|(?P<verb>\b(?:[Gg]ive|[Uu]se|[Aa]dd|[Pp]ass) )?`?(?<![\w-])--(?P<flag>[a-z]+(?:-[a-z]+)*)"
    rf"(?: (?P<argument>{_QUOTED}|[^\s,;`]*[^\s.,;`]))?`?"
    r"|(?P<location>(?<![\w.])(?:body|query|values|config|uncertainty)\.[^:]{1,200})(?=: )"
    r"|(?<![\w=-])(?P<unit>PERCENT|FRACTION)(?![\w-])"
    r"|`(?P<field>[a-z_]+)`"
    r"|\b(?P<parameter>group_by|by_source|[ab]_variant|date_from|date_to|page_size|method_slug|baseline_where)\b"
)
_CLEARER = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"^Input should be a valid (number|integer), .*", r"must be a \1"),
        (r"^Input should be a valid boolean.*", "must be true or false"),
        (r"\ba integer\b", "a whole number"),
        (r"^String should match pattern .*", "is not a valid name or id"),
        (r"^(?:Input|String|List|Value|Dictionary) should\b", "must"),
        (r"^must be greater than or equal to\b", "must be at least"),
        (r"^must be less than or equal to\b", "must be at most"),
        (r"^must be \[Metric=\](one of .*)", r"must be \1, with Metric= before it if it is for one metric"),
        (r"\bview=flat\b", "the flat view"),
        (r" after validation\b", ""),
        (r"^unknown field$", "is not something that this page takes"),
        (r"\b(has|have) the slug\b", r"\1 the name"),
        (r" /docs lists the routes\.", ""),
        (r"`likewise match` lists them", "A curator finds them under “Matching names”"),
        (r"`likewise edit` can", "Its owner or a curator can, under “Roles and directions”"),
        (r"`(likewise token create)`", r"the command \1"),
        (r"(--[a-z-]+) (\w+) or \1 ", r"\1 \2 or "),
        (r"(?<=[Gg]ive )--\S+ \S+(?:, --\S+ (?:'[^']*'|\S+))+", lambda flags: flags[0].replace(", --", ", or --")),
        (r"(--[a-z-]+ \w+) (?=--)", r"\1 and "),
        (r"\bImport again with\b", "Try again with"),
        (r"\bper 1 (?=[a-z])", "per "),
        (r"(?<=again in )(\d{3,}) seconds", lambda wait: f"{math.ceil(int(wait[1]) / 60):,} minutes"),
        (r"\bThe body has\b", "What was sent has"),
        (r"\bwrites without a token\b", "requests without signing in"),
    )
]
_FLAG_WORDS = {"higher", "lower", "FRACTION", "PERCENT", "markdown", "last", "update", "tab"}


def label(name: str) -> str:
    """The label of a form field (`option:set`, `value:Score`) or of a field in a history (`values.Score`)."""
    head, *rest = re.split(r"[.:]", name, maxsplit=1)
    return f"Remove {label(rest[0])}" if head == "remove" and rest else _label_at([head, *rest])


def _label_at(loc: Sequence[str | int]) -> str:
    names = [part for part in loc if isinstance(part, str) and part != "[key]"]
    if names and names[0] in _PARTS_OF_A_REQUEST:
        names = names[1:]
    match names:
        case []:
            return ""
        case [place, *rest] if not _IDENTIFIER.fullmatch(place):
            return ", ".join(filter(None, (place, _label_at(rest))))
        case [field, key, *_] if field in _NAMED_BY_KEY:
            return key
        case ["uncertainty", metric, part, *_]:
            return f"{_label_at([part])} of {metric}"
        case [field, key, *_]:
            return f"{_label_at([field]).removesuffix('s')} of {key}"
    return _LABELS.get(names[0]) or names[0].replace("_", " ").capitalize()


def plain(text: str) -> str:
    """A message without the wording of the API and the command line."""
    for pattern, replacement in _CLEARER:
        text = pattern.sub(replacement, text)
    return _API_WORDING.sub(_reworded, text).strip()


def _reworded(found: re.Match[str]) -> str:
    if found["again"]:
        return ", choose that import under “New version of” and preview again."
    if found["edit"]:
        return ", its owner or a curator can change that under “Roles and directions”."
    if found["route"]:
        return "." if found["route"].startswith((";", ",")) else ""
    if found["variable"]:
        return ""
    if found["unit"]:
        return found["unit"].lower()
    if found["location"]:
        return label(found["location"].removeprefix("body.").removeprefix("query."))
    if name := found["field"] or found["parameter"]:
        return f"“{label(name)}”"
    if found["flag"] and (option := found["flag"].replace("-", "_")) in ImportOptions.model_fields:
        return _option_wording(found["verb"] or "", option, found["argument"] or "")
    return found[0]


def _option_wording(verb: str, option: str, argument: str) -> str:
    """`Give --benchmark NAME` is `Use “Benchmark”`, and `--decimal point` is `“Decimal mark” set to point`."""
    field = f"{verb and ('Use ' if verb[0].isupper() else 'use ')}“{label(option)}”"
    value = argument.strip("'")
    header, _, kind = value.rpartition("=")
    if option == "column" and (header == "HEADER" or kind == "KIND"):
        column = "a column" if header == "HEADER" else f"'{header}'"
        return f"{field} to choose the kind of {column}" if kind == "KIND" else f"{field} to read {column} as {kind}"
    if "=" in value or argument.startswith("'") or value.isdecimal() or value in (*_FLAG_WORDS, *choices_of(option)):
        return f"{field} set to {value.lower() if value in _FLAG_WORDS else value}"
    return field if value.isupper() or not value else f"{field} {argument}"


def choices_of(option: str) -> list[str]:
    """The values that an import option takes, where they are a fixed few."""

    def within(kind: object) -> list[str]:
        if kind is bool:
            return ["true", "false"]
        if isinstance(kind, str):
            return [kind]
        members = getattr(kind, "__members__", {})
        return [
            *(member.value for member in members.values()),
            *(one for part in get_args(kind) for one in within(part)),
        ]

    return within(ImportOptions.model_fields[option].annotation)


def options_named(text: str) -> list[str]:
    """The import options that a message asks for."""
    flags = (found["flag"] or ("replace" if found["again"] else "") for found in _API_WORDING.finditer(text))
    return [option for flag in flags if (option := flag.replace("-", "_")) in ImportOptions.model_fields]


def faults_in(error: LikewiseError | Problem) -> list[Fault]:
    if isinstance(error, Problem):
        return [Fault(tuple(one.loc), one.message) for one in error.errors]
    return list(error.faults)


def lines(error: LikewiseError | Problem) -> list[str]:
    """An error as one line for each thing that is wrong."""
    faults = faults_in(error)
    if not faults or error.detail != summarise(faults):
        # A file's refusal gives the reason for each of its tables.
        return re.split(r"(?<=\.) (?=Table \d)", re.sub(r"(?<=\. )table(?= \d)", "Table", plain(error.detail)))
    return list(dict.fromkeys(map(_sentence, faults)))


def _sentence(fault: Fault) -> str:
    name, message = _label_at(fault.loc), plain(fault.message).rstrip(".")
    if re.fullmatch(r"must be ('[a-z_]+'(, | or )?)+", message):
        message = message.replace("_", " ").replace("'", "")
    message = re.sub(r"(?<=^must be at most )\d+$", lambda most: f"{int(most[0]):,}", message)
    if not name:
        return f"{message[:1].upper()}{message[1:]}."
    reads_on = re.match(r"(?:is|must|has|holds|cannot|needs|takes) ", message)
    return f"“{name}” {message}." if reads_on else f"{name}: {message}."
