"""A zip of what evaluation tools wrote: one run of several files, or a whole folder of runs."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from posixpath import split

from app.domain.errors import Fault, Invalid, listing
from app.importers.archive import Archive, is_zip
from app.importers.findings import Finding, Format, Reading, Record
from app.importers.source import Source
from app.importers.tools.folders import is_hidden, runs_in
from app.schemas.imports.options import ImportOptions
from app.schemas.imports.reports import Skipped

_MOST_RUNS = 20_000
_NOT_OF_A_TOOL = "Only the files of evaluation tools are read from a zip. If it holds results, import it on its own."


def format_of_zip(archive: Archive, formats: Sequence[Format], named: Format | None) -> Format:
    """A format that reads each run in the zip. It has the name of their format, or `zip` if they have several."""
    runs = _runs(archive)
    if len(runs) > _MOST_RUNS:
        raise Invalid.at(message=f"The zip holds more than {_MOST_RUNS:,} files. Send it in smaller parts")
    readers: dict[str, Format | None] = {}
    for name in runs:
        with _naming(name, runs), archive.open(name) as member:
            found = next((format for format in formats if format.recognises(member)), None)
            readers[name] = (named or found) if len(runs) == 1 else found if named in (None, found) else None
    names = {format.name for format in readers.values() if format}
    if not names:
        message = (
            f"No file of an evaluation tool is among {listing(list(runs)[:5])}. "
            "A table is not read from a zip: import it on its own"
        )
        raise Invalid.at(message=message, code="unknown_format")
    return Format(names.pop() if len(names) == 1 else "zip", is_zip, partial(_read, archive, runs, readers))


def _runs(archive: Archive) -> dict[str, dict[str, str]]:
    """The path of each file to read, with the names and paths of the files that belong to it."""
    folders: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for path in sorted(archive.names):
        if not is_hidden(path.split("/")):
            folder, name = split(path)
            folders[folder][name] = path
    return {
        paths[name]: {part: paths[part] for part in parts}
        for paths in folders.values()
        for name, parts in runs_in(paths).items()
    }


def _read(
    archive: Archive,
    runs: Mapping[str, Mapping[str, str]],
    readers: Mapping[str, Format | None],
    _: Source,
    options: ImportOptions,
) -> Iterator[Reading]:
    for name, format in readers.items():
        if format is None:
            yield Skipped(where=name, reason=_NOT_OF_A_TOOL)
            continue
        with _naming(name, runs), archive.open(name) as member:
            member.beside = {part: partial(archive.open, path) for part, path in runs[name].items()}
            if len(runs) == 1:
                yield from format.read(member, options)
            else:
                yield from _one_of_several(format, member, options)


def _one_of_several(format: Format, member: Source, options: ImportOptions) -> Iterator[Reading]:
    """A run without results, such as a cancelled one, is skipped. A damaged file refuses the whole zip."""
    try:
        for reading in format.read(member, options):
            if isinstance(reading, Skipped):
                yield Skipped(where=f"{member.name}: {reading.where}", reason=reading.reason)
            elif isinstance(reading, Finding | Record):
                yield replace(reading, where=f"{member.name}: {reading.where}")
            else:
                yield reading
    except Invalid as error:
        if error.code != "nothing_to_import":
            raise
        yield Skipped(where=member.name, reason=error.detail)


@contextmanager
def _naming(name: str, runs: Mapping[str, object]) -> Iterator[None]:
    """Says which file of several is at fault."""
    try:
        yield
    except Invalid as error:
        if len(runs) == 1:
            raise
        raise Invalid.of([Fault((name,), error.detail)], error.code) from None
