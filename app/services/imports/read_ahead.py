"""Reading a large file in a second thread, which runs while the first waits for the database."""

from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from itertools import islice
from typing import TypeVar

from app.importers.findings import Record

Item = TypeVar("Item")
_AT_A_TIME = 1000
_WORTH_A_THREAD_BYTES = 1 << 20


def read_ahead(readings: Iterator[Item], size: int) -> Generator[list[Item], None, None]:
    """A file's readings in batches, each read while the one before it is stored. `size` is the file's, in bytes."""
    if size < _WORTH_A_THREAD_BYTES:
        yield from iter(lambda: _next_batch(readings), [])
        return
    # The limits on input are in the context.
    context = copy_context()
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(context.run, _next_batch, readings)
        while batch := coming.result():
            coming = pool.submit(context.run, _next_batch, readings)
            yield batch


def _next_batch(readings: Iterator[Item]) -> list[Item]:
    batch = []
    for reading in islice(readings, _AT_A_TIME):
        batch.append(reading)
        # One with its examples may be very large.
        if isinstance(reading, Record) and (reading.example_scores or reading.grades):
            break
    return batch
