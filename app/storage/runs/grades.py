"""The examples of runs. Every list of them is in the order of their ids, by code point, and then of their repeats."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import msgspec
import sqlalchemy as sa

from app.schemas.runs.grades import Example, ExampleIn, ExampleQuery
from app.storage.database import Connection
from app.storage.queries import among, equal, insert, page_of, rows_among
from app.storage.runs.evidence_tables import grades

_GRADED = grades.c.score.is_not(None)
_decode_scores = msgspec.json.Decoder(dict[str, float]).decode

# An example's id and a repeat.
Slot = tuple[str, int]


@dataclass(frozen=True, slots=True)
class Held:
    graded: bool
    # The digests of all that was accepted for it, failed attempts included. Sending one again is a retry.
    sent: tuple[str, ...]


class Grade(NamedTuple):
    """What scoring needs of a graded example."""

    example_id: str
    repeat: int
    score: float
    response_chars: int | None
    response_sha256: str | None
    tag_scores: dict[str, float]


def _of(run_id: str, *columns: str) -> sa.Select[*tuple[Any, ...]]:
    select = sa.select(*(grades.c[name] for name in columns)).where(grades.c.run_id == run_id)
    return select.order_by(grades.c.example_id, grades.c.repeat)


def held(connection: Connection, run_id: str, example_ids: Collection[str]) -> dict[Slot, Held]:
    select = _of(run_id, "example_id", "repeat", "score", "sent").where(among(grades.c.example_id))
    return {
        (id, repeat): Held(score is not None, tuple(sent.split()))
        for id, repeat, score, sent in rows_among(connection, select, example_ids)
    }


def slots(connection: Connection, run_id: str) -> set[Slot]:
    return {(id, repeat) for id, repeat in connection.execute(_of(run_id, "example_id", "repeat"))}


def _columns(example: ExampleIn) -> dict[str, Any]:
    return {
        "score": example.value,
        "response_chars": example.response_chars,
        "response_sha256": example.response_sha256,
        "tag_scores": msgspec.json.encode(example.by_tag).decode(),
        "document": example.line,
    }


def add(connection: Connection, run_id: str, examples: Sequence[tuple[ExampleIn, Held]]) -> None:
    rows = [
        {"run_id": run_id, "example_id": e.example_id, "repeat": e.repeat, "sent": " ".join(state.sent)} | _columns(e)
        for e, state in examples
    ]
    insert(connection, grades, rows)


def rewrite(connection: Connection, run_id: str, changes: Sequence[tuple[Slot, Held, ExampleIn | None]]) -> None:
    """Without an example, only what was sent changes."""
    update = grades.update().where(
        grades.c.run_id == run_id, grades.c.example_id == sa.bindparam("id"), grades.c.repeat == sa.bindparam("number")
    )
    for replaced in (True, False):
        rows = [
            {"id": id, "number": repeat, "sent": " ".join(state.sent)} | (_columns(example) if example else {})
            for (id, repeat), state, example in changes
            if (example is not None) is replaced
        ]
        if rows:
            connection.execute(update, rows)


def graded(connection: Connection, run_id: str) -> list[Grade]:
    return graded_by_run(connection, [run_id]).get(run_id, [])


def graded_by_run(connection: Connection, run_ids: Collection[str]) -> dict[str, list[Grade]]:
    select = sa.select(grades.c.run_id, *(grades.c[name] for name in Grade._fields))
    select = select.where(among(grades.c.run_id), _GRADED).order_by(*grades.primary_key)
    found: dict[str, list[Grade]] = {}
    for run_id, id, repeat, score, chars, sha, tags in rows_among(connection, select, run_ids):
        found.setdefault(run_id, []).append(Grade(id, repeat, score, chars, sha, _decode_scores(tags)))
    return found


def lines(connection: Connection, run_id: str) -> Iterator[str]:
    """The export: one line for each grade."""
    yield from connection.scalars(_of(run_id, "document").where(_GRADED))


def _example(row: Any) -> Example:
    fields = msgspec.json.decode(row.document) | {"score": row.score, "tag_scores": _decode_scores(row.tag_scores)}
    return Example.model_validate(fields)


def page(connection: Connection, run_id: str, query: ExampleQuery) -> tuple[list[Example], int]:
    select = _of(run_id, "document", "score", "tag_scores").where(*equal(grades, example_id=query.example_id))
    if query.errored is not None:
        select = select.where(~_GRADED if query.errored else _GRADED)
    rows, total = page_of(connection, select, query)
    return [_example(row) for row in rows], total
