"""Importing, undoing and upgrading, each by the command in a process of its own."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks import corpus
from benchmarks.database_size import database_bytes
from benchmarks.figures import Figure
from benchmarks.processes import LIKEWISE, UV, Usage, run

# The commit of the last release.
RELEASE = "ba5f925"


def import_into(url: str, path: Path) -> Usage:
    return run(*LIKEWISE, "import", path, LIKEWISE_DATABASE_URL=url)


def large_import(url: str, file: Path, results: int, large: Usage, small: Usage, peer: Usage) -> Iterator[Figure]:
    """`large` imported `file` into `url`, and `small` a tenth of it elsewhere. Call it before anything else writes."""
    on_sqlite = url.startswith("sqlite")
    work = "Importing JSON Lines, against `sqlite-utils insert --nl`"
    yield Figure(work, large.seconds, peer.seconds, "s", at_most=3 if on_sqlite else 4)
    work = "Memory of that import, against a tenth of it"
    yield Figure(work, large.megabytes, small.megabytes, "MB", at_most=1.5 if on_sqlite else 1.2)
    stored, line = database_bytes(url) / results, file.stat().st_size / results
    yield Figure("Stored for a result, against its line", stored, line, "B", at_most=round(1000 / line, 2))


def table_and_undo(new_database: Callable[[], str], folder: Path, results: int) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory(dir=folder) as name:
        lines = import_into(url := new_database(), corpus.write(Path(name, "results.jsonl"), results))
        table = import_into(new_database(), corpus.write(Path(name, "results.csv"), results))
    yield Figure(f"{results:,} rows as CSV, against JSON Lines", table.seconds, lines.seconds, "s", at_most=1.5)
    listed = subprocess.check_output([*LIKEWISE, "imports", "--json"], env=os.environ | {"LIKEWISE_DATABASE_URL": url})
    undo = run(*LIKEWISE, "undo", json.loads(listed)["items"][0]["id"], LIKEWISE_DATABASE_URL=url)
    yield Figure(f"Undoing an import of {results:,}, against making it", undo.seconds, lines.seconds, "s", at_most=1)


def many_files(new_database: Callable[[], str], folder: Path) -> Iterator[Figure]:
    for format, suffix in (("JSON Lines", ".jsonl"), ("CSV", ".csv")):
        with tempfile.TemporaryDirectory(dir=folder) as name:
            parts, whole = Path(name, "parts"), Path(name, "whole" + suffix)
            corpus.write_parts(parts, whole, files=600, rows=10, boards=5)
            many, one = (import_into(new_database(), path).seconds for path in (parts, whole))
        yield Figure(f"600 {format} files of ten rows into five boards, against one file", many, one, "s", at_most=1.5)


def upgrade(url: str, file: Path, folder: Path) -> Iterator[Figure]:
    """Has the last release import the file into an empty database, and upgrades that. It needs the git history."""
    with tempfile.TemporaryDirectory(dir=folder) as release:
        archive = subprocess.check_output(["git", "archive", RELEASE], cwd=Path(__file__).parent.parent)
        subprocess.run(["tar", "-x", "-C", release], input=archive, check=True)
        run(UV, "sync", "--frozen", "--no-dev", "--project", release, "--python", sys.executable)
        made = run(Path(release, ".venv/bin/likewise"), "import", file, LIKEWISE_DATABASE_URL=url)
    upgraded = run(*LIKEWISE, "migrate", LIKEWISE_DATABASE_URL=url)
    yield Figure("Upgrading the last release's database, against its import", upgraded.seconds, made.seconds, "s")
    yield Figure("Memory of that upgrade, against that import", upgraded.megabytes, made.megabytes, "MB")
