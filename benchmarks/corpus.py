"""A seeded registry of made-up results, as files to import."""

import csv
import json
import random
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

HUNDRED, MEDIUM, LARGEST = "board-0", "board-1", "board-2"
# A name that registries of every size hold once.
RARE_NAME = "Zygomorph"

_FAMILIES = ("Llama", "Qwen", "GPT-4o", "Mistral", "Gemma", "ResNet", "ViT", "BERT", "T5", "Falcon", "Phi", "Yi")
_METRICS = [{"name": "Score", "unit": "PERCENT", "direction": "higher"}, {"name": "Latency", "unit": "TIME"}]


def board_sizes(results: int) -> list[int]:
    """One board for each 100 results. The first holds 100, the next two a 200th and a 20th of all."""
    first, others = [100, results // 200, results // 20], results // 100 - 3
    size, extra = divmod(results - sum(first), others)
    return first + [size + (number < extra) for number in range(others)]


def write(path: Path, results: int) -> Path:
    """As JSON Lines, or as CSV if the path ends so."""
    return _write(path, _records(results))


def write_parts(folder: Path, whole: Path, files: int, rows: int, boards: int) -> None:
    """The same results as many small files, each of one board, and as one file. The format is that of `whole`."""
    chance, parts = random.Random(0), []
    for number in range(files):
        benchmark = _benchmark(number % boards)
        methods = chance.sample(range(files * rows // 20), rows)
        parts.append([benchmark, *(_result(chance, benchmark["slug"], _name(m), f"paper-{number}") for m in methods)])
    folder.mkdir()
    for number, part in enumerate(parts):
        _write(folder / f"{number}{whole.suffix}", part)
    _write(whole, (record for part in parts for record in part))


def _write(path: Path, records: Iterable[dict[str, Any]]) -> Path:
    with path.open("w", newline="") as file:
        if path.suffix == ".csv":
            csv.writer(file).writerows(_table(records))
        else:
            file.writelines(json.dumps(record) + "\n" for record in records)
    return path


def _table(records: Iterable[dict[str, Any]]) -> Iterator[Iterable[object]]:
    yield "Task", "Dataset", "Model", "Score", "Latency", "backbone", "shots", "harness", "Paper", "Date"
    subject = []
    for record in records:
        if record["type"] == "benchmark":
            subject = [record["task"], record["dataset"]]
        else:
            cells = *record["values"].values(), *record["config"].values(), record["paper_id"], record["date"]
            yield *subject, record["method"], *cells


def _records(results: int) -> Iterator[dict[str, Any]]:
    for number, size in enumerate(board_sizes(results)):
        chance, benchmark = random.Random(number), _benchmark(number)
        yield benchmark
        for place in range(size):
            # Names grow with the registry: a method has about 20 results, and a paper 10.
            method = _name(chance.randrange(5000 if benchmark["slug"] == HUNDRED else results // 20))
            paper = f"paper-{number}-{place // 10}"
            yield _result(chance, benchmark["slug"], method if number or place else RARE_NAME, paper)


def _name(method: int) -> str:
    return f"{_FAMILIES[method % len(_FAMILIES)]} v{method}"


def _benchmark(number: int) -> dict[str, Any]:
    subject = {"task": f"Task {number // 20}", "dataset": f"Dataset {number}"}
    return {"type": "benchmark", "slug": f"board-{number}", **subject, "metrics": _METRICS}


def _result(chance: random.Random, benchmark: str, method: str, paper: str) -> dict[str, Any]:
    return {
        "type": "result",
        "benchmark": benchmark,
        "method": method,
        "values": {"Score": round(chance.uniform(20, 95), 2), "Latency": round(chance.uniform(1, 50), 1)},
        "config": {
            "backbone": f"Base-{chance.choice((4, 8, 14))}B",
            "shots": chance.choice((0, 5)),
            "harness": "harness 1.0",
        },
        "paper_id": paper,
        "date": f"{chance.randrange(2018, 2027)}-{chance.randrange(1, 13):02}",
    }
