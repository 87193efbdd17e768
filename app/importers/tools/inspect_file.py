"""The two containers of an Inspect log: plain JSON, and the zip archive whose name ends in `.eval`."""

import re
from collections.abc import Iterator
from typing import Any

from app.domain.errors import Invalid
from app.importers.archive import Archive, is_zip
from app.importers.source import Source
from app.importers.tools.shapes import listed

_HEADER = "header.json"
_SUMMARIES = "summaries.json"
_FIRST_MEMBER = re.compile(
    rb"PK\x03\x04.{26}(?:_journal/|header\.json|samples/|summaries\.json|reductions\.json)", re.DOTALL
)
_SPECIFICATION = re.compile(r'"eval"\s*:\s*\{')


def is_log(source: Source) -> bool:
    if is_zip(source):
        return bool(_FIRST_MEMBER.match(source.head)) or source.name.lower().endswith(".eval")
    telling = source.head_keys & {"task_id", "run_id", "eval_id", "task_args", "plan", "status"}
    return bool(telling and source.head_text.startswith("{") and _SPECIFICATION.search(source.head_text))


def log_of(source: Source) -> Any:
    """The log as JSON. An archive's samples are in other members than this."""
    if not is_zip(source):
        return source.json
    archive = Archive(source)
    if _HEADER not in archive.names:
        message = f"The archive has no {_HEADER}: it is not an Inspect log, or the evaluation has not finished"
        raise Invalid.at(message=message, code="nothing_to_import")
    with archive.open(_HEADER) as header:
        return header.json


def raw_samples(source: Source) -> Iterator[Any]:
    """A log's samples. An archive has summaries of them, so that no transcript need be unpacked."""
    if not is_zip(source):
        yield from listed(source.json.get("samples"))
        return
    archive = Archive(source)
    for name in [_SUMMARIES] if _SUMMARIES in archive.names else [n for n in archive.names if n.startswith("samples/")]:
        with archive.open(name) as member:
            yield from member.json_items() if name == _SUMMARIES else [member.json]
