"""Importing files into the local database. Small ones share a commit, which would take longer than the rest of each."""

import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from app.cli.files import FoundFile
from app.cli.terminal import printable
from app.domain.access import OPERATOR
from app.domain.errors import LikewiseError
from app.schemas.imports.options import ImportOptions
from app.schemas.imports.reports import ImportReport
from app.services.imports.importing import Upload, import_another, import_file
from app.services.registry import Registry, Write

_LONG_IMPORT_SECONDS = 2
_SMALL_BYTES = 1 << 16
# Other writers wait for a commit. Past 64 savepoints in a transaction, Postgres slows its readers.
_MOST_SHARING, _MOST_SECONDS = 50, 0.5

Attempt = tuple[FoundFile, ImportReport | LikewiseError | OSError]


def import_here(registry: Registry, files: Iterable[FoundFile], options: ImportOptions) -> Iterator[Attempt]:
    """Each file with its report, once that is committed, or with why nothing of it was stored."""
    waiting = deque(files)
    while waiting:
        first, others = waiting.popleft(), list[Attempt]()
        try:
            with registry.writing(OPERATOR, dry_run=options.dry_run) as write:
                until = time.monotonic() + _MOST_SECONDS
                with _upload(first) as upload:
                    report = import_file(write, upload, options)
                while waiting and not options.dry_run and len(others) < _MOST_SHARING and time.monotonic() < until:
                    if not _is_small(waiting[0]):
                        break
                    others.append(_attempt(write, waiting[0], options))
                    waiting.popleft()
        except (LikewiseError, OSError) as error:
            yield from ((found, error) for found in (first, *(found for found, _ in others)))
        else:
            yield from ((first, report), *others)


def _is_small(found: FoundFile) -> bool:
    return not found.parts and found.path.is_file() and found.path.stat().st_size <= _SMALL_BYTES


def _attempt(write: Write, found: FoundFile, options: ImportOptions) -> Attempt:
    try:
        with _upload(found) as upload:
            return found, import_another(write, upload, options)
    except (LikewiseError, OSError) as error:
        return found, error


@contextmanager
def _upload(found: FoundFile) -> Iterator[Upload]:
    with found.opened() as (name, file), _progress(found.path) as progress:
        yield Upload(name, file, local=True, progress=progress)


@contextmanager
def _progress(path: Path) -> Iterator[Callable[[int], None]]:
    """Says nothing of a short import. A long one updates a line on a terminal, and adds lines to a log."""
    size, due, shown = max(path.stat().st_size, 1), time.monotonic() + _LONG_IMPORT_SECONDS, False
    terminal = sys.stderr.isatty()

    def show(done: int) -> None:
        nonlocal due, shown
        if time.monotonic() >= due:
            due, shown = time.monotonic() + (0.2 if terminal else 10), True
            print(f"{printable(path.name)}: {min(done / size, 1):.0%}", end="\r" if terminal else "\n", file=sys.stderr)

    try:
        yield show
    finally:
        if shown and terminal:
            print("\x1b[K", end="", file=sys.stderr)
