"""Imports a seeded long table of per-example scores, and tests every pair of its models."""

import json
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from random import Random

import httpx

from benchmarks import reads
from benchmarks.database_size import database_bytes
from benchmarks.figures import Figure
from benchmarks.processes import LIKEWISE, SQLITE_UTILS, run


def write_table(file: Path, models: int, examples: int) -> None:
    """Every other model scores fractions, which do not compress and need the paired t. The rest score 0 or 1."""
    random = Random(0)
    ease = [random.random() for _ in range(examples)]
    with file.open("w") as lines:
        for model in range(models):
            skill = random.random()
            for example, easiness in enumerate(ease):
                chance = (skill + easiness) / 2
                score = chance * random.random() if model % 2 else int(random.random() < chance)
                row = {"benchmark": "quiz", "model": f"model-{model}", "example_id": f"quiz/{example}", "score": score}
                print(json.dumps(row), file=lines)


def figures(url: str, folder: Path, models: int = 100, examples: int = 14_000) -> Iterator[Figure]:
    """`url` is that of an empty database."""
    with tempfile.TemporaryDirectory(dir=folder) as name:
        write_table(file := Path(name, "scores.jsonl"), models, examples)
        run(*SQLITE_UTILS, "--version")  # So that fetching it is not timed.
        peer = run(*SQLITE_UTILS, "insert", file.with_name("peer.db"), "scores", file, "--nl")
        run(*LIKEWISE, "migrate", LIKEWISE_DATABASE_URL=url)
        empty = database_bytes(url)
        ours = run(*LIKEWISE, "import", file, "--direction", "higher", LIKEWISE_DATABASE_URL=url)
    work = f"Importing {models} models on {examples:,} examples, against `sqlite-utils insert --nl`"
    yield Figure(work, ours.seconds, peer.seconds, "s", at_most=1.5)
    yield Figure("Memory of that import, against its limit", ours.megabytes, 500, "MB", at_most=1)
    grown = (database_bytes(url) - empty) / (models * examples)
    yield Figure("Growth of the database for each score, against its limit", grown, 40, "bytes", at_most=1)

    pairs = models * (models - 1) // 2
    with reads.likewise(url, cached=False) as server:
        first, *later = (_seconds_to_test(server.url, pairs) for _ in range(4))
    work = f"Testing all {pairs:,} pairs, uncached, against that import"
    yield Figure(work, 1000 * sorted(later)[1], 1000 * ours.seconds, "ms", at_most=0.1)
    yield Figure("The same as a worker's first test, which loads SciPy", 1000 * first, 1000 * ours.seconds, "ms")


def _seconds_to_test(url: str, pairs: int) -> float:
    with httpx.Client(timeout=120) as client:
        began = time.perf_counter()
        answer = client.get(f"{url}/sota/quiz/significance").raise_for_status()
        seconds = time.perf_counter() - began
    if (tested := answer.json()["groups"][0]["pairs"]) != pairs:
        raise RuntimeError(f"{tested:,} pairs were tested, not {pairs:,}.")
    return seconds
