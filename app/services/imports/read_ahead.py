"""Reading a large file in a second thread, while the first waits for the database."""

from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from typing import Generic, TypeVar

from app.importers.findings import Record
from app.schemas.results.result import ResultIn
from app.services.results.drafts import Submission, digest_of

Item = TypeVar("Item")
# Each reading, and for a result the digest of its body.
Batch = list[tuple[Item, str | None]]
_WORTH_A_THREAD_BYTES = 1 << 20
# Papers and warnings come between the results, and a file may hold nothing else.
_ITEMS_PER_RESULT = 3


class ReadAhead(Generic[Item]):
    """A file's readings in batches. Only one thread runs Python at a time, so it matters when the second is started."""

    def __init__(self, readings: Iterator[Item], size: int, results: int) -> None:
        """`size` is the file's, in bytes, and `results` how many a batch holds at most."""
        self._readings, self._results = readings, results
        self._pool = ThreadPoolExecutor(1) if size >= _WORTH_A_THREAD_BYTES else None
        self._coming: Future[Batch[Item]] | None = None

    def start_next(self) -> None:
        """Has the next batch read while the caller goes on."""
        if self._pool and self._coming is None:
            # The limits on input are in the context.
            self._coming = self._pool.submit(copy_context().run, self._read)

    def __iter__(self) -> Iterator[Batch[Item]]:
        while batch := self._coming.result() if self._coming else self._read():
            self._coming = None
            yield batch

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown()
            self._pool = None

    def _read(self) -> Batch[Item]:
        batch: Batch[Item] = []
        results, most = 0, self._results
        for reading in self._readings:
            digest = None
            if isinstance(reading, Record) and type(reading.body) is ResultIn:
                digest = digest_of(Submission(reading.body))
                # One with its examples may be very large.
                results += most if reading.example_scores or reading.grades else 1
            batch.append((reading, digest))
            if results >= most or len(batch) >= _ITEMS_PER_RESULT * most:
                break
        return batch
