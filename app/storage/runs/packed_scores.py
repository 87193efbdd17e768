"""The scores of imported runs, packed: a row for each metric, and one list of examples for all runs that share it.

Scores are little-endian doubles, and a list is JSON. Both are compressed, and kept as base64, since dumps hold text.
"""

import base64
import struct
import sys
import zlib
from array import array
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import msgspec
import sqlalchemy as sa

from app.domain.names import digest
from app.domain.runs.example_scores import ExampleScores
from app.domain.terms import Unit
from app.storage.database import Connection
from app.storage.queries import among, insert, rows_among
from app.storage.runs.evidence_tables import example_lists, packed_scores

_OF_RUNS = packed_scores.select().where(among(packed_scores.c.run_id)).order_by(*packed_scores.primary_key)
_LISTS = example_lists.select().where(among(example_lists.c.id))
_decode_list = msgspec.json.Decoder(tuple[list[str], list[str], list[int]]).decode


@dataclass(frozen=True, slots=True)
class MetricScores:
    """One metric's scores in a run, with the figure that they added up to and its unit at the time."""

    metric: str
    figure: float
    unit: Unit | None
    # As in every run, the scores of a percentage are kept on the 0 to 1 scale.
    examples: ExampleScores


def add(connection: Connection, run_id: str, result_id: str, metrics: Sequence[MetricScores]) -> None:
    """The metrics all have the same ids, hashes and repeats."""
    first = metrics[0].examples
    listed = msgspec.json.encode([first.ids, first.question_hashes, first.repeats])
    list_id = digest(listed.decode())
    if not connection.scalar(sa.select(example_lists.c.id).where(example_lists.c.id == list_id)):
        insert(connection, example_lists, [{"id": list_id, "packed": _packed(listed)}])
    rows = [
        {
            "run_id": run_id,
            "position": position,
            "result_id": result_id,
            "example_list_id": list_id,
            "metric": one.metric,
            "figure": one.figure,
            "unit": one.unit and one.unit.value,
            "packed": _packed(struct.pack(f"<{len(one.examples.scores)}d", *one.examples.scores)),
        }
        for position, one in enumerate(metrics)
    ]
    insert(connection, packed_scores, rows)


def of_run(connection: Connection, run_id: str) -> list[MetricScores]:
    """Empty for a run that was not imported."""
    return of_runs(connection, [run_id]).get(run_id, [])


def of_runs(connection: Connection, run_ids: Collection[str]) -> dict[str, list[MetricScores]]:
    """The metrics of those runs that were imported, each run's own metric first. Two queries."""
    rows = list(rows_among(connection, _OF_RUNS, run_ids))
    wanted = {row.example_list_id for row in rows}
    lists = {id: _decode_list(_unpacked(packed)) for id, packed in rows_among(connection, _LISTS, wanted)}
    found: dict[str, list[MetricScores]] = {}
    for row in rows:
        found.setdefault(row.run_id, []).append(_metric_scores(row, lists))
    return found


def _metric_scores(row: Any, lists: Mapping[str, tuple[list[str], list[str], list[int]]]) -> MetricScores:
    scores = array("d", _unpacked(row.packed))
    if sys.byteorder == "big":
        scores.byteswap()
    ids, hashes, repeats = lists[row.example_list_id]
    return MetricScores(
        row.metric, row.figure, row.unit and Unit(row.unit), ExampleScores(ids, scores, hashes, repeats)
    )


def _packed(data: bytes) -> str:
    return base64.b64encode(zlib.compress(data)).decode()


def _unpacked(text: str) -> bytes:
    return zlib.decompress(base64.b64decode(text))
