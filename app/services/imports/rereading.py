"""Rows that an earlier import of the file sent, and that now read differently.

Such a row has a new derived id, and would double its result. So while a file has earlier imports, the rows that they
did not send wait here until it ends. A row is then either new, or another reading of a result that must stay as it is.
"""

from collections.abc import Collection, Sequence
from decimal import Decimal
from typing import NamedTuple

from msgspec.structs import replace

from app.domain.errors import listing
from app.domain.figures import scaled
from app.domain.vocabulary import canonical_key
from app.importers.findings import Record
from app.importers.source import Source
from app.schemas.base import Notice
from app.schemas.imports.options import ImportOptions
from app.schemas.imports.reports import Skipped
from app.services.imports import pairing
from app.services.imports.earlier_imports import EarlierImports, seqs_of
from app.services.imports.pairing import Row
from app.services.imports.recognition import FileContent
from app.services.imports.withdrawal import as_imported, edited_by_hand
from app.services.registry import Write
from app.services.results.drafts import Submission, digest_of
from app.services.results.recording import claim
from app.storage import claims, results
from app.storage.imports import StoredImport
from app.storage.results import StoredResult

# Later rows are stored as they come. They can still supersede their earlier readings.
_MOST_WAITING = 50_000
_HUNDREDTH = Decimal("0.01")


class Pending(NamedTuple):
    submission: Submission
    reading: Record


class Rereading:
    def __init__(self, write: Write, earlier: EarlierImports, *, fixed_format: bool) -> None:
        """A format of our own always reads the same, so with `fixed_format` no row waits."""
        self._write, self._earlier = write, earlier
        imports = [*earlier.replaced, *earlier.repeated, *earlier.unhashed, *filter(None, [earlier.previous])]
        self._sent = {} if fixed_format else claims.sent_by(write.connection, seqs_of(imports))
        self._waiting: list[Pending] = []
        # The imports from before hashes were kept that turn out to be of this file.
        self.recognised: list[StoredImport] = []
        self.warnings: list[Notice] = []

    def admit(self, row: Pending) -> Pending | None:
        """The row to store now, or None if it waits."""
        if not self._sent or row.submission.body.id or len(self._waiting) >= _MOST_WAITING:
            return row
        id = self._sent.get(digest := digest_of(row.submission))
        if id == digest:
            return row
        if id and not self._earlier.replaced:
            return _same_as(row, id)
        self._waiting.append(row)
        return None

    def release(self, source: Source, options: ImportOptions, skipped: Sequence[Skipped]) -> list[Pending]:
        """The rows that waited. Call it once all the others are stored."""
        earlier, waiting = self._earlier, self._waiting
        if not waiting and not earlier.unhashed:
            return []
        rows = [Row.of(row.submission.body) for row in waiting]
        resent = claims.claimed_by(self._write.connection, [self._write.import_seq])
        content = FileContent(source, options, rows, skipped)
        for old in earlier.unhashed:
            sent = claims.claimed_by(self._write.connection, [old.seq])
            missing = as_imported(self._write, self._load(sent - resent), old.record.id)
            if content.gave([Row.of(result) for result in missing], len(sent & resent)):
                self.recognised.append(old)

        read_before = [*earlier.replaced, *earlier.same_reading, *self.recognised]
        same = self._edited_since(self._missing(read_before, resent), rows)
        if earlier.previous and not read_before:
            same = self._only_grown(earlier.previous, self._missing([earlier.previous], resent), rows)
        return [_same_as(row, same[index]) if index in same else row for index, row in enumerate(waiting)]

    def _load(self, seqs: Collection[int]) -> list[StoredResult]:
        return [stored for batch in results.batches_by_seq(self._write.connection, seqs) for stored in batch]

    def _missing(self, imports: Sequence[StoredImport], resent: set[int]) -> list[StoredResult]:
        """The results of these imports that the file has not sent again."""
        missing = self._load(claims.claimed_by(self._write.connection, seqs_of(imports)) - resent)
        return [stored for stored in missing if not stored.undone]

    def _edited_since(self, missing: Sequence[StoredResult], rows: Sequence[Row]) -> dict[int, str]:
        """The rows whose figures are those of a result that someone has corrected or retracted, which must last."""
        edited = edited_by_hand(self._write, missing)
        if not edited:
            return {}
        old = [Row.of(result) for result in as_imported(self._write, missing)]
        if self._earlier.replaced:
            # A new version may change anything. Only a row whose cells are as they were is the same row.
            pairs = [
                (index, new)
                for index, new in pairing.pair(old, rows, pairing.SAME_CELLS).items()
                if self._same_sizes(old[index], rows[new], new)
            ]
        else:
            pairs = pairing.pair_readings(old, rows)
        same = {new: missing[index].result.id for index, new in pairs if missing[index].result.id in edited}
        # Where several results now read as one row, they all stay.
        claim(self._write, [(missing[index], missing[index].result.id) for index, new in pairs if new in same])
        if same:
            ids = listing(dict.fromkeys(same.values()))
            message = (
                f"These results now read differently, but were corrected or retracted and stay as they are: {ids}."
            )
            self.warnings.append(Notice(code="result_corrected", message=message))
        return same

    def _only_grown(
        self, previous: StoredImport, missing: Sequence[StoredResult], rows: Sequence[Row]
    ) -> dict[int, str]:
        """The rows whose cells are as they were, though rows added since make a column read otherwise."""
        old = [Row.of(result) for result in as_imported(self._write, missing)]
        pairs = {
            index: new
            for index, new in pairing.pair(old, rows, pairing.SAME_CELLS).items()
            if old[index].values.keys() != rows[new].values.keys() and self._same_sizes(old[index], rows[new], new)
        }
        if pairs:
            columns = sorted(
                {key for index, new in pairs.items() for key in old[index].values.keys() ^ rows[new].values}
            )
            message = (
                f"The new rows change how {listing(columns)} is read. The {len(pairs):,} earlier results stay as they "
                "were first read; import the file with --replace last to read them the new way too."
            )
            self.warnings.append(Notice(code="column_read_differently", message=message))
        return {new: missing[index].result.id for index, new in pairs.items()}

    def _same_sizes(self, old: Row, new: Row, place: int) -> bool:
        """Cells are paired by their digits, but 8.5 is not 85. Only a value with a unit may have been converted."""
        converted = {canonical_key(name) for name in self._waiting[place].submission.body.units}
        now = {**new.settings, **new.values}
        return all(
            now[key] == then or (key in converted and now[key] in (scaled(then, 100), scaled(then, _HUNDREDTH)))
            for key, then in (*old.values.items(), *old.settings.items())
            if isinstance(then, int | float) and isinstance(now.get(key), int | float)
        )


def _same_as(row: Pending, id: str) -> Pending:
    return row._replace(submission=replace(row.submission, same_as=id))
