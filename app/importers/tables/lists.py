"""Lists of results in JSON, JSON Lines or YAML: each entry is a row, and each key a column."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from app.domain.directions import is_score, known_direction
from app.importers.cells import is_number
from app.importers.source import Source
from app.importers.tables.grid import EMPTY, Content, Grid, Memory, Row, check_size
from app.importers.tables.headers import names_rows
from app.importers.yaml_text import parse_yaml
from app.schemas.imports.options import ImportOptions
from app.schemas.imports.reports import Skipped
from app.schemas.imports.table_options import ColumnsAre

_JSON = re.compile(r'\[\s*[\[{]|\{\s*"')
_JSON_LINES = re.compile(r"\{[^\n]*\}[ \t]*\n\s*\{")
_KEY = r"[^\s:#,;{\[-][^:\n,;\t]{0,99}:"
_YAML_LIST = re.compile(rf"^ *-\s+(?:\{{ ?)?{_KEY}\s", re.MULTILINE)
_YAML_START = re.compile(rf"(?:(?:#[^\n]*|---| *)\r?\n)*(?:-\s|{_KEY}\s)")
# Keys that only gather others, and add nothing to their names.
_GATHERING = ("metrics", "results", "scores", "values", "metadata", "meta", "info")
_SETTINGS = ("config", "settings", "hyperparameters", "args")
# What an entry and a value take in memory, counted in a table's rows and places.
_COPIES, _PLACES_PER_VALUE = 3, 10

Entry = dict[str, Content]


def is_json(source: Source) -> bool:
    return bool(_JSON.match(source.head_text))


def is_yaml(source: Source) -> bool:
    named = source.name.lower().endswith((".yml", ".yaml"))
    return named or bool(_YAML_START.match(source.head_text) and _YAML_LIST.search(source.head_text))


def json_grids(source: Source, options: ImportOptions) -> Iterator[Grid | Skipped]:
    memory = Memory(source)
    # Beside the parsed value, each entry becomes a row and each of its values a cell.
    for piece in source.pieces():
        memory.take_rows(_COPIES * (piece.count("{") + piece.count("[")), _PLACES_PER_VALUE * piece.count(","))
    if not _JSON_LINES.match(source.head_text):
        return _grids(source.json, options)
    return _grids([entry for _, entry in source.json_lines(whole=True)], options)


def yaml_grids(source: Source, options: ImportOptions) -> Iterator[Grid | Skipped]:
    # As text, a version 1.10 or a commit 1e10 stays what it is.
    return _grids(parse_yaml(source.text, typed=False), options)


def _grids(document: Any, options: ImportOptions) -> Iterator[Grid | Skipped]:
    if isinstance(document, list) and document and all(isinstance(row, list) for row in document):
        rows = [Row(number, [*map(_content, row)]) for number, row in enumerate(document, start=1)]
        yield Grid(rows, "entry", itemised=True)
    elif isinstance(document, list):
        yield from _listed(document, {}, "")
    elif isinstance(document, dict) and (lists := [key for key, value in document.items() if _is_entries(value)]):
        # What stands beside the lists is said of all their entries.
        shared = _flat({key: value for key, value in document.items() if key not in lists})
        for key in lists:
            yield from _listed(document[key], shared, str(key))
    elif isinstance(document, dict) and (entries := _entries(document)):
        yield from _listed(entries, {}, "")
    elif isinstance(document, dict):
        yield from _single(document, options)


def _single(document: dict[Any, Any], options: ImportOptions) -> Iterator[Grid | Skipped]:
    """One row by itself. A score, or the user's word, tells it from a file of settings."""
    keys = [key for key, cell in _flat(document).items() if is_number(cell.text) and not key.endswith(" (setting)")]
    if options.columns_are is not ColumnsAre.METRICS or any(
        known_direction(key).sign and is_score(key) for key in keys
    ):
        yield from _listed([document], {}, "")
    elif keys:
        reason = "No key names a well-known metric. If they name methods or benchmarks, say so with --columns-are."
        yield Skipped(where="entry 1", reason=reason)


def _entries(document: dict[Any, Any]) -> list[dict[Any, Any]]:
    """The rows of a mapping of methods to their results, or of columns to their cells, as data frames are saved."""
    parts, by_column = document.values(), any(names_rows(str(key)) for key in document)
    # A `config` beside the scores describes them, and is no method.
    if all(isinstance(part, dict) for part in parts) and not any(str(key).casefold() in _SETTINGS for key in document):
        if not by_column:
            return [{"": name, **entry} for name, entry in document.items()]
        labels = dict.fromkeys(label for part in parts for label in part)
        check_size(len(labels), len(document))
        # The parts of a configuration file have keys of their own, where columns share theirs.
        if all(len(part) == len(labels) for part in parts):
            return [{key: part[label] for key, part in document.items()} for label in labels]
    elif by_column and all(isinstance(part, list) for part in parts) and len(set(map(len, parts))) == 1:
        return [dict(zip(document, row, strict=True)) for row in zip(*parts, strict=True)]
    return []


def _is_entries(value: Any) -> bool:
    return isinstance(value, list) and any(isinstance(entry, dict) for entry in value)


def _listed(entries: Sequence[Any], shared: Entry, name: str) -> Iterator[Grid | Skipped]:
    counted_in = f"{name} entry".lstrip()
    flat: list[tuple[int, Entry]] = []
    keys: dict[str, None] = {}
    for number, entry in enumerate(entries, start=1):
        if isinstance(entry, dict):
            for row in _rows(_named(entry, name), shared):
                flat.append((number, row))
                keys |= dict.fromkeys(row)
                check_size(len(flat), len(keys))
        elif entry is not None:
            yield Skipped(where=f"{counted_in} {number}", reason="The entry is not a mapping of keys to values.")
    header = Row(1, [Content(key) for key in keys])
    rows = [Row(number, [row.get(key, EMPTY) for key in keys]) for number, row in flat]
    if rows:
        yield Grid([header, *rows], counted_in, headings=[name] if name else [], itemised=True)


def _named(entry: Mapping[Any, Any], listed_in: str) -> Mapping[Any, Any]:
    """In a list of `benchmarks`, an entry's `name` is not a method's."""
    kind = listed_in.casefold().removesuffix("s")
    if kind not in ("benchmark", "dataset", "leaderboard") or kind in entry:
        return entry
    return {kind if key == "name" else key: value for key, value in entry.items()}


def _rows(entry: Mapping[Any, Any], outer: Entry) -> Iterator[Entry]:
    """An entry that holds one list of entries, as a model holds its results, is a row for each of them."""
    lists = [key for key, value in entry.items() if _is_entries(value) and all(isinstance(v, dict) for v in value)]
    inner = lists[0] if len(lists) == 1 else None
    own = _flat({key: value for key, value in entry.items() if inner is None or key != inner})
    if inner is None:
        yield outer | own
        return
    for child in (_named(child, str(inner)) for child in entry[inner]):
        named = {f"{inner} {key}" if key in own else key: value for key, value in child.items()}
        yield from _rows(named, outer | own)


def _flat(entry: Mapping[Any, Any], prefix: str = "", suffix: str = "") -> Entry:
    flat: Entry = {}
    for key, value in entry.items():
        name = " ".join(str(key).split())
        if not isinstance(value, dict):
            itself = prefix and name.casefold() in ("value", "mean", "score")
            own = {(prefix.strip() if itself else prefix + name) + suffix: _content(value)}
        elif name.casefold() in _SETTINGS:
            own = _flat(value, prefix, " (setting)")
        else:
            own = _flat(value, prefix if name.casefold() in _GATHERING else f"{prefix}{name} ", suffix)
        for column, content in own.items():
            while column in flat:
                column = f"{name} {column}" if name else f"{column}'"
            flat[column] = content
    return flat


def _content(value: Any) -> Content:
    if value is None or value == []:
        return EMPTY
    if isinstance(value, str):
        return Content(value.strip(), exact="," not in value)
    return Content(json.dumps(value, ensure_ascii=False, default=str, skipkeys=True).strip('"'), exact=True)
