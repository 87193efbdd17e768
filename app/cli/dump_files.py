"""Where a dump goes to and comes from: a file, gzipped or not, or a pipe."""

import gzip
import os
import sys
import tempfile
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from io import BufferedReader
from pathlib import Path
from typing import IO, cast

from app.domain.errors import LikewiseError
from app.services.operations.dump_format import SIGNATURE, damaged

STANDARD_STREAM = Path("-")


@contextmanager
def reading(path: Path) -> Iterator[IO[bytes]]:
    with nullcontext(cast(BufferedReader, sys.stdin.buffer)) if path == STANDARD_STREAM else path.open("rb") as file:
        try:
            # One byte is all that a pipe promises, and no JSON starts with gzip's first.
            yield cast(IO[bytes], gzip.GzipFile(fileobj=file)) if file.peek(1).startswith(b"\x1f") else file
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise damaged(f"it cannot be unzipped ({error})") from None


@contextmanager
def writing(path: Path) -> Iterator[IO[bytes]]:
    if path == STANDARD_STREAM:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    try:
        with (
            path.open("wb") if path.exists() and not path.is_file() else _replacing(path) as file,
            gzip.GzipFile("", "wb", 3, file) if path.suffix == ".gz" else nullcontext(file) as packed,
        ):
            yield cast(IO[bytes], packed)
    except OSError as error:
        raise LikewiseError(f"Cannot write {path}: {error.strerror}.") from None


@contextmanager
def _replacing(path: Path) -> Iterator[IO[bytes]]:
    """The file takes its name only once it is whole and on disk, so a failure leaves the last dump as it was."""
    if path.exists() and path.stat().st_size and not _is_dump(path):
        raise LikewiseError(f"{path} exists and is not a dump, so it was not overwritten. Choose another name.")
    target = path.resolve()
    descriptor, partial = tempfile.mkstemp(".partial", ".likewise-", target.parent)
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
            file.flush()
            os.fsync(descriptor)
        Path(partial).replace(target)
    finally:
        Path(partial).unlink(missing_ok=True)


def _is_dump(path: Path) -> bool:
    with suppress(LikewiseError), reading(path) as file:
        return file.read(len(SIGNATURE)) == SIGNATURE
    return False


def summary(counts: Counter[str]) -> str:
    return f"{counts.total():,} rows (benchmarks: {counts['benchmarks']:,}, results: {counts['results']:,})"
