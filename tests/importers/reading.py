"""Reading a file as an import does, without a database."""

import io
from dataclasses import dataclass
from pathlib import Path

from app.domain.entries import Entry
from app.domain.groups import Member, default_split, form_groups
from app.domain.settings import Rules
from app.importers import formats
from app.importers.findings import Record
from app.importers.source import Source
from app.schemas.base import Notice
from app.schemas.imports.options import ImportOptions
from app.schemas.imports.reports import ColumnReading, Skipped
from app.schemas.results.result import ResultIn


@dataclass
class Read:
    format: str
    records: list[Record]
    skipped: list[Skipped]
    warnings: list[Notice]
    columns: list[ColumnReading]

    @property
    def results(self):
        return [record.body for record in self.records]


def read(content, name="file", **given):
    """Reads a path, bytes or text. `records` holds the results, each with its benchmark."""
    if isinstance(content, Path):
        content, name = content.read_bytes(), content.name
    options = ImportOptions(**given)
    source = Source(name, io.BytesIO(content.encode() if isinstance(content, str) else content), options.encoding)
    format = formats.format_of(source, options.format)
    items = list(formats.read(format, source, options))
    records, skipped, warnings, columns = (
        [item for item in items if isinstance(item, kind)] for kind in (Record, Skipped, Notice, ColumnReading)
    )
    return Read(format.name, [r for r in records if isinstance(r.body, ResultIn)], skipped, warnings, columns)


def groups_of(*reads):
    """The default groups that these files' results would form: lists of results, over all their benchmarks."""
    boards = {}
    for record in (record for one in reads for record in one.records):
        boards.setdefault(record.body.benchmark, []).append(record)
    groups = []
    for slug, records in boards.items():
        roles = {key: role for record in records for key, role in record.benchmark.roles.items()}
        rules = Rules(roles, records[0].benchmark.required_settings)
        members = [
            Member(
                Entry(
                    str(i), r.method, "", r.values, evaluator=r.evaluator, paper_id=r.paper_id, source_url=r.source_url
                ),
                rules.read(r.config),
            )
            for i, r in enumerate(record.body for record in records)
        ]
        split = default_split(rules, {key for member in members for key in member.settings})
        for group in form_groups(slug, members, split, split):
            groups.append([records[int(member.entry.id)].body for member in group.members])
    return groups
