"""Who sent each result. A result stays on its board while one of its claims stands."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

import sqlalchemy as sa

from app.domain.terms import Status
from app.storage.database import Connection
from app.storage.prepared import Prepared
from app.storage.queries import among, insert_values, rows_among
from app.storage.tables import claims, imports, results

# The `import_seq` of a claim that a request made.
REQUEST = 0

_COLUMNS = ("import_seq", "result_seq", "digest")
_ON_RESULTS = (
    # A request has no row in `imports`, and neither has the import under way.
    sa.select(claims, imports.c.id, sa.func.coalesce(imports.c.stands, sa.true()))
    .join_from(claims, imports, imports.c.seq == claims.c.import_seq, isouter=True)
    .where(among(claims.c.result_seq))
)
_CLAIMED = sa.select(claims.c.result_seq).where(among(claims.c.import_seq))
_SENT = (
    sa.select(claims.c.digest, results.c.id)
    .join_from(claims, results, results.c.seq == claims.c.result_seq)
    .where(among(claims.c.import_seq))
)


def _also_claimed(result_seq: sa.ColumnElement[int]) -> sa.Exists:
    """Whether one of the imports `among` sent the result."""
    other = claims.alias("other")
    return sa.exists().where(other.c.result_seq == result_seq, among(other.c.import_seq))


_ANY_OF_IMPORT = sa.select(claims.c.result_seq).where(claims.c.import_seq == sa.bindparam("import_seq")).limit(1)
_BEYOND = Prepared(_ANY_OF_IMPORT.where(~_also_claimed(claims.c.result_seq)))
_SHARED = _ANY_OF_IMPORT.where(_also_claimed(claims.c.result_seq))
_SENT_BY_OTHERS = (
    sa.select(results.c.seq)
    .where(results.c.benchmark == sa.bindparam("benchmark"), results.c.status == Status.ACTIVE.value)
    .where(~_also_claimed(results.c.seq))
    .limit(1)
)


class Claim(NamedTuple):
    import_seq: int
    result_seq: int
    # Of the body that was sent. Empty where that is the result's id.
    digest: str
    import_id: str | None
    stands: bool


def add(connection: Connection, import_seq: int, sent: Iterable[tuple[int, str]]) -> None:
    """Takes each result's `seq` and the digest sent."""
    insert_values(connection, claims, _COLUMNS, [(import_seq, seq, digest) for seq, digest in sent])


def drop(connection: Connection, import_seq: int) -> None:
    connection.execute(claims.delete().where(claims.c.import_seq == import_seq))


def on_results(connection: Connection, result_seqs: Collection[int]) -> dict[int, list[Claim]]:
    """The claims on each result: a request's first, then the imports' in order."""
    found: dict[int, list[Claim]] = {seq: [] for seq in result_seqs}
    for claim in sorted(map(Claim._make, rows_among(connection, _ON_RESULTS, found))):
        found[claim.result_seq].append(claim)
    return found


def claimed_by(connection: Connection, import_seqs: Collection[int]) -> set[int]:
    """The `seq` of each result that these imports sent."""
    return {seq for (seq,) in rows_among(connection, _CLAIMED, import_seqs)}


def sent_by(connection: Connection, import_seqs: Collection[int]) -> dict[str, str]:
    """The digest of each body that these imports sent, with the id of its result."""
    return {digest or id: id for digest, id in rows_among(connection, _SENT, import_seqs)}


def has_claims_beyond(connection: Connection, import_seq: int, others: Collection[int]) -> bool:
    """Whether an import sent any result that none of the others did."""
    return bool(_BEYOND.run(connection, import_seq=import_seq, among=sorted(others)))


def board_holds_only(connection: Connection, benchmark: str, import_seqs: Collection[int]) -> bool:
    """Whether these imports sent every result on a board."""
    return connection.scalar(_SENT_BY_OTHERS, {"benchmark": benchmark, "among": sorted(import_seqs)}) is None


def share_a_result(connection: Connection, import_seq: int, other: int) -> bool:
    return connection.scalar(_SHARED, {"import_seq": import_seq, "among": [other]}) is not None
