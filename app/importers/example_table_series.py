"""Gathering the rows of a long table into a series of scores for each result and metric."""

import re
from array import array
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import isnan
from typing import Any, NamedTuple

from app.domain.errors import Invalid, listing
from app.domain.names import Scalar, digest, fold, fold_value, spell
from app.importers.cells import decimal_mark, quoted
from app.importers.example_table_columns import Columns, Row, may_hold_questions
from app.importers.example_table_scores import Percent, score_of
from app.importers.tables.labels import is_summary
from app.importers.typed_settings import typed_setting
from app.schemas.imports.options import ImportOptions

_UNNAMED_SCORES = ("value", "metric value", "score", "result")
_MOST_SERIES = 50_000
# What looks like a question and not like a name. Questions are never kept, so its hash is the id.
_SENTENCE = re.compile(r"\s\S+\s|[?？。\n]|.{60}")


class Subject(NamedTuple):
    """What one result is of, as the file first spells it."""

    benchmark: str | None
    model: str | None
    settings: tuple[tuple[str, Scalar], ...]


@dataclass(slots=True)
class Series:
    """One result's scores under one metric, in the file's order. An example is its place in the table's `examples`."""

    line: int
    subject: Subject
    metric: str
    examples: "array[int]" = field(default_factory=lambda: array("I"))
    scores: "array[float]" = field(default_factory=lambda: array("d"))
    repeats: "array[int]" = field(default_factory=lambda: array("I"))
    # The scores that were written with a percent sign: how many, and how many of them are zero.
    percents: int = 0
    zero_percents: int = 0


class ScoreTable:
    """The scores read so far, at about 12 bytes each."""

    def __init__(self, columns: Columns, sample: Sequence[Row], options: ImportOptions) -> None:
        self.unread = [header for header in columns.every("unread") if header]
        self.repeat, self.settings = columns.one("repeat"), columns.every("setting")
        self._example = str(columns.one("example id"))
        self._by_text = may_hold_questions(self._example)
        self._hash, self._question = columns.one("question hash"), columns.one("question")
        self._naming = [columns.one("benchmark"), columns.one("model"), columns.one("metric"), *self.settings]
        self._named_by = [header for header in self._naming if header]
        scores = columns.every("score")
        written = {cell for row in sample for header in scores if isinstance(cell := row.get(header), str)}
        self._decimal = {"point": ".", "comma": ",", None: decimal_mark(written)}[options.decimal]
        # Where examples have names and no numbers, one may well be called "sum".
        ids = {_text(row.get(self._example)) for row in sample}
        self._may_have_totals = all(not id or is_summary(id) or any(map(str.isdigit, id)) for id in ids)
        metric = options.metric
        unnamed = metric and len(scores) == 1 and fold(scores[0]) in _UNNAMED_SCORES
        self._metrics = dict.fromkeys(scores, str(metric)) if unnamed else {header: header for header in scores}
        # An example is its id with the hash of its question. Each is numbered, as is each repeat's label.
        self.examples: dict[tuple[str, str], int] = {}
        self.repeats: dict[str, int] = {}
        self.series: dict[tuple[str, ...], Series] = {}
        self._by_cells: dict[str, list[tuple[str, Series]]] = {}

    def take(self, line: int, row: Row) -> str | None:
        """Adds a row, or says what of it cannot be used."""
        if not (id := _text(row.get(self._example))):
            return f"There is no example id under '{self._example}'."
        if self._by_text and _SENTENCE.search(id):
            id = digest(repr(id), 16)
        if (example := self.examples.get(key := (id, self._hash_of(row)))) is None:
            if self._may_have_totals and is_summary(id):
                return f"{quoted(id)} sums up other rows, and is no example."
            example = self.examples[key] = len(self.examples)
        cells = repr([row.get(header) for header in self._named_by])
        if (own := self._by_cells.get(cells)) is None:
            if isinstance(found := self._series_of(line, row), str):
                return found
            own = self._by_cells[cells] = found
        fault = None
        for header, series in own:
            if (score := score_of(row.get(header), self._decimal)) is None:
                fault = _not_a_score(header, row[header])
            elif not isnan(score):
                series.examples.append(example)
                series.scores.append(score)
                if type(score) is Percent:
                    series.percents += 1
                    series.zero_percents += not score
                if self.repeat:
                    series.repeats.append(self.repeats.setdefault(_text(row.get(self.repeat)), len(self.repeats)))
        return fault

    def _hash_of(self, row: Row) -> str:
        if self._hash:
            return _text(row.get(self._hash))
        return digest(repr(question), 16) if self._question and (question := _text(row.get(self._question))) else ""

    def _series_of(self, line: int, row: Row) -> list[tuple[str, Series]] | str:
        benchmark, model, metric = (_text(row.get(header)) if header else None for header in self._naming[:3])
        if empty := next(
            (h for h, name in zip(self._naming, (benchmark, model, metric), strict=False) if name == ""), None
        ):
            return f"Nothing is named under '{empty}'."
        subject = Subject(benchmark, model, tuple((key, _setting(key, row.get(key))) for key in self.settings))
        found = []
        for header, name in self._metrics.items():
            name = name if metric is None else metric if len(self._metrics) == 1 else f"{metric} {header}"
            key = (fold(benchmark or ""), fold(model or ""), *(fold_value(v) for _, v in subject.settings), fold(name))
            found.append((header, self.series.setdefault(key, Series(line, subject, name))))
        if len(self.series) > _MOST_SERIES:
            message = f"The table makes more than {_MOST_SERIES:,} figures, one for each {listing(self._named_by)}. "
            raise Invalid.at(
                message=f"{message}Leave out a column that describes examples, with --column HEADER=ignore"
            )
        return found


def _not_a_score(header: str, cell: Any) -> str:
    """Why a cell is skipped. One that an option would settle stops the import."""
    about = f"{quoted(str(cell))} under '{header}'"
    if score_of(cell, ",") is not None:
        message = f"The comma of {about} may mark thousands or decimals. Give --decimal comma or --decimal point"
        raise Invalid.at(message=message, code="ambiguous_number")
    return f"{about} is not a score."


def _text(cell: Any) -> str:
    return cell.strip() if isinstance(cell, str) else spell(cell) if isinstance(cell, int | float) else ""


def _setting(key: str, cell: Any) -> Scalar:
    if isinstance(cell, int | float):
        return None if isinstance(cell, float) and isnan(cell) else cell
    return typed_setting(key, _text(cell) if isinstance(cell, str | None) else repr(cell))
