"""Storing what a reader yields, a batch at a time, and keeping what the import's report will say."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from cachetools import LRUCache

from app.domain.errors import Fault, Invalid
from app.domain.terms import Direction, Outcome
from app.importers.findings import Record
from app.schemas.base import Notice
from app.schemas.catalog.benchmarks import BenchmarkIn
from app.schemas.catalog.papers import PaperIn
from app.schemas.imports.options import ImportOptions
from app.schemas.imports.reports import ColumnReading, ResultDifference, Skipped
from app.schemas.results.result import OnConflict, Result, ResultIn
from app.schemas.runs.studies import StudyIn
from app.services.catalog.declarations import Declared
from app.services.imports.benchmark_options import declare_for_import
from app.services.imports.citations import Citations
from app.services.imports.correction_warning import SAMPLED
from app.services.imports.earlier_imports import EarlierImports, seqs_of
from app.services.imports.group_review import Variety
from app.services.imports.import_warnings import Warnings
from app.services.imports.reader_roles import ReaderRoles
from app.services.imports.relocation import Relocation
from app.services.imports.replacing import MOST_DIFFERENCES, difference, only_sent_by
from app.services.imports.rereading import Pending, Rereading
from app.services.imports.scale_check import ScaleCheck
from app.services.registry import Write
from app.services.results import result_reading
from app.services.results.drafts import Submission
from app.services.results.outcomes import Recorded
from app.services.results.recording import claim, record
from app.services.runs import studies
from app.services.runs.imported_runs import attach_scores
from app.services.runs.reported_result import onto_reported
from app.services.runs.run_completion import import_run
from app.storage import results

BATCH = 1000
_SCORES_IN_A_BATCH = 2_000_000
_ROWS_SHOWN = 20


class Intake:
    def __init__(
        self, write: Write, file: str, options: ImportOptions, earlier: EarlierImports, *, complete: bool
    ) -> None:
        """A `complete` file spells out its benchmarks and papers. Otherwise a reader made them from its rows."""
        self._write, self._options, self._earlier, self._complete = write, options, earlier, complete
        self._pending: list[Pending] = []
        self._pending_scores = 0
        self.rereading = Rereading(write, earlier, fixed_format=complete)
        # The `seq` of the last result from before the import.
        self.last_old = results.last_seq(write.connection)
        self._relocation = Relocation(write, file, earlier, self.last_old)
        self.roles = ReaderRoles()
        self._scales = ScaleCheck(declares_unit=bool(options.unit))
        self._overwritable = only_sent_by(write, earlier.replaced) if earlier.replaced else set()
        # Readers repeat a result's benchmark beside it. These remember the recent ones.
        self._last_declared: tuple[BenchmarkIn, Declared] | None = None
        self._declared: LRUCache[str, Declared] = LRUCache(256)

        self.counts: Counter[Outcome] = Counter()
        self.benchmarks: dict[str, None] = {}
        self.variety = Variety()
        self.skipped: list[Skipped] = []
        self.columns: list[ColumnReading] = []
        self.warnings = Warnings()
        self.citations = Citations(write, self.warnings, complete=complete)
        # Samples: the first rows with their places, new results, those of them with a twin, and updates.
        self.first_rows: list[tuple[str, Result]] = []
        self.created: list[Result] = []
        self.twinned: list[Result] = []
        self.updates: list[ResultDifference] = []

    def take(self, reading: Record | Skipped | Notice | ColumnReading, digest: str | None) -> None:
        """`digest` is that of a result's body."""
        match reading:
            case Record(body=ResultIn() as body):
                self._take_result(reading, body, digest)
            case Record(body=StudyIn() as study):
                self.citations.flush()
                with _located(reading.where):
                    self.benchmarks[studies.create_study(self._write, study).benchmark] = None
            case Record(body=BenchmarkIn() as benchmark):
                self._declare(reading.where, benchmark, stated=True)
            case Record(body=PaperIn() as paper):
                with _located(reading.where):
                    self.citations.add(paper)
            case Skipped():
                self.skipped.append(reading)
            case ColumnReading():
                self.columns.append(reading)
            case Notice():
                self.warnings.add(reading)

    def _take_result(self, reading: Record, body: ResultIn, digest: str | None) -> None:
        notes = body.note_settings
        if reading.benchmark:
            declared = self._declare(reading.where, reading.benchmark, stated=False)
            if body.benchmark != declared.address:
                body, digest = body.model_copy(update={"benchmark": declared.address}), None
            notes = self.roles.marks(declared.benchmark, reading, body)
        submission = Submission(body, (reading.where,), reading.examples, None, reading.position, notes, digest=digest)
        if reading.grades:
            self.citations.flush()
            with _located(reading.where):
                recorded = import_run(self._write, body, reading.grades)
            claim(self._write, [(result_reading.stored(self._write, recorded.result.id), recorded.result.id)])
            self._count(reading, recorded)
        elif admitted := self.rereading.admit(Pending(submission, reading)):
            self._pending.append(admitted)
            if reading.example_scores:
                self._pending_scores += sum(len(scores.scores) for scores in reading.example_scores.values())
            if len(self._pending) >= BATCH or self._pending_scores >= _SCORES_IN_A_BATCH:
                self.flush()

    def _declare(self, where: str, body: BenchmarkIn, *, stated: bool) -> Declared:
        if self._last_declared and self._last_declared[0] is body:
            return self._last_declared[1]
        if (key := body.model_dump_json()) not in self._declared:
            with _located(where):
                replaced = seqs_of(self._earlier.replaced)
                declared = declare_for_import(self._write, body, self._options, stated=stated, replaced=replaced)
            self._declared[key] = declared
            self.benchmarks[declared.benchmark.slug] = None
            self.warnings.add(*declared.warnings)
            if not self._complete and (leading := declared.benchmark.metric()).direction is Direction.UNKNOWN:
                self.warnings.gather("unknown_direction", leading.name)
        self._last_declared = body, self._declared[key]
        return self._last_declared[1]

    def flush(self) -> None:
        self.citations.flush()
        batch, self._pending, self._pending_scores = self._pending, [], 0
        if not batch:
            return
        for index, (sent, reading) in enumerate(batch):
            if reading.example_scores:
                batch[index] = Pending(onto_reported(self._write, sent, reading.example_scores), reading)
        recorded = record(
            self._write,
            [row.submission for row in batch],
            self._options.on_conflict,
            overwritable=self._overwritable,
            bring_back=not self._earlier.is_outdated,
        )
        for row, one in zip(batch, recorded, strict=True):
            if one.outcome is Outcome.CREATED:
                self._scales.see(row.submission.body, one.result)
            if scores := row.reading.example_scores:
                overwrite = bool(self._earlier.replaced) or self._options.on_conflict is OnConflict.UPDATE
                sent = row.submission
                attach_scores(self._write, one, sent.body, scores, examples=sent.examples, overwrite=overwrite)
            self._count(row.reading, one)
        self._relocation.update(
            [(row.submission, one.result) for row, one in zip(batch, recorded, strict=True) if not one.revision]
        )

    def finish(self, waiting: list[Pending]) -> None:
        """Stores the rows that waited for the end of the file, and then what had to follow the results."""
        for start in range(0, len(waiting), BATCH):
            self._pending = waiting[start : start + BATCH]
            self.flush()
        self.warnings.add(*self.rereading.warnings, *self._scales.notices(self._write, self.last_old))
        self.citations.finish()

    def _count(self, reading: Record, recorded: Recorded) -> None:
        result = recorded.result
        self.counts[recorded.outcome] += 1
        self.benchmarks[result.benchmark] = None
        if len(self.first_rows) < _ROWS_SHOWN:
            self.first_rows.append((reading.where, result))
        if recorded.outcome is Outcome.CREATED:
            self.variety.see(result)
            if len(self.created) < SAMPLED:
                self.created.append(result)
        if recorded.twin and len(self.twinned) < SAMPLED:
            self.twinned.append(result)
        if recorded.outcome is Outcome.UPDATED and len(self.updates) < MOST_DIFFERENCES:
            before = recorded.revision.before if recorded.revision else None
            self.updates.append(difference("updated", before.result if before else None, result))
        for warning in recorded.warnings:
            if warning.code != "possible_duplicate":
                self.warnings.add(warning)
            elif recorded.twin:
                # An id alone cannot be found in the file.
                about = f"'{result.method}' on '{result.benchmark}': "
                self.warnings.add_about(recorded.twin, Notice(code=warning.code, message=about + warning.message))


@contextmanager
def _located(where: str) -> Iterator[None]:
    try:
        yield
    except Invalid as error:
        # A line of a file is not a request's body.
        faults = [Fault((where, *(f.loc[1:] if f.loc[:1] == ("body",) else f.loc)), f.message) for f in error.faults]
        raise Invalid.of(faults, error.code) from None
