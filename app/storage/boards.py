"""The queries that read a board."""

from collections.abc import Collection, Sequence
from operator import attrgetter
from typing import Any, NamedTuple

import msgspec
import sqlalchemy as sa
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler

from app.domain.entries import Entry
from app.domain.terms import Status
from app.schemas.catalog.benchmarks import Benchmark
from app.storage.database import Connection
from app.storage.lookups import Row
from app.storage.queries import among, rows_among
from app.storage.tables import benchmarks, changes, results

_ACTIVE = results.c.status == Status.ACTIVE.value
# As two values, a result to a line. A thread gives up the interpreter for each row that it fetches, and under load
# waits its turn to get it back.
_LINES = sa.select(
    sa.func.aggregate_strings(sa.cast(results.c.seq, sa.Text), "\n"),
    sa.func.aggregate_strings(results.c.document, "\n"),
)
_OF_BENCHMARK = _LINES.where(results.c.benchmark == sa.bindparam("benchmark"))
_ON_BOARD = _OF_BENCHMARK.where(_ACTIVE)
_WITH_HISTORY = _OF_BENCHMARK.where(results.c.status != Status.RETRACTED.value)
_ON_BOARDS = (
    _LINES.add_columns(results.c.benchmark).where(among(results.c.benchmark), _ACTIVE).group_by(results.c.benchmark)
)
_BY_ID = sa.select(results.c.id, results.c.seq, results.c.benchmark, results.c.status, results.c.document).where(
    among(results.c.id)
)


class _Bytes(sa.sql.functions.FunctionElement[int]):
    """The size of a text, which takes no counting of its characters."""

    inherit_cache = True


@compiles(_Bytes)
def _bytes_sql(element: _Bytes, compiler: SQLCompiler, **options: Any) -> str:
    text = compiler.process(element.clauses, **options)
    return f"length(CAST({text} AS BLOB))" if compiler.dialect.name == "sqlite" else f"octet_length({text})"


# A small board has at most so many results. Its benchmark and each of its results have at most so many bytes.
_MOST_ON_SMALL_BOARD, _LONGEST = 300, 2000
_FIRST = (
    sa.select(results.c.seq, results.c.document)
    .where(results.c.benchmark == benchmarks.c.slug, _ACTIVE)
    .limit(_MOST_ON_SMALL_BOARD + 1)
    .correlate(benchmarks)
    .subquery()
)
# A line with every result's `seq`, and then a line of JSON for each. A result that is too long gives an empty line.
_LINE = sa.case((_Bytes(_FIRST.c.document) <= _LONGEST, _FIRST.c.document), else_="")
_ALL_LINES = (
    sa.func.aggregate_strings(sa.cast(_FIRST.c.seq, sa.Text), " ") + "\n" + sa.func.aggregate_strings(_LINE, "\n")
)
SMALL_BOARDS = sa.select(
    benchmarks.c.slug,
    benchmarks.c.document,
    benchmarks.c.revision,
    benchmarks.c.updated_at,
    sa.select(sa.case((sa.func.count() <= _MOST_ON_SMALL_BOARD, _ALL_LINES))).scalar_subquery(),
).where(benchmarks.c.merged_into.is_(None), _Bytes(benchmarks.c.document) <= _LONGEST)

_MARK = sa.select(changes.c.seq, changes.c.at, changes.c.subject)
_LAST_MARK = _MARK.order_by(changes.c.seq.desc()).limit(1)
_MARK_AT = _MARK.where(changes.c.seq == sa.bindparam("seq"))
_SINCE = sa.select(changes.c.kind, changes.c.subject).where(
    changes.c.seq > sa.bindparam("since"),
    # Of what is new, only this board's results matter. Any other change may concern it, as a move out of it does.
    sa.or_(
        changes.c.action != "created",
        sa.and_(changes.c.kind == "result", changes.c.benchmark == sa.bindparam("benchmark")),
    ),
)

_REVISIONS = sa.select(benchmarks.c.slug, benchmarks.c.revision, benchmarks.c.updated_at).where(
    benchmarks.c.merged_into.is_(None)
)
# A source URL has no column, so results that have only that are taken to differ.
_SOURCE = sa.func.coalesce(
    results.c.evaluator_key,
    results.c.paper_id,
    sa.case((results.c.document.contains('"source_url":"', autoescape=True), results.c.id)),
)
_SEVERAL_SOURCES = (
    sa.select(results.c.benchmark, results.c.method_slug)
    .where(among(results.c.benchmark), _ACTIVE)
    .group_by(results.c.benchmark, results.c.method_slug)
    .having(sa.func.min(_SOURCE) != sa.func.max(_SOURCE))
    .subquery()
)
_FROM_SEVERAL_SOURCES = (
    _LINES.add_columns(results.c.benchmark)
    .join_from(
        _SEVERAL_SOURCES,
        results,
        (results.c.benchmark == _SEVERAL_SOURCES.c.benchmark)
        & (results.c.method_slug == _SEVERAL_SOURCES.c.method_slug),
    )
    .where(_ACTIVE)
    .group_by(results.c.benchmark)
)

# A board reads thousands of documents, and needs no validation of what was validated on its way in.
_DECODER = msgspec.json.Decoder(Entry)


class Stored(NamedTuple):
    """Some results, earliest first, and the stored JSON of each by its id."""

    entries: Sequence[Entry]
    documents: dict[str, str]


class LogMark(NamedTuple):
    """An entry of the change log. Its number alone could be another entry's, once a backup is restored."""

    seq: int
    at: str
    subject: str


def decode(documents: Sequence[str], seqs: Sequence[int]) -> Stored:
    entries = list(map(_DECODER.decode, documents))
    for entry, seq in zip(entries, seqs, strict=True):
        entry.seq = seq
    by_id = dict(zip([entry.id for entry in entries], documents, strict=True))
    return Stored(sorted(entries, key=attrgetter("seq")), by_id)


def _from_lines(seqs: str | None, documents: str | None) -> Stored:
    return decode(documents.split("\n"), list(map(int, seqs.split()))) if seqs and documents else Stored([], {})


def of_benchmark(connection: Connection, benchmark: str, *, history: bool = False) -> Stored:
    """A benchmark's active results, and with `history` its superseded ones too."""
    return _from_lines(*connection.execute(_WITH_HISTORY if history else _ON_BOARD, {"benchmark": benchmark}).one())


def of_benchmarks(connection: Connection, slugs: Collection[str]) -> dict[str, Stored]:
    """The active results of each of these benchmarks."""
    found = {slug: _from_lines(seqs, documents) for seqs, documents, slug in rows_among(connection, _ON_BOARDS, slugs)}
    return {slug: found.get(slug) or Stored([], {}) for slug in slugs}


def decode_small(row: Row) -> tuple[Benchmark, Stored] | None:
    """Reads a row of `SMALL_BOARDS`. None for a board that is empty, or not small."""
    _, document, revision, updated_at, lines = row
    seqs, *documents = (lines or "").split("\n")
    if not (documents and all(documents)):
        return None
    benchmark = Benchmark.model_validate_json(document).replace(revision=revision, updated_at=updated_at)
    return benchmark, decode(documents, list(map(int, seqs.split())))


def active_among(connection: Connection, benchmark: str, ids: Collection[str]) -> Stored:
    """Those of these results that are now on the benchmark's board."""
    rows = [row for row in rows_among(connection, _BY_ID, ids) if (row.benchmark, row.status) == (benchmark, "active")]
    return decode([row.document for row in rows], [row.seq for row in rows])


def documents(connection: Connection, ids: Collection[str]) -> dict[str, str]:
    return {row.id: row.document for row in rows_among(connection, _BY_ID, ids)}


def end_of_log(connection: Connection) -> LogMark | None:
    row = connection.execute(_LAST_MARK).first()
    return LogMark(*row) if row else None


def log_holds(connection: Connection, mark: LogMark) -> bool:
    return tuple(connection.execute(_MARK_AT, {"seq": mark.seq}).first() or ()) == mark


def changes_since(connection: Connection, benchmark: str, mark: LogMark) -> Sequence[Any]:
    """The `kind` and `subject` of each later entry of the log that may concern this benchmark's results."""
    return connection.execute(_SINCE, {"benchmark": benchmark, "since": mark.seq}).all()


def revisions(connection: Connection) -> dict[str, tuple[int, str]]:
    """Every benchmark's revision, with its time."""
    return {slug: (revision, at) for slug, revision, at in connection.execute(_REVISIONS).all()}


def from_several_sources(connection: Connection, slugs: Collection[str]) -> dict[str, Stored]:
    """For each of these benchmarks that has any, the results of the methods that several sources may report."""
    rows = rows_among(connection, _FROM_SEVERAL_SOURCES, slugs)
    return {slug: _from_lines(seqs, documents) for seqs, documents, slug in rows}
