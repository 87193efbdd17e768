"""Importing a file, in one transaction."""

import secrets
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import IO

from app.domain.errors import Fault, Invalid, LikewiseError, TooLarge, summarise
from app.domain.names import fold
from app.domain.terms import Outcome
from app.importers import formats
from app.importers.source import Source
from app.schemas.base import Notice
from app.schemas.imports.options import ImportOptions
from app.schemas.imports.reports import Import, ImportList, ImportQuery, ImportReport, RowReading, ValueReading
from app.schemas.limits import in_force
from app.schemas.results.result import Result
from app.services import benchmarks
from app.services.identity.arrivals import match_notices
from app.services.imports.correction_warning import looks_like_correction
from app.services.imports.earlier_imports import (
    EarlierImports,
    FileIdentity,
    find_earlier,
    get_stored,
    reading_options,
    seqs_of,
)
from app.services.imports.group_review import review_groups
from app.services.imports.import_records import add_import
from app.services.imports.intake import Intake
from app.services.imports.read_ahead import read_batches
from app.services.imports.replacing import MOST_DIFFERENCES, Replacement, take_over
from app.services.registry import Read, Write
from app.storage import changes, claims
from app.storage import imports as store
from app.storage.imports import StoredImport


@dataclass(frozen=True, slots=True)
class Upload:
    name: str
    file: IO[bytes]
    # A file on the user's own disk may unpack to any size.
    local: bool = False
    # Told how many bytes of the file have been stored.
    progress: Callable[[int], None] = lambda _: None


def import_file(write: Write, upload: Upload, options: ImportOptions) -> ImportReport:
    # 1. Recognise the file, and find its earlier imports.
    source = Source(upload.name, upload.file, options.encoding, streamed=upload.local)
    limits = in_force.get()
    if not upload.local and source.size > limits.max_upload_bytes:
        raise TooLarge(f"The file has more bytes than {limits.describe('max_upload_bytes')}.")
    format = formats.format_of(source, options.format)
    name = "".join(filter(str.isprintable, upload.name))[: limits.max_name_length]
    file = FileIdentity.of(name, upload.file, options)
    earlier = find_earlier(write, file, options.replace)

    # 2. Store what it holds.
    start = changes.last_seq(write.connection)
    write.import_id, write.import_seq = secrets.token_hex(8), store.last_seq(write.connection) + 1
    intake = Intake(write, name, options, earlier, complete=format.complete)
    with closing(read_batches(format, source, options)) as batches:
        for batch in batches:
            for reading, digest in zip(batch.items, batch.digests, strict=True):
                intake.take(reading, digest)
            upload.progress(batch.position)
    intake.flush()
    intake.finish(intake.rereading.release(source, options, intake.skipped))
    _require_content(intake)

    # 3. Take the place of an earlier version or reading, or find that the file was only sent again.
    recognised = intake.rereading.recognised
    replaced = _replaced(write, earlier, recognised, changed=bool(intake.updates))
    done = take_over(write, earlier.replaced, [*earlier.same_reading, *recognised]) if replaced else Replacement()
    # After the earlier reading has left, since its results may use a key that this one marks as a note.
    intake.warnings.add(*intake.roles.apply(write))
    has_claims = replaced is not None or _keep_claims(write, file, earlier, recognised)

    # 4. Report, and keep a record that can be undone if anything has changed.
    intake.warnings.drop_about(done.withdrawn)
    resembles = (
        None if replaced else looks_like_correction(write, file, options, earlier, intake.created, intake.twinned)
    )
    groups, scattered = review_groups(write, intake.variety, start, intake.last_old)
    intake.warnings.add(*_about_reading(earlier, replaced, done), *done.warnings, *(resembles or ())[1:], *scattered)
    intake.warnings.add(*(match_notices(write, start, intake.variety.created) if intake.variety.created else ()))
    is_stored = not write.dry_run and (has_claims or changes.last_seq(write.connection) > start)
    report = ImportReport(
        id=write.import_id if is_stored else None,
        file=name,
        format=format.name,
        dry_run=write.dry_run,
        created=intake.counts[Outcome.CREATED],
        updated=intake.counts[Outcome.UPDATED],
        unchanged=intake.counts[Outcome.UNCHANGED],
        superseded=done.superseded,
        retracted=done.retracted,
        replaces=replaced.record.id if replaced else None,
        benchmarks=list(intake.benchmarks),
        skipped=intake.skipped,
        warnings=intake.warnings.notices(),
        columns=intake.columns,
        groups=groups,
        rows=_rows_as_read(write, intake.first_rows) if write.dry_run else [],
        differences=[*intake.updates, *done.differences][:MOST_DIFFERENCES] if replaced else [],
    )
    if is_stored:
        about = {"at": write.now, "owner": write.actor.name, "options": reading_options(options)}
        record = Import.model_validate(dict(report) | about)
        add_import(
            write,
            StoredImport(write.import_seq, record, file.sha256, file.options, resembles[0] if resembles else None),
        )
    # Whatever else this transaction writes is not the import's.
    write.import_id, write.import_seq = None, claims.REQUEST
    return report


def import_another(write: Write, upload: Upload, options: ImportOptions) -> ImportReport:
    """Imports a file in a transaction that holds other imports. A refusal takes back only this one."""
    savepoint = write.connection.begin_nested()
    try:
        report = import_file(Write(write.connection, write.cache, write.actor, write.dry_run), upload, options)
    except (LikewiseError, OSError):
        # A failure of the database is not caught, since it may already have ended the whole transaction.
        savepoint.rollback()
        raise
    savepoint.commit()
    return report


def _require_content(intake: Intake) -> None:
    if not intake.counts and not intake.benchmarks and not intake.citations.any:
        reasons = summarise([Fault((skipped.where,), skipped.reason) for skipped in intake.skipped])
        message = f"The file holds no result that can be stored. {reasons}".strip()
        raise Invalid.at(message=message, code="nothing_to_import")


def _replaced(
    write: Write, earlier: EarlierImports, recognised: Sequence[StoredImport], *, changed: bool
) -> StoredImport | None:
    """The import that this one takes the place of: the one named, or an earlier reading that gave other results."""
    readings = [*earlier.same_reading, *recognised]
    if earlier.replaced and (changed or earlier.replaced[0] not in readings or _has_more(write, earlier.replaced)):
        return earlier.replaced[0]
    outdated = (
        old for old in reversed(readings) if claims.has_claims_beyond(write.connection, old.seq, [write.import_seq])
    )
    return next(outdated, None)


def _has_more(write: Write, imports: Sequence[StoredImport]) -> bool:
    """Whether the file gave a result that none of these imports sent."""
    return claims.has_claims_beyond(write.connection, write.import_seq, seqs_of(imports))


def _keep_claims(write: Write, file: FileIdentity, earlier: EarlierImports, recognised: Sequence[StoredImport]) -> bool:
    """Whether the import adds a claim on any result. Repeating one's own file adds none."""
    if _has_more(write, [*earlier.repeated, *recognised]):
        return True
    claims.drop(write.connection, write.import_seq)
    for old in recognised:
        store.rewrite(write.connection, old._replace(sha256=file.sha256, options=file.options))
    return False


def _about_reading(earlier: EarlierImports, replaced: StoredImport | None, done: Replacement) -> list[Notice]:
    if replaced is None or earlier.replaced or not done.withdrawn:
        return []
    message = (
        f"The file reads differently than in the import {replaced.record.id}, which this one replaces: "
        f"{done.superseded:,} earlier results are superseded and {done.retracted:,} retracted. "
        "Undoing this import brings them back."
    )
    return [Notice(code="file_read_differently", message=message)]


def _rows_as_read(read: Read, rows: Sequence[tuple[str, Result]]) -> list[RowReading]:
    known = benchmarks.resolve(read, {result.benchmark for _, result in rows})

    def values_of(result: Result) -> list[ValueReading]:
        metrics = known[result.benchmark].metrics_by_name
        return [
            ValueReading(metric=name, value=value, unit=metric.unit, direction=metric.direction)
            for name, value in result.values.items()
            if (metric := metrics.get(fold(name)))
        ]

    return [
        RowReading(where=where, benchmark=r.benchmark, method=r.method, values=values_of(r), config=r.config)
        for where, r in rows
    ]


def list_imports(read: Read, query: ImportQuery) -> ImportList:
    return ImportList.of(*store.page(read.connection, query), query)


def get_import(read: Read, id: str) -> Import:
    return get_stored(read, id).record
