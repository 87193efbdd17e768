"""A table across boards, against reading those boards."""

import json
import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import httpx

from benchmarks.figures import Figure
from benchmarks.processes import LIKEWISE, run
from benchmarks.reads import likewise, milliseconds

_METHODS = [f"Model {number}" for number in range(50)]
_BOARDS = [f"board-{number}" for number in range(20)]
_ROUNDS = 21


def against_boards(database_url: str, folder: Path) -> Iterator[Figure]:
    """Fills an empty database with boards that hold the table's figures and no others. Nothing is cached."""
    (file := folder / "table.jsonl").write_text("".join(json.dumps(record) + "\n" for record in _records()))
    run(*LIKEWISE, "import", file, LIKEWISE_DATABASE_URL=database_url)
    with likewise(database_url, cached=False) as server:
        table = httpx.URL(f"{server.url}/table", params={"column": _BOARDS, "method": _METHODS, "average": True})
        rows = httpx.get(table, timeout=120).raise_for_status().json()["rows"]
        if sum(cell is not None for row in rows for cell in row["cells"]) != len(_METHODS) * len(_BOARDS):
            raise RuntimeError("The table has gaps.")
        compared = table.copy_add_param("baseline", _METHODS[0])
        urls = [str(table), str(compared), *(f"{server.url}/sota/{slug}" for slug in _BOARDS)]
        plain, tested, *boards = milliseconds(*([url] * _ROUNDS for url in urls))
    yield Figure("A table of 50 methods by 20 columns, against its 20 boards", plain, sum(boards), "ms", at_most=1)
    yield Figure("… with every cell tested against a baseline", tested, sum(boards), "ms")


def _records() -> Iterator[dict[str, Any]]:
    chance = random.Random(0)
    for slug in _BOARDS:
        metrics = [{"name": "Score", "unit": "PERCENT", "direction": "higher"}]
        yield {"type": "benchmark", "slug": slug, "dataset": slug, "metrics": metrics}
        for method in _METHODS:
            yield {
                "type": "result",
                "benchmark": slug,
                "method": method,
                "values": {"Score": round(chance.uniform(20, 95), 2)},
                "uncertainty": {"Score": {"stderr": 1.2}},
                "config": {"shots": 5, "harness": "harness 1.0"},
                "evaluator": "Lab",
            }
