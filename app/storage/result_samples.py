"""A few results of a board, for checks that must not read all of it."""

import sqlalchemy as sa

from app.domain.entries import Entry
from app.domain.terms import Status
from app.storage.database import Connection
from app.storage.prepared import Prepared
from app.storage.results import entry_of
from app.storage.tables import results

_EARLIEST = Prepared(
    sa.select(results.c.document)
    .where(
        results.c.benchmark == sa.bindparam("benchmark"),
        results.c.status == Status.ACTIVE.value,
        results.c.seq <= sa.bindparam("last_seq"),
    )
    .order_by(results.c.seq)
    .limit(30)
)


def earliest(connection: Connection, benchmark: str, last_seq: int) -> list[Entry]:
    """The first results on a board, of those stored no later than `last_seq`."""
    return [entry_of(document) for (document,) in _EARLIEST.run(connection, benchmark=benchmark, last_seq=last_seq)]
