"""Our own JSON Lines: the API's request bodies, one a line, each with its `type`. A JSON list of them is read too."""

import re
from collections.abc import Iterator
from typing import Any

from pydantic import ValidationError

from app.domain.errors import Fault, Invalid, listing
from app.importers.findings import Format, Record
from app.importers.source import Source
from app.schemas.base import faults_of
from app.schemas.catalog.benchmarks import BenchmarkIn
from app.schemas.catalog.papers import PaperIn
from app.schemas.imports.options import ImportOptions
from app.schemas.results.result import ResultIn
from app.schemas.runs.studies import StudyIn

_BODIES: dict[str, type[BenchmarkIn | PaperIn | ResultIn | StudyIn]] = {
    "benchmark": BenchmarkIn,
    "paper": PaperIn,
    "result": ResultIn,
    "study": StudyIn,
}
_TYPED = re.compile(rf'"type"\s*:\s*"(?:{"|".join(_BODIES)})"')


def _recognises(source: Source) -> bool:
    head, keys = source.head_text, source.head_keys
    if head.startswith("["):
        # A table saved as a list may have a column called `type` too.
        return bool(_TYPED.search(head)) and ({"benchmark", "values"} <= keys or {"dataset", "metrics"} <= keys)
    return head.startswith("{") and bool(_TYPED.search(head.partition("\n")[0]))


def _read(source: Source, _: ImportOptions) -> Iterator[Record]:
    if source.head_text.startswith("["):
        return (_record(f"entry {number}", fields) for number, fields in enumerate(source.json, start=1))
    return (_record(f"line {number}", fields) for number, fields in source.json_lines())


def _record(where: str, fields: Any) -> Record:
    kind = fields.pop("type", None) if isinstance(fields, dict) else None
    if not isinstance(kind, str) or kind not in _BODIES:
        raise Invalid.of([Fault((where, "type"), f"each line is an object whose type is one of {listing(_BODIES)}")])
    try:
        return Record(where, _BODIES[kind].model_validate(fields))
    except ValidationError as error:
        raise Invalid.of(faults_of(error.errors(), (where,))) from None


FORMAT = Format("native", _recognises, _read, complete=True, many_results=True)
