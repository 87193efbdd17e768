"""Builds seeded registries, and prints ratios for each database. It needs Linux, wrk and the git history."""

import argparse
import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import httpx

from benchmarks import boards, corpus, example_scores, lists, matching, reads, tables, writes
from benchmarks.figures import HEADER, Figure
from benchmarks.processes import LIKEWISE, SQLITE_UTILS, Usage, run
from benchmarks.runs import time_run
from tests.postgres import Postgres


@dataclass(frozen=True)
class Setup:
    new_database: Callable[[], str]
    folder: Path
    results: int


@cache
def _corpus(folder: Path, results: int) -> Path:
    return corpus.write(folder / f"{results}.jsonl", results)


@cache
def _peer_import(file: Path) -> Usage:
    run(*SQLITE_UTILS, "--version")  # So that fetching it is not timed.
    return run(*SQLITE_UTILS, "insert", file.with_name("peer.db"), "results", file, "--nl")


def _large_registry(setup: Setup) -> Iterator[Figure]:
    file, large_url, small_url = _corpus(setup.folder, setup.results), setup.new_database(), setup.new_database()
    peer, large = _peer_import(file), writes.import_into(large_url, file)
    small = writes.import_into(small_url, _corpus(setup.folder, setup.results // 10))
    yield from writes.large_import(large_url, file, setup.results, large, small, peer)
    yield from reads.against_peers(large_url, setup.folder / "peer.db")
    yield from reads.with_size(large_url, small_url)
    yield from lists.with_size(large_url, small_url)
    yield reads.memory(large_url, len(corpus.board_sizes(setup.results)))
    yield from boards.figures(large_url)


def _imports(setup: Setup) -> Iterator[Figure]:
    yield from writes.table_and_undo(setup.new_database, setup.folder, setup.results // 10)
    yield from writes.many_files(setup.new_database, setup.folder)


def _graded_run(setup: Setup) -> Iterator[str]:
    url = setup.new_database()
    command = [*LIKEWISE, "token", "create", "benchmark", "--role", "curator"]
    token = subprocess.check_output(command, env=os.environ | {"LIKEWISE_DATABASE_URL": url}, text=True).strip()
    with (
        reads.likewise(url, cached=True) as server,
        httpx.Client(base_url=server.url, headers={"Authorization": f"Bearer {token}"}, timeout=120) as client,
    ):
        steps = "; ".join(f"{step} {seconds:.2f} s" for step, seconds in time_run(client).items())
    yield f"\nA run of 5,000 examples of 12 criteria: {steps}."


PARTS: dict[str, Callable[[Setup], Iterator[Figure | str]]] = {
    "registry": _large_registry,
    "imports": _imports,
    "tables": lambda setup: tables.against_boards(setup.new_database(), setup.folder),
    "matches": lambda setup: matching.with_size(setup.new_database, setup.results // 10),
    "examples": lambda setup: example_scores.figures(setup.new_database(), setup.folder),
    "upgrade": lambda setup: writes.upgrade(setup.new_database(), _corpus(setup.folder, setup.results), setup.folder),
    "run": _graded_run,
}


def _report(database: str, setup: Setup, parts: list[str]) -> None:
    print(f"\n## {database}\n\n{HEADER}", flush=True)
    for part in parts:
        for figure in PARTS[part](setup):
            print(figure, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="make bench ARGS=", description=__doc__)
    parser.add_argument("--results", type=int, default=1_000_000, help="in the large registry; the small has a tenth")
    parser.add_argument("--database", choices=("sqlite", "postgres"), help="by default, both")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS), help="by default, every part")
    arguments = parser.parse_args()
    if not shutil.which("wrk"):
        parser.error("wrk is not installed")
    with tempfile.TemporaryDirectory(prefix="likewise-benchmarks-") as name:
        folder, results = Path(name), arguments.results
        print(f"{results:,} results against {results // 10:,}, on {os.cpu_count()} cores.")
        if arguments.database != "postgres":
            setup = Setup(lambda: f"sqlite:///{tempfile.mkdtemp(dir=folder)}/likewise.db", folder, results)
            _report("SQLite", setup, arguments.only)
        if arguments.database != "sqlite":
            with closing(Postgres(durable=True)) as postgres:
                _report("Postgres", Setup(postgres.new_database, folder, results), arguments.only)


main()
