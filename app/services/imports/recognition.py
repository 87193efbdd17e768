"""Whether an import from before hashes were kept was of the file in hand.

Its owner and file name are known to match. The file may now read quite differently, so the test is whether the file
could have given each of its results: their figures and names must all be found there. In doubt it is another file.
"""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property

from app.domain.errors import Invalid
from app.domain.names import fold, fold_value, slugify, spell
from app.domain.vocabulary import canonical_key
from app.importers.records import given_settings
from app.importers.source import Source
from app.schemas.imports.options import ImportOptions
from app.schemas.imports.reports import Skipped
from app.services.imports.pairing import Row, digits_of, pair_readings

_WORD = re.compile(r"[^\W_]+")
_NUMBER = re.compile(r"[0-9]{1,40}(?:\.[0-9]{1,40})?")
_GROUPED_NUMBER = re.compile(r"[0-9]{1,3}(?:[,.][0-9]{1,20}){1,6}")
# A reader's own digest of a prompt or of code, which is not in the file and may be made otherwise now.
_DIGEST = re.compile(r"\b[0-9a-f]{8,64}\b")


def _words(*texts: object) -> set[str]:
    return {word for text in texts for word in _WORD.findall(fold(str(text)))}


class FileContent:
    """The file in hand: the rows that no earlier import sent as they now read, and the words and numbers in it."""

    def __init__(self, source: Source, options: ImportOptions, rows: Sequence[Row], skipped: Sequence[Skipped]) -> None:
        self._source, self._options, self._rows, self._skipped = source, options, rows, skipped

    def gave(self, missing: Sequence[Row], resent: int) -> bool:
        """Whether an import was of this file, given its results that are `missing` now and how many are not."""
        if not missing:
            return resent > 0
        pairs = pair_readings(missing, self._rows)
        if not all(map(self._fits_options, missing)) or any(
            self._contradicts(missing[o], self._rows[n]) for o, n in pairs
        ):
            return False
        lost = [row for row in missing if row.figures.isdisjoint(self._figures_read)]
        found = resent + len(missing) - len(lost)
        # A row that gives no result any more is listed as skipped, unless --table leaves it out.
        if not found or (lost and (not self._skipped or (self._options.table and len(lost) > found))):
            return False
        return all(self._holds(row) and not self._was_moved(row) for row in missing)

    def _fits_options(self, old: Row) -> bool:
        options = self._options
        given = {canonical_key(key): fold_value(value) for key, value in given_settings(options).items()}
        # A number such as 0.0 was once kept as the text that was typed.
        typed = {canonical_key(key): fold(text) for key, _, text in (pair.partition("=") for pair in options.set)}
        held = old.folded_settings()
        sources = {"evaluator": fold(options.evaluator or ""), "paper": options.paper, "url": options.source_url}
        kind, _, name = (old.source or "").partition(":")
        return (
            all((key, value) in held or (key, typed[key]) in held for key, value in given.items())
            and (not options.method or fold(options.method) == old.method)
            and (not options.evaluator or kind == "evaluator")
            and (bool(old.source) or not any(sources.values()))
            and (sources.get(kind) or name) == name
        )

    def _contradicts(self, old: Row, new: Row) -> bool:
        """Whether two rows with the same figures differ in something that no reading would change."""
        numbers = [(value, new.settings.get(key)) for key, value in old.settings.items() if not isinstance(value, str)]
        return bool(old.date and new.date and old.date != new.date) or any(
            isinstance(now, int | float) and now != then for then, now in numbers
        )

    def _holds(self, old: Row) -> bool:
        words, figures = self._content
        texts = [_DIGEST.sub("", value) for value in old.settings.values() if isinstance(value, str)]
        kind, _, source = (old.source or "").partition(":")
        slug_words = {part for part in old.benchmark.split("-") if part != "on" and not _DIGEST.match(part)}
        return (
            _words(old.method, *texts, source if kind == "evaluator" else "") <= words
            and all(part in words or part in self._slug_words for part in slug_words)
            and (figures is None or old.figures <= figures | self._figures_read)
        )

    def _was_moved(self, old: Row) -> bool:
        """Whether one of its figures now belongs to another row, while its own row has others."""
        return any(
            (now := self._figures_by_cell.get((old.benchmark, old.method, metric))) is not None
            and digits_of(value) not in now
            and digits_of(value) in self._figures_read
            for metric, value in old.values.items()
        )

    @cached_property
    def _figures_by_cell(self) -> dict[tuple[str, str, str], set[str]]:
        cells: dict[tuple[str, str, str], set[str]] = {}
        for row in self._rows:
            for metric in row.values:
                cells.setdefault((row.benchmark, row.method, metric), set()).update(row.figures)
        return cells

    @cached_property
    def _figures_read(self) -> set[str]:
        numbers = (value for row in self._rows for value in row.settings.values() if isinstance(value, int | float))
        return {figure for row in self._rows for figure in row.figures} | set(map(digits_of, numbers))

    @cached_property
    def _slug_words(self) -> set[str]:
        """A slug loses accents."""
        return {part for word in self._content[0] if not word.isascii() for part in slugify(word).split("-")}

    @cached_property
    def _content(self) -> tuple[set[str], set[str] | None]:
        """The words of the file, its name, the options and the new reading; and its figures, unless it is binary."""
        words = _words(self._source.name, *self._options.model_dump(exclude_defaults=True).values())
        words |= _words(*(f"{skipped.where} {skipped.reason}" for skipped in self._skipped))
        for row in self._rows:
            words |= _words(row.benchmark, row.method, row.source, *row.values, *map(spell, row.settings.values()))
        figures: set[str] = set()
        with suppress(Invalid):
            for line in self._source.lines():
                words.update(_WORD.findall(line.casefold()))
                figures.update(_figures_in(line))
            return words, figures
        return words, None


def _figures_in(line: str) -> Iterable[str]:
    grouped = (re.sub("[,.]", "", number) for number in _GROUPED_NUMBER.findall(line))
    return (digits_of(float(number)) for number in (*_NUMBER.findall(line), *grouped))
