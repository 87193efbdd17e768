"""Holds the per-example scores that a reader keeps, as it streams their file, to the limit on memory."""

from app.importers.source import Source

# About what one kept score takes in memory, with its id and hash.
_SCORE_BYTES = 160
_CHARACTERS_PER_SCORE = _SCORE_BYTES // 4
# A row counts as this many scores besides its own, so that a file of tiny rows is given up in seconds.
_ROW_WEIGHT = 6


class ScoreBudget:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._kept = 0

    def count(self, scores: int) -> None:
        self._kept += scores
        self._source.check_memory(self._kept * _SCORE_BYTES)

    def count_row(self, scores: int, text: str = "") -> None:
        """`text` is what else is kept of the row, such as its id."""
        self.count(_ROW_WEIGHT + scores + len(text) // _CHARACTERS_PER_SCORE)
