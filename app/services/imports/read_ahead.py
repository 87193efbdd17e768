"""A file's readings in batches. A large local file is read in a second process, while the first stores."""

import multiprocessing
import signal
from collections.abc import Generator, Iterator
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import NamedTuple

from app.domain.errors import LikewiseError
from app.importers import formats
from app.importers.findings import Format, Record
from app.importers.source import Source
from app.schemas.base import Notice
from app.schemas.imports.options import ImportOptions
from app.schemas.imports.reports import ColumnReading, Skipped
from app.schemas.results.result import ResultIn
from app.services.results.drafts import Submission, digest_of

Item = Record | Skipped | Notice | ColumnReading
_WORTH_A_PROCESS_BYTES = 1 << 20
_ITEMS = 1000
_CAN_FORK = "fork" in multiprocessing.get_all_start_methods()


class Batch(NamedTuple):
    items: list[Item]
    # For each item that is a result, the digest of its body.
    digests: list[str | None]
    # How many bytes of the file have been read.
    position: int


def read_batches(format: Format, source: Source, options: ImportOptions) -> Generator[Batch, None, None]:
    batches = _batches(formats.read(format, source, options), source)
    # Only the command reads local files. A server has threads, so it must not fork.
    if source.streamed and _CAN_FORK and format.many_results and source.size >= _WORTH_A_PROCESS_BYTES:
        return _from_second_process(batches, source)
    return batches


def _batches(items: Iterator[Item], source: Source) -> Generator[Batch, None, None]:
    while batch := _take(items):
        bodies = (item.body if isinstance(item, Record) else None for item in batch)
        digests = [digest_of(Submission(body)) if type(body) is ResultIn else None for body in bodies]
        yield Batch(batch, digests, source.position)


def _take(items: Iterator[Item]) -> list[Item]:
    batch = []
    for item in items:
        batch.append(item)
        # A result with its examples may be very large.
        if len(batch) >= _ITEMS or (isinstance(item, Record) and (item.example_scores or item.grades)):
            break
    return batch


def _from_second_process(batches: Iterator[Batch], source: Source) -> Generator[Batch, None, None]:
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    reader = context.Process(target=_send, args=(batches, sender, receiver))
    with receiver:
        with sender:
            reader.start()
        try:
            while isinstance(message := receiver.recv(), Batch):
                yield message
        except (EOFError, OSError):
            raise LikewiseError("The process that read the file stopped early, so nothing was stored.") from None
        finally:
            reader.kill()
            reader.join()
            source.forget_position()
    if message:
        raise message


def _send(batches: Iterator[Batch], sender: Connection, receiver: Connection) -> None:
    """Sends each batch, then None or the file's fault. The pipe is small, so it keeps one batch ahead."""
    # So that the pipe breaks, and this process ends, if the first one dies.
    receiver.close()
    # The first process answers Ctrl-C, and ends this one.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(BrokenPipeError):
        try:
            for batch in batches:
                sender.send(batch)
        except (LikewiseError, OSError) as error:
            sender.send(error)
        else:
            sender.send(None)
