"""Imports a seeded long table of per-example scores into SQLite, and tests every pair of its models."""

import argparse
import json
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from random import Random

import httpx

from benchmarks import reads
from benchmarks.figures import HEADER, Figure
from benchmarks.processes import LIKEWISE, SQLITE_UTILS, run


def write_table(file: Path, models: int, examples: int, *, fractions: bool) -> None:
    random = Random(0)
    ease = [random.random() for _ in range(examples)]
    with file.open("w") as lines:
        for model in range(models):
            skill = random.random()
            for example, easiness in enumerate(ease):
                chance = (skill + easiness) / 2
                score = chance * random.random() if fractions else int(random.random() < chance)
                row = {"benchmark": "quiz", "model": f"model-{model}", "example_id": f"quiz/{example}", "score": score}
                print(json.dumps(row), file=lines)


def figures(folder: Path, models: int = 100, examples: int = 14_000, *, fractions: bool = False) -> Iterator[Figure]:
    write_table(file := folder / "scores.jsonl", models, examples, fractions=fractions)
    run(*SQLITE_UTILS, "--version")  # So that fetching it is not timed.
    peer = run(*SQLITE_UTILS, "insert", folder / "scores-peer.db", "scores", file, "--nl")
    url = f"sqlite:///{folder}/scores.db"
    run(*LIKEWISE, "migrate", LIKEWISE_DATABASE_URL=url)
    empty = _database_bytes(folder)
    ours = run(*LIKEWISE, "import", file, "--direction", "higher", LIKEWISE_DATABASE_URL=url)
    work = f"Importing {models} models on {examples:,} examples, against `sqlite-utils insert --nl`"
    yield Figure(work, ours.seconds, peer.seconds, "s", at_most=1.5)
    yield Figure("Memory of that import, against its limit", ours.megabytes, 500, "MB", at_most=1)
    grown = (_database_bytes(folder) - empty) / (models * examples)
    yield Figure("Growth of the database for each score, against its limit", grown, 40, "bytes", at_most=1)

    pairs = models * (models - 1) // 2
    with reads.likewise(url, cached=False) as server:
        first, *later = (_seconds_to_test(server.url, pairs) for _ in range(4))
    work = f"Testing all {pairs:,} pairs, uncached, against that import"
    yield Figure(work, 1000 * sorted(later)[1], 1000 * ours.seconds, "ms", at_most=0.1)
    yield Figure("The same as a worker's first test, which loads SciPy", 1000 * first, 1000 * ours.seconds, "ms")


def _database_bytes(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.glob("scores.db*"))


def _seconds_to_test(url: str, pairs: int) -> float:
    with httpx.Client(timeout=120) as client:
        began = time.perf_counter()
        answer = client.get(f"{url}/sota/quiz/significance").raise_for_status()
        seconds = time.perf_counter() - began
    if (tested := answer.json()["groups"][0]["pairs"]) != pairs:
        raise RuntimeError(f"{tested:,} pairs were tested, not {pairs:,}.")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", type=int, default=100)
    parser.add_argument("--examples", type=int, default=14_000)
    parser.add_argument("--fractions", action="store_true", help="scores between 0 and 1, which do not compress")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="likewise-benchmarks-") as name:
        print(HEADER, flush=True)
        for figure in figures(Path(name), arguments.models, arguments.examples, fractions=arguments.fractions):
            print(figure, flush=True)


if __name__ == "__main__":
    main()
