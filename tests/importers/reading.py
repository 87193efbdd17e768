"""Reading a file as an import does, and grouping its results as a board does."""

import atexit
import io
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from app.config import Config
from app.domain.access import OPERATOR
from app.domain.groups import form_groups
from app.importers import formats
from app.importers.findings import Record
from app.importers.source import Source
from app.schemas.base import Notice
from app.schemas.imports.options import ImportOptions
from app.schemas.imports.reports import ColumnReading, Skipped
from app.schemas.results.result import ResultIn
from app.services import benchmarks
from app.services.boards import grouping
from app.services.imports.importing import Upload, import_file
from app.services.registry import Registry
from app.services.results.result_reading import get_result


@dataclass
class Read:
    format: str
    records: list[Record]
    skipped: list[Skipped]
    warnings: list[Notice]
    columns: list[ColumnReading]
    name: str
    content: bytes
    options: ImportOptions

    @property
    def results(self):
        return [record.body for record in self.records]


def read(content, name="file", **given):
    """Reads a path, bytes or text. `records` holds the results, each with its benchmark."""
    if isinstance(content, Path):
        content, name = content.read_bytes(), content.name
    options = ImportOptions(**given)
    content = content.encode() if isinstance(content, str) else content
    source = Source(name, io.BytesIO(content), options.encoding)
    format = formats.format_of(source, options.format)
    items = list(formats.read(format, source, options))
    records, skipped, warnings, columns = (
        [item for item in items if isinstance(item, kind)] for kind in (Record, Skipped, Notice, ColumnReading)
    )
    results = [record for record in records if isinstance(record.body, ResultIn)]
    return Read(format.name, results, skipped, warnings, columns, name, content, options)


@cache
def _registry():
    folder = tempfile.TemporaryDirectory()
    registry = Registry(Config(database_url=f"sqlite:///{folder.name}/likewise.db"))
    atexit.register(folder.cleanup)
    atexit.register(registry.close)
    registry.migrate()
    return registry


def groups_of(*reads):
    """Imports these files into an empty registry, and gives the results of each default group of their boards."""
    with _registry().writing(OPERATOR, dry_run=True) as write:
        reports = [import_file(write, Upload(one.name, io.BytesIO(one.content)), one.options) for one in reads]
        groups = []
        for slug in dict.fromkeys(slug for report in reports for slug in report.benchmarks):
            board = grouping.load(write, benchmarks.get(write, slug))
            groups += form_groups(slug, board.members, board.default, board.default)
        return [[get_result(write, member.entry.id) for member in group.members] for group in groups]
