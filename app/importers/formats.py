"""The formats that can be imported. A file is read by the first that recognises it."""

from collections.abc import Iterator
from dataclasses import replace

from app.domain.errors import Invalid, listing
from app.domain.names import fold
from app.importers import board_page, native, tables, tools
from app.importers.cells import quoted
from app.importers.credentials import WITHHELD
from app.importers.findings import Finding, Format, Record
from app.importers.records import records_of
from app.importers.source import Source
from app.importers.tables.delimited import WRAPPED_JSON
from app.importers.tools import simple_evals
from app.schemas.base import Notice
from app.schemas.imports.options import ImportOptions
from app.schemas.imports.reports import ColumnReading, Skipped

FORMATS = (native.FORMAT, board_page.FORMAT, simple_evals.FORMAT, *tools.FORMATS, *tables.FORMATS)

_FOR_ANY_FILE = {"dry_run", "format", "encoding", "on_conflict", "replace", "role"}


def format_of(source: Source, name: str | None) -> Format:
    known = listing(format.name for format in FORMATS)
    if name is not None:
        if named := next((format for format in FORMATS if format.name == name), None):
            return named
        raise Invalid.at("format", message=f"'{name}' is not one of {known}", code="unknown_format")
    if not source.head_text:
        raise Invalid.at(message="The file is empty", code="unknown_format")
    if recognised := next((format for format in FORMATS if format.recognises(source)), None):
        return recognised
    if WRAPPED_JSON.match(source.head_text):
        message = "The file seems to be JSON under a comment or in a code fence. Remove the lines around the JSON"
        raise Invalid.at(message=message, code="unknown_format")
    raise Invalid.at(message=f"The file is in none of the formats {known}", code="unknown_format")


def read(format: Format, source: Source, options: ImportOptions) -> Iterator[Record | Skipped | Notice | ColumnReading]:
    if format.complete and (given := options.model_dump(exclude_defaults=True, exclude=_FOR_ANY_FILE)):
        flags = ", ".join(f"--{name.replace('_', '-')}" for name in given)
        raise Invalid.at(message=f"A {format.name} file describes its own results, so it cannot take {flags}")
    withheld: dict[str, None] = {}
    renamed: dict[str, str] = {}
    for reading in format.read(source, options):
        if not isinstance(reading, Finding):
            yield reading
            continue
        withheld |= dict.fromkeys(reading.withheld)
        if options.method and reading.method:
            renamed.setdefault(fold(reading.method), reading.method)
            if len(renamed) > 1:
                raise Invalid.at(message=f"--method would give one name to {listing(renamed.values())}. Leave it out")
        for item in records_of(reading, options):
            yield replace(item, grades=reading.grades) if reading.grades and isinstance(item, Record) else item
    for key in withheld:
        yield Skipped(where=f"argument {quoted(key)}", reason=WITHHELD)
