"""Results."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import msgspec
import sqlalchemy as sa

from app.domain import dates
from app.domain.entries import Entry
from app.domain.terms import Status
from app.schemas.results.result import Result, ResultQuery
from app.storage.database import Connection, Database
from app.storage.queries import among, append, equal, key_of, page_of, rows_among, update
from app.storage.tables import results

_ACTIVE = results.c.status == Status.ACTIVE.value
_STORED = sa.select(results.c.document, results.c.sent, results.c.undone, results.c.retracted_by_curator)
_SEVERAL = _STORED.where(among(results.c.id))
_TWINS = sa.select(results.c.fingerprint, results.c.id, results.c.status, results.c.seq).where(
    among(results.c.fingerprint)
)
_AT_A_TIME = 1000

# A board reads thousands of documents, and needs no validation of what was validated on its way in.
_decode_entry = msgspec.json.Decoder(Entry).decode
_Fields = msgspec.defstruct(
    "_Fields",
    [
        (name, msgspec.Raw, msgspec.Raw(msgspec.json.encode(None if field.is_required() else field.default)))
        for name, field in Result.model_fields.items()
    ],
    gc=False,
)
_decode_fields, _encode = msgspec.json.Decoder(_Fields).decode, msgspec.json.Encoder().encode

Link = Literal["benchmark", "method_slug", "paper_id", "origin_paper_id"]


@dataclass(frozen=True, slots=True)
class StoredResult:
    result: Result
    # The digests of the bodies accepted under its id. Sending one of them again is a retry.
    sent: tuple[str, ...]
    # Retracted by undoing its import, and so free to come back.
    undone: bool = False
    # The name of the curator who retracted it. Only a curator restores it then.
    retracted_by_curator: str | None = None


def _stored(row: Any) -> StoredResult:
    result = Result.model_validate_json(row.document)
    return StoredResult(result, tuple(row.sent.split()), row.undone, row.retracted_by_curator)


def row_of(stored: StoredResult, fingerprint: int) -> dict[str, Any]:
    result = stored.result
    return {
        "id": result.id,
        "benchmark": result.benchmark,
        "status": result.status.value,
        "method_slug": result.method_slug,
        "paper_id": result.paper_id,
        "origin_paper_id": result.origin_paper_id,
        "evaluator_key": result.evaluator and key_of(result.evaluator),
        "provenance": result.provenance.value,
        "first_day": result.date and dates.first_day(result.date),
        "last_day": result.date and dates.last_day(result.date),
        "owner": result.submitted_by,
        "fingerprint": fingerprint,
        "sent": " ".join(stored.sent),
        "undone": stored.undone,
        "retracted_by_curator": stored.retracted_by_curator,
        "document": result.model_dump_json(),
    }


def add(connection: Connection, rows: Sequence[dict[str, Any]]) -> None:
    append(connection, results, rows)


def rewrite(connection: Connection, rows: Sequence[dict[str, Any]]) -> None:
    update(connection, results.c.id, rows)


def get_many(connection: Connection, ids: Collection[str]) -> dict[str, StoredResult]:
    return {stored.result.id: stored for stored in map(_stored, rows_among(connection, _SEVERAL, ids))}


def batches(connection: Connection, link: Link, value: str) -> Iterator[list[StoredResult]]:
    """Every result of a benchmark, method or paper, whatever its status, in batches that may be rewritten meanwhile."""
    ids = connection.scalars(sa.select(results.c.id).where(results.c[link] == value).order_by(results.c.seq)).all()
    for start in range(0, len(ids), _AT_A_TIME):
        batch = ids[start : start + _AT_A_TIME]
        found = get_many(connection, batch)
        yield [found[id] for id in batch]


def _joined_documents(status: sa.ColumnElement[bool]) -> sa.Select[Any]:
    # As one value, a document to a line. A thread gives up the interpreter for each row that it fetches, and under
    # load waits its turn to get it back.
    rows = sa.select(results.c.document).where(results.c.benchmark == sa.bindparam("benchmark"), status)
    return sa.select(sa.func.aggregate_strings(rows.order_by(results.c.seq).subquery().c.document, "\n"))


_ON_BOARD = _joined_documents(_ACTIVE)
_WITH_HISTORY = _joined_documents(results.c.status != Status.RETRACTED.value)


def documents(connection: Connection, benchmark: str, *, history: bool = False) -> Sequence[str]:
    """A board's stored documents, earliest first."""
    lines: str | None = connection.scalar(_WITH_HISTORY if history else _ON_BOARD, {"benchmark": benchmark})
    return lines.split("\n") if lines else []


def has_at_most(database: Database, benchmark: str, most: int) -> bool:
    """False where finding out would mean waiting."""
    counted = database.peek(
        "SELECT count(*) FROM (SELECT 1 FROM results WHERE benchmark = ? LIMIT ?)", benchmark, most + 1
    )
    return counted is not None and counted[0] <= most


def entry_of(document: str) -> Entry:
    return _decode_entry(document)


def full_document(document: str) -> str:
    """A stored document as an answer gives it: with the fields that were left out because they hold their defaults."""
    return _encode(_decode_fields(document)).decode()


def earliest_by_fingerprint(connection: Connection, fingerprints: Collection[int]) -> dict[int, str]:
    """The earliest result on a board with each of these fingerprints."""
    found = sorted(rows_among(connection, _TWINS, fingerprints), key=lambda row: -row.seq)
    return {row.fingerprint: row.id for row in found if row.status == Status.ACTIVE}


def has_other_owners(connection: Connection, benchmark: str, owner: str) -> bool:
    others = sa.select(results.c.seq).where(
        results.c.benchmark == benchmark, results.c.owner != owner, ~results.c.undone
    )
    return connection.execute(others.limit(1)).first() is not None


def count_by(connection: Connection, link: Link, values: Collection[str]) -> dict[str, int]:
    column = results.c[link]
    query = sa.select(column, sa.func.count()).where(among(column), _ACTIVE).group_by(column)
    return dict(rows_among(connection, query, values))


def linked(connection: Connection, wanted: Link, link: Link, value: str, *, active: bool = True) -> list[str]:
    """For example, the benchmarks (`wanted`) that have results of a method (`link`, `value`)."""
    query = sa.select(results.c[wanted]).where(results.c[link] == value, *([_ACTIVE] if active else [])).distinct()
    return sorted(found for found in connection.scalars(query) if found)


def page(
    connection: Connection, query: ResultQuery, benchmark: str | None, method_slug: str | None
) -> tuple[list[Result], int]:
    select = sa.select(results.c.document).where(
        *equal(
            results,
            status=query.status.value,
            benchmark=benchmark,
            method_slug=method_slug,
            paper_id=query.paper,
            origin_paper_id=query.origin_paper,
            evaluator_key=query.evaluator and key_of(query.evaluator),
            provenance=query.provenance,
        )
    )
    if query.date_from:
        select = select.where(results.c.first_day >= dates.first_day(query.date_from))
    if query.date_to:
        select = select.where(results.c.last_day <= dates.last_day(query.date_to))
    rows, total = page_of(connection, select.order_by(results.c.seq), query)
    return [Result.model_validate_json(row.document) for row in rows], total
