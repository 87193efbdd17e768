"""The formats that can be imported. A file is read by the first that recognises it."""

from collections.abc import Iterator

from app.domain.errors import Invalid, listing
from app.domain.names import fold
from app.importers import board_page, example_table, native, refusals, tables, tools
from app.importers.archive import Archive, is_zip
from app.importers.cells import quoted
from app.importers.credentials import WITHHELD
from app.importers.findings import Finding, Format, Record
from app.importers.records import RecordBuilder
from app.importers.source import Source
from app.importers.tools import simple_evals
from app.importers.zipped_folder import format_of_zip
from app.schemas.base import Notice
from app.schemas.imports.options import ImportOptions
from app.schemas.imports.reports import ColumnReading, Skipped

_TOOLS = (simple_evals.FORMAT, *tools.FORMATS)
FORMATS = (native.FORMAT, board_page.FORMAT, *_TOOLS, example_table.FORMAT, *tables.FORMATS)

_SINGLE_DOCUMENT = {"[Content_Types].xml", "xl/workbook.xml", "mimetype", "header.json", "_journal/start.json"}
# A file is given up once this much of it has been skipped, and twenty times as much as was read.
_MOST_SKIPPED = 20_000
_SKIPPED_PER_RECORD = 20
# Past this many, what is skipped is only counted.
_MOST_LISTED = 100_000
_FOR_ANY_FILE = {"dry_run", "format", "encoding", "on_conflict", "replace", "role"}


def format_of(source: Source, name: str | None) -> Format:
    """The format that the user named, or else the first that recognises the file. A file past the limits is refused."""
    known = listing(format.name for format in FORMATS)
    named = next((format for format in FORMATS if format.name == name), None)
    if name is not None and named is None:
        raise Invalid.at("format", message=f"'{name}' is not one of {known}", code="unknown_format")
    if not source.streamed:
        source.check_upload()
    if message := refusals.unreadable_kind(source):
        raise Invalid.at(message=message, code="unknown_format")
    if encoding := refusals.needed_encoding(source):
        message = f"The file is not UTF-8 or cp1252 text, but UTF-16. Give --encoding {encoding}"
        raise Invalid.at(message=message, code="bad_encoding")
    if is_zip(source) and (zipped := _zipped(Archive(source), source, named)):
        return zipped
    if found := named or next((format for format in FORMATS if format.recognises(source)), None):
        return found
    message = refusals.why_unrecognised(source) or f"The file is in none of the formats {known}"
    raise Invalid.at(message=message, code="unknown_format")


def _zipped(archive: Archive, source: Source, named: Format | None) -> Format | None:
    """The format of a zip that is a folder. Workbooks and Inspect logs are zips too, and have readers of their own."""
    if "word/document.xml" in archive.names or b"opendocument.text" in source.head[:100]:
        raise Invalid.at(message=refusals.WORD, code="unknown_format")
    if not _SINGLE_DOCUMENT.isdisjoint(archive.names) or (named and named not in _TOOLS):
        return None
    return format_of_zip(archive, _TOOLS, named)


def read(format: Format, source: Source, options: ImportOptions) -> Iterator[Record | Skipped | Notice | ColumnReading]:
    """The file's records, and what was skipped. A file of next to nothing but unusable values is refused early."""
    records = skipped = 0
    for item in _read(format, source, options):
        records += isinstance(item, Record)
        if isinstance(item, Skipped):
            skipped += 1
            if skipped > _MOST_SKIPPED + _SKIPPED_PER_RECORD * records:
                message = (
                    f"Over {_MOST_SKIPPED:,} parts of the file cannot be read, such as {item.where}: {item.reason}"
                )
                raise Invalid.at(message=message, code="too_much_skipped")
            if skipped > _MOST_LISTED:
                continue
        yield item
    if skipped > _MOST_LISTED:
        yield Skipped(where="the rest of the file", reason=f"{skipped - _MOST_LISTED:,} more values were skipped.")


def _read(
    format: Format, source: Source, options: ImportOptions
) -> Iterator[Record | Skipped | Notice | ColumnReading]:
    if format.complete and (given := options.model_dump(exclude_defaults=True, exclude=_FOR_ANY_FILE)):
        flags = ", ".join(f"--{name.replace('_', '-')}" for name in given)
        raise Invalid.at(message=f"A {format.name} file describes its own results, so it cannot take {flags}")
    builder = RecordBuilder(options)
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
        yield from builder.records(reading)
    yield from builder.closing_warnings()
    for key in withheld:
        yield Skipped(where=f"argument {quoted(key)}", reason=WITHHELD)
