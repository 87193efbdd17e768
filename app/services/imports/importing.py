"""Importing a file, in one transaction, a batch at a time."""

import secrets
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import IO

from cachetools import LRUCache

from app.domain.errors import Fault, Invalid, NotFound, TooLarge, summarise
from app.domain.names import fold
from app.domain.terms import Direction, Outcome
from app.importers import formats
from app.importers.findings import Record
from app.importers.source import Source
from app.schemas.base import Notice
from app.schemas.catalog.benchmarks import BenchmarkIn
from app.schemas.catalog.papers import PaperIn
from app.schemas.imports.options import ImportOptions
from app.schemas.imports.reports import ColumnReading, Import, ImportList, ImportQuery, ImportReport, Skipped
from app.schemas.limits import in_force
from app.schemas.results.result import ResultIn
from app.schemas.runs.studies import StudyIn
from app.services.catalog import papers
from app.services.imports.benchmark_options import declare_for_import
from app.services.imports.group_review import review_groups
from app.services.imports.import_warnings import Warnings
from app.services.registry import Edit, Read, Write
from app.services.results.drafts import Submission
from app.services.results.recording import Recorded, record
from app.services.runs import studies
from app.services.runs.run_completion import import_run
from app.storage import changes
from app.storage import imports as store

_BATCH = 1000


@dataclass(frozen=True, slots=True)
class Upload:
    name: str
    file: IO[bytes]
    # A file on the user's own disk may unpack to any size.
    local: bool = False
    # Told how many bytes of the file have been stored.
    progress: Callable[[int], None] = lambda _: None


def import_file(write: Write, upload: Upload, options: ImportOptions) -> ImportReport:
    source = Source(upload.name, upload.file, options.encoding, streamed=upload.local)
    limits = in_force.get()
    if not upload.local and source.size > limits.max_upload_bytes:
        raise TooLarge(f"The file has more bytes than {limits.describe('max_upload_bytes')}.")
    format = formats.format_of(source, options.format)
    start = changes.last_seq(write.connection)
    write.import_id = secrets.token_hex(8)
    intake = _Intake(write, options, format.complete)
    for reading in formats.read(format, source, options):
        intake.take(reading)
        if len(intake.pending) >= _BATCH:
            intake.flush()
            upload.progress(source.position)
    intake.flush()
    if not intake.counts and not intake.benchmarks and not intake.papers:
        reasons = summarise([Fault((skipped.where,), skipped.reason) for skipped in intake.skipped])
        raise Invalid.at(
            message=f"The file holds no result that can be stored. {reasons}".strip(), code="nothing_to_import"
        )

    groups, warnings = review_groups(write, intake.benchmarks, start)
    intake.warnings.add(*warnings)
    report = ImportReport(
        id=write.import_id if changes.last_seq(write.connection) > start and not write.dry_run else None,
        file="".join(filter(str.isprintable, upload.name))[: limits.max_name_length],
        format=format.name,
        dry_run=write.dry_run,
        created=intake.counts[Outcome.CREATED],
        updated=intake.counts[Outcome.UPDATED],
        unchanged=intake.counts[Outcome.UNCHANGED],
        benchmarks=list(intake.benchmarks),
        skipped=intake.skipped,
        warnings=intake.warnings.notices(),
        columns=intake.columns,
        groups=groups,
    )
    if report.id:
        done = Import.model_validate(dict(report) | {"at": write.now, "owner": write.actor.name})
        store.add(write.connection, done)
        write.log(Edit("import", done.id, "created", None, done.model_dump_json()))
    return report


@dataclass
class _Intake:
    write: Write
    options: ImportOptions
    # The file spells out its benchmarks and papers. Otherwise a reader has put them together from its rows.
    complete: bool
    pending: list[Submission] = field(default_factory=list)
    counts: Counter[Outcome] = field(default_factory=Counter)
    benchmarks: dict[str, None] = field(default_factory=dict)
    skipped: list[Skipped] = field(default_factory=list)
    columns: list[ColumnReading] = field(default_factory=list)
    warnings: Warnings = field(default_factory=Warnings)
    # Readers repeat a result's benchmark and paper beside it. These remember the recent ones.
    declared: LRUCache[str, str] = field(default_factory=lambda: LRUCache(256))
    papers: LRUCache[str, None] = field(default_factory=lambda: LRUCache(4096))

    def take(self, reading: Record | Skipped | Notice | ColumnReading) -> None:
        match reading:
            case Record(body=ResultIn() as body):
                if reading.benchmark:
                    body = body.model_copy(update={"benchmark": self._declare(reading.where, reading.benchmark)})
                if reading.grades:
                    with _located(reading.where):
                        self._count(import_run(self.write, body, reading.grades))
                else:
                    self.pending.append(
                        Submission(
                            body,
                            (reading.where,),
                            reading.examples,
                            position=reading.position,
                            note_settings=reading.guessed_notes,
                        )
                    )
            case Record(body=StudyIn() as study):
                with _located(reading.where):
                    self.benchmarks[studies.create_study(self.write, study).benchmark] = None
            case Record(body=BenchmarkIn() as benchmark):
                self._declare(reading.where, benchmark, stated=True)
            case Record(body=PaperIn() as paper):
                if (key := paper.model_dump_json()) not in self.papers:
                    self.papers[key] = None
                    with _located(reading.where):
                        self._cite(paper)
            case Skipped():
                self.skipped.append(reading)
            case ColumnReading():
                self.columns.append(reading)
            case Notice():
                self.warnings.add(reading)

    def _cite(self, paper: PaperIn) -> None:
        held = papers.create_paper(self.write, paper)
        if self.complete:
            self.warnings.add(*held.warnings)
        # A row's link only spells the paper's id again, and its date is kept with its result.
        elif paper.code_url not in (None, held.code_url) or (
            paper.title and fold(paper.title) != fold(held.title or "")
        ):
            self.warnings.gather("paper_differs", held.id)

    def _declare(self, where: str, body: BenchmarkIn, *, stated: bool = False) -> str:
        if (key := body.model_dump_json()) not in self.declared:
            with _located(where):
                declared = declare_for_import(self.write, body, self.options, stated=stated)
            self.declared[key] = declared.address
            self.benchmarks[declared.benchmark.slug] = None
            self.warnings.add(*declared.warnings)
            if not self.complete and (leading := declared.benchmark.metric()).direction is Direction.UNKNOWN:
                self.warnings.gather("unknown_direction", leading.name)
        return self.declared[key]

    def flush(self) -> None:
        for recorded in record(self.write, self.pending, self.options.on_conflict):
            self._count(recorded)
        self.pending = []

    def _count(self, recorded: Recorded) -> None:
        self.counts[recorded.outcome] += 1
        self.benchmarks[recorded.result.benchmark] = None
        for warning in recorded.warnings:
            # An id alone cannot be found in the file.
            about = f"'{recorded.result.method}' on '{recorded.result.benchmark}': "
            named = Notice(code=warning.code, message=about + warning.message)
            self.warnings.add(named if warning.code == "possible_duplicate" else warning)


@contextmanager
def _located(where: str) -> Iterator[None]:
    try:
        yield
    except Invalid as error:
        # A line of a file is not a request's body.
        faults = [Fault((where, *(f.loc[1:] if f.loc[:1] == ("body",) else f.loc)), f.message) for f in error.faults]
        raise Invalid.of(faults, error.code) from None


def list_imports(read: Read, query: ImportQuery) -> ImportList:
    return ImportList.of(*store.page(read.connection, query), query)


def get_import(read: Read, id: str) -> Import:
    if found := store.get(read.connection, id):
        return found
    raise NotFound(f"No import has the id '{id}'. GET /imports lists them.", code="unknown_import")
