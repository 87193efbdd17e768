"""The results that pass a filter, in the order in which they were recorded."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

import sqlalchemy as sa

from app.domain import dates
from app.schemas.results.result import Result, ResultFilter, ResultQuery
from app.storage.database import Connection
from app.storage.queries import equal, key_of, page_of
from app.storage.tables import results

_AT_A_TIME = 1000


def _passing(wanted: ResultFilter, benchmarks: Collection[str], methods: Collection[str]) -> sa.Select[Any]:
    """`benchmarks` and `methods` are the slugs that the filter's names stand for."""
    conditions = equal(
        results,
        status=wanted.status.value,
        paper_id=wanted.paper,
        origin_paper_id=wanted.origin_paper,
        evaluator_key=wanted.evaluator and key_of(wanted.evaluator),
        provenance=wanted.provenance,
    )
    conditions += [
        results.c[name].in_(slugs) for name, slugs in (("benchmark", benchmarks), ("method_slug", methods)) if slugs
    ]
    if wanted.date_from:
        conditions.append(results.c.first_day >= dates.first_day(wanted.date_from))
    if wanted.date_to:
        conditions.append(results.c.last_day <= dates.last_day(wanted.date_to))
    return sa.select(results.c.document).where(*conditions).order_by(results.c.seq)


def page(
    connection: Connection, query: ResultQuery, benchmarks: Collection[str] = (), methods: Collection[str] = ()
) -> tuple[list[Result], int]:
    rows, total = page_of(connection, _passing(query, benchmarks, methods), query)
    return [Result.model_validate_json(row.document) for row in rows], total


def documents(
    connection: Connection, wanted: ResultFilter, benchmarks: Collection[str], methods: Collection[str]
) -> Iterator[Sequence[str]]:
    """All of them, a batch at a time. Only their numbers are sorted, since SQLite would sort documents in memory."""
    numbers = _passing(wanted, benchmarks, methods).with_only_columns(results.c.seq)
    with connection.scalars(numbers.execution_options(yield_per=_AT_A_TIME)) as found:
        for batch in found.partitions():
            in_batch = sa.select(results.c.document).where(results.c.seq.in_(batch)).order_by(results.c.seq)
            yield connection.scalars(in_batch).all()
