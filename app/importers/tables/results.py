"""From the rows of one table to findings."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from app.domain.directions import is_score, known_direction
from app.domain.names import fold
from app.domain.terms import Direction, Unit
from app.domain.vocabulary import canonical_key
from app.importers.cells import Cell, Unreadable, quoted
from app.importers.findings import Finding, Measure, Setting
from app.importers.shots import shots_in, shots_of_method
from app.importers.tables import headers
from app.importers.tables.columns import DIRECTIONS, FLAGS, SPREADS, UNITS, Column, bare_spread
from app.importers.tables.gathering import Gathering
from app.importers.tables.grid import Row
from app.importers.tables.labels import (
    MetricLabel,
    benchmark_label,
    is_summary,
    metric_label,
    split_shots,
)
from app.importers.tables.layout import Table
from app.importers.tables.plan import SETUP, Plan
from app.importers.tables.subjects import Subjects, place, text_of
from app.importers.tables.targets import Target, stated_above, target_of
from app.importers.tables.values import Values
from app.schemas.base import Notice
from app.schemas.imports.options import ImportOptions
from app.schemas.imports.reports import Skipped
from app.schemas.imports.table_options import ColumnKind, ColumnsAre

_UNNAMED_METRIC = "Value"
_SIZE = re.compile(r"\b(?:params|parameters|g?flops|model size|context length)\b", re.IGNORECASE)


class Results:
    def __init__(self, table: Table, plan: Plan, values: Values, options: ImportOptions) -> None:
        self._table, self._values, self._options = table, values, options
        self._subjects = Subjects(plan, values)
        self._above = stated_above(table)
        self._of = {holds: plan.holding(holds) for holds in ColumnKind}
        self._spreads: defaultdict[int | None, list[Column]] = defaultdict(list)
        for column in plan.holding(*SPREADS):
            self._spreads[column.of].append(column)
        self.targets = [target_of(column, options) for column in self._of[ColumnKind.VALUE]]
        self._long = any(not target.metric.name for target in self.targets)
        self._gathered = Gathering()
        self._skipped: list[Skipped] = []
        self._percent: defaultdict[tuple[str | None, str], set[bool]] = defaultdict(set)

    def read(self, rows: Sequence[Row]) -> Iterator[Finding | Skipped | Notice]:
        main_scores = None
        for reading in self._readings(rows):
            if isinstance(reading, Finding) and self._may_have_gaps(reading):
                main_scores = self._main_scores(rows) if main_scores is None else main_scores
                yield replace(reading, main_score=main_scores.get(self._board(reading)))
            else:
                yield reading

    def _may_have_gaps(self, finding: Finding) -> bool:
        if self._of[ColumnKind.METRIC]:
            return True
        return self._options.columns_are is ColumnsAre.METRICS and len(finding.measures) < len(self.targets)

    def _board(self, subject: Finding) -> tuple[str, str]:
        return ("", "") if self._options.benchmark else (fold(subject.task or ""), fold(subject.dataset or ""))

    def _main_scores(self, rows: Sequence[Row]) -> dict[tuple[str, str], Measure]:
        """For each benchmark, a value of its first score, or of the first that has a direction."""
        best: dict[tuple[str, str], tuple[tuple[bool, int], Measure]] = {}
        for row in rows:
            subject = self._subjects.of("", row, [])
            for target, own, measure, _ in () if self._lack(subject) else self._measures("", row, subject):
                name, board = measure.metric or "", self._board(own)
                order = not (measure.direction or known_direction(name)).sign, target.column.index
                if is_score(name) and (board not in best or order < best[board][0]):
                    best[board] = order, measure
        # Each fault is reported when its row is read.
        self._skipped = []
        return {board: measure for board, (_, measure) in best.items()}

    def _readings(self, rows: Sequence[Row]) -> Iterator[Finding | Skipped | Notice]:
        for row in rows:
            self._row(row)
            yield from self._skipped
            self._skipped = []
            if not self._of[ColumnKind.METRIC]:
                yield from self._gathered.release()
        yield from self._gathered.release()
        for metric in dict.fromkeys(metric for (_, metric), signs in self._percent.items() if len(signs) > 1):
            message = f"Only some values of '{metric}' have a % sign. All are stored as written: check their scale."
            yield Notice(code="mixed_units", message=message)

    def _skip(self, where: str, reason: str) -> None:
        self._skipped.append(Skipped(where=where, reason=reason))

    def _lack(self, subject: Finding) -> str | None:
        options = self._options
        if not (subject.method or options.method or options.columns_are is ColumnsAre.METHODS):
            return "names no method"
        if not (subject.dataset or options.benchmark or options.columns_are is ColumnsAre.BENCHMARKS):
            return "names no benchmark"
        if options.columns_are is ColumnsAre.METHODS and _SIZE.search(subject.dataset or ""):
            return "gives a size, not a benchmark's scores"
        return None

    def _row(self, row: Row) -> None:
        where = self._table.grid.where(row)
        subject = self._subjects.of(where, row, self._skipped)
        if not (lack := self._lack(subject)):
            before = len(self._skipped)
            scores, shared = [], []
            for target, own, measure, mark in self._measures(where, row, subject):
                self._percent[own.dataset, measure.metric or ""].add(measure.unit is Unit.PERCENT)
                if target.shared:
                    shared.append((measure, mark))
                else:
                    scores.append((own, measure, mark))
            self._gathered.add(scores, shared, self._subjects.comments(row))
            if not scores and (shared or len(self._skipped) == before):
                lack = "has no score" if shared else "has no value"
        if lack:
            written = (cell.text for cell in row.cells[: len(self._table.headers)] if cell.text)
            self._skip(where, f"The row {quoted(', '.join(written))} {lack}.")

    def _measures(
        self, where: str, row: Row, subject: Finding
    ) -> Iterator[tuple[Target, Finding, Measure, str | None]]:
        subjects: dict[tuple[str | None, str | None, int | None], tuple[Finding, MetricLabel]] = {}
        subject, listed = self._listed_metric(row, subject)
        for target in self.targets:
            content = row.cells[target.column.index]
            text, shots = split_shots(content.text) if "shot" in content.text.lower() else (content.text, None)
            cell = self._values.number(target.column, content if shots is None else replace(content, text=text))
            if not isinstance(cell, Cell):
                self._unread(where, row, target.column, cell)
            elif target.benchmark and is_summary(metric_label(target.benchmark).name):
                self._skip(place(where, target.column), f"{quoted(text)} sums up other columns.")
            else:
                if (key := (target.benchmark, target.method, shots)) not in subjects:
                    subjects[key] = self._subject(subject, target, shots)
                own, implied = subjects[key]
                if measure := self._measure(where, row, target, (listed, implied), cell):
                    yield target, own, measure, cell.mark

    def _listed_metric(self, row: Row, subject: Finding) -> tuple[Finding, MetricLabel]:
        """Model cards give the shots with the metric, or in its place: `5-shot, top-1`."""
        text = text_of(row, self._of[ColumnKind.METRIC]) or ""
        name, shots = split_shots(text)
        if shots is None or any(canonical_key(setting.key) == "shots" for setting in subject.settings):
            return subject, metric_label(text)
        counted = replace(subject, settings=(*subject.settings, Setting("shots", shots)))
        return counted, metric_label(name or self._options.metric or _UNNAMED_METRIC)

    def _unread(self, where: str, row: Row, column: Column, cell: Unreadable | None) -> None:
        if cell:
            self._skip(place(where, column), cell.reason)
        for spread in self._spreads[column.index] if not cell else ():
            if isinstance(self._values.number(spread, row.cells[spread.index]), Cell):
                self._skip(place(where, spread), f"'{column.title}' has no value for it to belong to.")

    def _subject(self, subject: Finding, target: Target, shots: int | None) -> tuple[Finding, MetricLabel]:
        """The nearest statement of the shots counts: the cell, a column, benchmark, method, section, heading."""
        name = target.benchmark or subject.dataset
        label = benchmark_label(name) if name else None
        method = target.method or subject.method
        settings = {canonical_key(setting.key): setting for setting in subject.settings}
        others = [s for s in subject.settings if shots is None or canonical_key(s.key) != "shots"]
        if shots is None and "shots" not in settings:
            section = shots_in(str(settings[SETUP].value)) if SETUP in settings else None
            stated = (label.shots if label else None, shots_of_method(method or ""), section)
            shots = next((count for count in stated if count is not None), None)
        own = [*others, *([Setting("shots", shots)] if shots is not None else [])]
        keys = {canonical_key(setting.key) for setting in own}
        own += [setting for setting in self._above if setting.key not in keys]
        found = replace(subject, dataset=label.name if label else None, method=method, settings=tuple(own))
        return found, label.metric if label else MetricLabel("")

    def _measure(
        self, where: str, row: Row, target: Target, stated: tuple[MetricLabel, MetricLabel], cell: Cell
    ) -> Measure | None:
        """`stated` is what the row's metric column says, and what its benchmark's name does."""
        column, own, (listed, implied) = target.column, target.metric, stated
        # Beside the column of values, another column of numbers is a metric by itself.
        labels = [own] if target.shared or (own.name and self._long) else [listed, own, implied]
        name = " ".join(label.name for label in labels[:2] if label.name) or labels[-1].name or self._options.metric
        if not name and self._of[ColumnKind.METRIC]:
            reason = f"{quoted(row.cells[column.index].text)} has no metric in its row. Name one with --metric."
            self._skip(place(where, column), reason)
            return None
        if not name:
            plain = self._options.columns_are is ColumnsAre.METRICS
            name = (plain and metric_label(column.header).name) or _UNNAMED_METRIC
        unit = cell.unit or next(filter(None, (label.unit for label in labels)), None)
        direction = next(filter(None, (label.direction for label in labels)), None)
        if len(labels) > 1 and is_score(own.name):
            unit = unit or UNITS.get((text_of(row, self._of[ColumnKind.UNIT]) or "").casefold())
            direction = self._direction(row) or direction
        return Measure(name, cell.value, unit, direction, self._uncertainty(where, row, column, cell))

    def _direction(self, row: Row) -> Direction | None:
        for column in self._of[ColumnKind.DIRECTION]:
            text = row.cells[column.index].text.casefold()
            if text in FLAGS:
                return Direction.HIGHER if FLAGS[text] != ("lower" in headers.words(column.header)) else Direction.LOWER
            if text in DIRECTIONS:
                return DIRECTIONS[text]
        return None

    def _uncertainty(self, where: str, row: Row, column: Column, value: Cell) -> dict[str, float]:
        parts = value.uncertainty
        for spread in self._spreads[column.index]:
            content = row.cells[spread.index]
            cell = self._values.number(spread, replace(content, text=bare_spread(content.text)))
            if isinstance(cell, Unreadable):
                self._skip(place(where, spread), cell.reason)
            elif cell and parts.setdefault(spread.holds.value, cell.value) != cell.value:
                self._skip(place(where, spread), f"'{column.title}' has an uncertainty of its own.")
        return parts
