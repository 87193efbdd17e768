"""Results."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any, Literal

import msgspec
import sqlalchemy as sa

from app.domain import dates
from app.domain.entries import Entry
from app.domain.terms import Status
from app.schemas.results.result import Result
from app.storage import queries
from app.storage.database import Connection
from app.storage.prepared import Prepared
from app.storage.queries import among, insert_values, key_of, rows_among, update_by_seq
from app.storage.tables import benchmarks, methods, results

_ACTIVE = results.c.status == Status.ACTIVE.value
_STORED = sa.select(
    *(results.c[name] for name in ("seq", "document", "sent", "undone", "retracted_by_curator", "id_derived"))
)
_BY_SEQ = _STORED.where(among(results.c.seq))
_STATUSES = sa.select(results.c.status).where(among(results.c.id))
_DOCUMENTS = sa.select(results.c.id, results.c.document).where(among(results.c.id))
_SEVERAL = Prepared(_STORED.where(among(results.c.id)))
_TWINS = Prepared(sa.select(*results.c["seq", "id", "status", "fingerprint"]).where(among(results.c.fingerprint)))
_AT_A_TIME = 1000

# A board reads thousands of documents, and needs no validation of what was validated on its way in.
_decode_entry = msgspec.json.Decoder(Entry).decode
_Fields = msgspec.defstruct(
    "_Fields",
    [
        (name, msgspec.Raw, msgspec.Raw(msgspec.json.encode(None if info.is_required() else info.default)))
        for name, info in Result.model_fields.items()
    ],
    gc=False,
)
_decode_fields, _encode = msgspec.json.Decoder(_Fields).decode, msgspec.json.Encoder().encode

Link = Literal["benchmark", "method_slug", "paper_id", "origin_paper_id"]
Row = tuple[Any, ...]


# In `sent`, this stands for the result's own id, which is the digest that most results were sent under.
_OWN_ID = "="
_STATE = ("status", "sent", "undone", "retracted_by_curator", "id_derived", "document")
_CONTENT = (
    *("benchmark", "method_slug", "paper_id", "origin_paper_id", "evaluator_key", "provenance", "first_day"),
    *("last_day", "owner", "fingerprint"),
)


class StoredResult(msgspec.Struct, frozen=True, gc=False):
    # Its place in the order of writing.
    seq: int
    result: Result
    # The digests of the bodies accepted under its id. Sending one of them again is a retry.
    sent: tuple[str, ...]
    # Off the board because its imports were undone or replaced, and so free to come back.
    undone: bool = False
    # The name of the curator who retracted it. Only a curator restores it then.
    retracted_by_curator: str | None = None
    # It was first sent without an id.
    id_derived: bool = False
    # The stored JSON that it was read from. Empty once it has changed.
    document: str = ""


def _stored(row: Any) -> StoredResult:
    seq, document, sent, undone, curator, id_derived = row
    result = Result.model_validate_json(document)
    digests = tuple(sent.replace(_OWN_ID, result.id).split())
    return StoredResult(seq, result, digests, bool(undone), curator, bool(id_derived), document)


def document_of(result: Result) -> str:
    """A result's JSON without the fields that hold their defaults, which would be nearly half of it."""
    return result.model_dump_json(exclude_defaults=True)


def _state(stored: StoredResult) -> Row:
    result, sent = stored.result, " ".join(stored.sent)
    if result.id in stored.sent:
        sent = sent.replace(result.id, _OWN_ID)
    return str(result.status), sent, stored.undone, stored.retracted_by_curator, stored.id_derived, document_of(result)


def row_of(stored: StoredResult, fingerprint: int) -> Row:
    """What `add` and `rewrite` store: the columns of `_STATE` and `_CONTENT`, then the id and `seq`."""
    result = stored.result
    date = result.date
    return (
        *_state(stored),
        result.benchmark,
        result.method_slug,
        result.paper_id,
        result.origin_paper_id,
        result.evaluator and key_of(result.evaluator),
        str(result.provenance),
        date and dates.first_day(date),
        date and dates.last_day(date),
        result.submitted_by,
        fingerprint,
        result.id,
        stored.seq,
    )


def last_seq(connection: Connection) -> int:
    return queries.last_seq(connection, results)


def add(connection: Connection, added: Sequence[Row]) -> None:
    insert_values(connection, results, (*_STATE, *_CONTENT, "id", "seq"), added)


def rewrite(connection: Connection, changed: Iterable[Row]) -> None:
    update_by_seq(connection, results, (*_STATE, *_CONTENT), [(*row[:-2], row[-1]) for row in changed])


def rewrite_status(connection: Connection, changed: Iterable[StoredResult]) -> None:
    """For results that only leave or rejoin their board. It spares the indexes on what they report."""
    update_by_seq(connection, results, _STATE, [(*_state(s), s.seq) for s in changed])


def get_many(connection: Connection, ids: Collection[str]) -> dict[str, StoredResult]:
    return {stored.result.id: stored for stored in map(_stored, _SEVERAL.run_among(connection, ids))}


def documents_by_id(connection: Connection, ids: Collection[str]) -> dict[str, str]:
    return dict(rows_among(connection, _DOCUMENTS, ids))


def batches(connection: Connection, link: Link, value: str) -> Iterator[list[StoredResult]]:
    """Every result of a benchmark, method or paper, whatever its status, in batches that may be rewritten meanwhile."""
    return batches_by_seq(
        connection, connection.scalars(sa.select(results.c.seq).where(results.c[link] == value)).all()
    )


def batches_by_seq(connection: Connection, seqs: Collection[int]) -> Iterator[list[StoredResult]]:
    ordered = sorted(seqs)
    for start in range(0, len(ordered), _AT_A_TIME):
        rows = rows_among(connection, _BY_SEQ, ordered[start : start + _AT_A_TIME])
        yield sorted(map(_stored, rows), key=lambda stored: stored.seq)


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


_NEWEST = Prepared(
    sa.select(results.c.seq, results.c.document)
    .where(results.c.benchmark == sa.bindparam("benchmark"), _ACTIVE, results.c.seq < sa.bindparam("before"))
    .order_by(results.c.seq.desc())
    .limit(sa.bindparam("most"))
)


def newest_first(connection: Connection, benchmark: str, expected: int) -> Iterator[tuple[int, Entry]]:
    """A board's results with their `seq`, read as they are needed. The caller expects to need so many."""
    before, most = 2**62, min(expected, _AT_A_TIME)
    while rows := _NEWEST.run(connection, benchmark=benchmark, before=before, most=most):
        for before, document in rows:
            yield before, _decode_entry(document)
        if len(rows) < most:
            return
        most = min(4 * most, _AT_A_TIME)


def entry_of(document: str) -> Entry:
    return _decode_entry(document)


def full_document(document: str) -> str:
    """A stored document as an answer gives it: with the fields that were left out because they hold their defaults."""
    return _encode(_decode_fields(document)).decode()


def by_fingerprint(connection: Connection, fingerprints: Collection[int]) -> dict[int, list[tuple[int, str]]]:
    """The `seq` and id of the results on a board that have each of these fingerprints, earliest first."""
    found: dict[int, list[tuple[int, str]]] = {}
    for seq, id, status, fingerprint in sorted(_TWINS.run_among(connection, fingerprints)):
        if status == Status.ACTIVE:
            found.setdefault(fingerprint, []).append((seq, id))
    return found


def has_other_owners(connection: Connection, benchmark: str, owner: str) -> bool:
    """Whether anyone else has a result on the board. One that has left it does not count."""
    others = sa.select(results.c.seq).where(results.c.benchmark == benchmark, _ACTIVE, results.c.owner != owner)
    return connection.execute(others.limit(1)).first() is not None


def without_results(connection: Connection, link: Link, values: Collection[str]) -> set[str]:
    """Those of these benchmarks or methods that have no result on a board."""
    named = benchmarks if link == "benchmark" else methods
    used = sa.exists().where(results.c[link] == named.c.slug, _ACTIVE)
    return {
        row.slug for row in rows_among(connection, sa.select(named.c.slug).where(among(named.c.slug), ~used), values)
    }


def any_active(connection: Connection, ids: Collection[str]) -> bool:
    return any(row.status == Status.ACTIVE for row in rows_among(connection, _STATUSES, ids))


def count_by(connection: Connection, link: Link, values: Collection[str]) -> dict[str, int]:
    column = results.c[link]
    query = sa.select(column, sa.func.count()).where(among(column), _ACTIVE).group_by(column)
    return dict(rows_among(connection, query, values))


def linked(connection: Connection, wanted: Link, link: Link, value: str, *, active: bool = True) -> list[str]:
    """For example, the benchmarks (`wanted`) that have results of a method (`link`, `value`)."""
    query = sa.select(results.c[wanted]).where(results.c[link] == value, *([_ACTIVE] if active else [])).distinct()
    return sorted(found for found in connection.scalars(query) if found)
