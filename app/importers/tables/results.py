"""From the rows of one table to findings."""

import re
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from app.domain.directions import is_score, known_direction, may_be_count
from app.domain.names import fold
from app.domain.terms import Direction, Unit
from app.domain.vocabulary import canonical_key
from app.importers.cells import Cell, quoted
from app.importers.declaring import score_order
from app.importers.findings import Finding, Measure, Setting
from app.importers.shots import shots_in, shots_of_method
from app.importers.tables.gathering import Draft, Gathering, identity
from app.importers.tables.grid import Row
from app.importers.tables.labels import BenchmarkLabel, MetricLabel, benchmark_label, metric_label, split_settings
from app.importers.tables.layout import LONGEST_HEADING, Table
from app.importers.tables.measures import UNNAMED_METRIC, ColumnMetric, Measures
from app.importers.tables.plan import SETUP, Plan
from app.importers.tables.subjects import Subject, Subjects, place, text_of
from app.importers.tables.targets import Target, stated_above
from app.importers.tables.values import Values
from app.schemas.base import Notice
from app.schemas.imports.reports import Skipped
from app.schemas.imports.table_options import ColumnKind, ColumnsAre

_DESCRIBES_METHODS = re.compile(
    r"\b(?:params|parameters|g?flops|model size|context (?:length|window))\b|^architecture$", re.IGNORECASE
)
_METRIC_IN_BRACKETS = re.compile(r"\((?:metrics?|measures?)\)", re.IGNORECASE)
_NO_BENCHMARK = BenchmarkLabel("", MetricLabel(""))
_MOST_NAMED = 1 << 15


class _Named(NamedTuple):
    """A column of values, with the benchmark and metric that its cell has in some row."""

    target: Target
    benchmark: BenchmarkLabel
    metric: ColumnMetric
    # Equal for the columns whose cells belong to one result.
    result: Hashable


class _RowNames(NamedTuple):
    """All that follows from a row's benchmark and metric cells. Many rows share one."""

    columns: Sequence[_Named]
    # Those that the metric cell states.
    settings: tuple[Setting, ...]
    # Why the row gives no result.
    lack: str | None


class Results:
    """Reads the rows of one table by its plan."""

    def __init__(self, table: Table, plan: Plan, values: Values) -> None:
        self._table, self._plan, self._values, self._options = table, plan, values, plan.options
        self._subjects, self._measures = Subjects(plan, values), Measures(plan, values)
        self.targets = self._measures.targets
        self._above = stated_above(table)
        self._metrics = plan.holding(ColumnKind.METRIC)
        self._naming = plan.holding(ColumnKind.TASK, ColumnKind.BENCHMARK, ColumnKind.METRIC)
        self._bracketed = any(_METRIC_IN_BRACKETS.search(c.header) for c in plan.holding(ColumnKind.BENCHMARK))
        self._names = lru_cache(maxsize=_MOST_NAMED // len(self.targets))(self._read_names)
        self._board = lru_cache(maxsize=1 << 10)(self._fold_board)
        self._rows_name_methods = not (self._options.method or plan.columns_are is ColumnsAre.METHODS)
        self._has_setup = any(column.key == SETUP for column in plan.columns)
        # The rows of one result are one row, unless each row has a metric of its own.
        self._row_per_metric = bool(self._metrics) or self._bracketed or plan.columns_are is ColumnsAre.METHODS
        heading = " > ".join(table.headings[-2:])[:LONGEST_HEADING]
        self._heading = f"{heading}, " if heading and heading not in table.grid.counted_in else ""

    def read(self, rows: Sequence[Row]) -> Iterator[Finding | Skipped | Notice]:
        main_scores = self._main_scores(rows)
        signs: dict[tuple[str | None, str | None], bool] = {}
        mixed: dict[str | None, None] = {}
        for part in self._gathered(rows) if self._row_per_metric else self._row_by_row(rows):
            if isinstance(part, Skipped):
                yield part
                continue
            subject = part.subject
            for measure in part.measures:
                percent = measure.unit is Unit.PERCENT
                if signs.setdefault((subject.benchmark, measure.metric), percent) != percent:
                    mixed[measure.metric] = None
            yield self._finding(part, main_scores.get(self._board(subject.task, subject.benchmark)))
        for metric in mixed:
            message = f"Only some values of '{metric}' have a % sign. All are stored as written: check their scale."
            yield Notice(code="mixed_units", message=message)

    def _row_by_row(self, rows: Sequence[Row]) -> Iterator[Draft | Skipped]:
        return (part for row in rows for part in self._row(row))

    def _gathered(self, rows: Sequence[Row]) -> Iterator[Draft | Skipped]:
        """Reads rows with the same subject one after another, so that few results are held at a time."""
        places: dict[int, int] = {}
        order = [places.setdefault(hash(self._row_identity(row)), len(places)) for row in rows]
        for _, alike in groupby(sorted(range(len(rows)), key=order.__getitem__), key=order.__getitem__):
            gathering = Gathering()
            for part in (part for index in alike for part in self._row(rows[index])):
                yield from gathering.add(part) if isinstance(part, Draft) else [part]
            yield from gathering.release()

    def _row_identity(self, row: Row) -> Hashable:
        subject = self._subjects.of("", row, [])
        subject.benchmark = subject.benchmark and benchmark_label(subject.benchmark, self._bracketed).name
        return identity(subject)

    def _fold_board(self, task: str | None, benchmark: str | None) -> tuple[str, str]:
        return ("", "") if self._options.benchmark else (fold(task or ""), fold(benchmark or ""))

    def _main_scores(self, rows: Sequence[Row]) -> dict[tuple[str, str], Measure]:
        """For each benchmark, a value of the score that it should open on, which some of its rows may lack."""
        if not self._metrics and (self._plan.columns_are is not ColumnsAre.METRICS or len(self.targets) == 1):
            return {}
        naming, values = [c.index for c in self._naming], [target.column.index for target in self.targets]
        # Rows with the same names and the same gaps give the same answer.
        kinds: dict[Hashable, Row] = {}
        for row in rows:
            cells = row.cells
            kinds.setdefault((*[cells[i].text for i in naming], *[cells[i].is_number for i in values]), row)
        best: dict[tuple[str, str], Measure] = {}
        position = {place("", target.column): index for index, target in enumerate(self.targets)}

        def order(measure: Measure) -> tuple[bool, bool, int]:
            name, column = measure.metric or "", (measure.where or "").partition(", column ")[2]
            directed = bool((measure.direction or known_direction(name)).sign)
            return *score_order(name, directed), position.get(f", column {column}", 0)

        for draft in (part for part in self._row_by_row(list(kinds.values())) if isinstance(part, Draft)):
            board = self._board(draft.subject.task, draft.subject.benchmark)
            scores = [m for m in draft.measures if is_score(m.metric or "") and m.direction is not Direction.NEUTRAL]
            if scores:
                best[board] = min([best.get(board, scores[0]), *scores], key=order)
        return best

    def _finding(self, draft: Draft, main_score: Measure | None) -> Finding:
        subject = draft.subject
        return Finding(
            draft.where,
            subject.benchmark,
            subject.method,
            draft.measures,
            (*subject.settings, Setting("footnote", "; ".join(draft.marks))) if draft.marks else subject.settings,
            task=subject.task,
            paper=subject.paper,
            evaluator=subject.evaluator,
            source_url=subject.source_url,
            position=self._heading + draft.where,
            date=subject.date,
            notes="\n".join(dict.fromkeys(draft.comments)) if draft.comments else None,
            examples=draft.examples,
            main_score=main_score,
        )

    def _row(self, row: Row) -> list[Draft | Skipped]:
        """What one row gives: what is left out of it, then its results."""
        where = self._table.grid.where(row)
        skipped: list[Skipped] = []
        subject = self._subjects.of(where, row, skipped)
        names = self._names(subject.benchmark, text_of(row, self._metrics) if self._metrics else None)
        drafts: list[Draft] = []
        if not (lack := names.lack if subject.method or not self._rows_name_methods else "names no method"):
            reported = len(skipped)
            drafts, shared = self._drafts(where, row, subject, names, skipped)
            if not drafts and (shared or len(skipped) == reported):
                lack = "has no score" if shared else "has no value"
        if lack:
            written = (cell.text for cell in row.cells[: self._plan.width] if cell.text)
            skipped.append(Skipped(where=where, reason=f"The row {quoted(', '.join(written))} {lack}."))
        return [*skipped, *drafts]

    def _read_names(self, benchmark: str | None, metric: str | None) -> _RowNames:
        """What a row's benchmark and metric cells make of each column of values."""
        # Model cards give settings with the metric or in its place: `5-shot, top-1`.
        name, settings = split_settings(metric or "")
        listed = metric_label(name or (self._options.metric or UNNAMED_METRIC if settings else ""))
        columns = []
        for target in self.targets:
            named = target.benchmark or benchmark
            label = benchmark_label(named, self._bracketed) if named else _NO_BENCHMARK
            result = (fold(label.name), label.settings, target.method)
            columns.append(_Named(target, label, self._measures.metric(target, listed, label.metric), result))
        return _RowNames(columns, settings, self._lack(benchmark))

    def _lack(self, benchmark: str | None) -> str | None:
        """Why a row with this benchmark cell gives no result."""
        columns_are = self._plan.columns_are
        if not (benchmark or self._options.benchmark or columns_are is ColumnsAre.BENCHMARKS):
            return "names no benchmark"
        if columns_are is ColumnsAre.METHODS and _DESCRIBES_METHODS.search(benchmark or ""):
            return "describes the methods, and gives no benchmark's scores"
        return None

    def _drafts(
        self, where: str, row: Row, subject: Subject, names: _RowNames, skipped: list[Skipped]
    ) -> tuple[list[Draft], bool]:
        """A row's results, and whether it has sizes or costs, which go to each of them."""
        drafts: dict[Hashable, Draft] = {}
        shared: list[tuple[Target, Measure, Cell]] = []
        for target, label, metric, result in names.columns:
            column = target.column
            content = row.cells[column.index]
            cell, in_cell = self._values.value(column.index, content)
            if cell is None:
                self._measures.report_strays(where, row, column, skipped)
            elif not isinstance(cell, Cell) or target.summary:
                reason = f"{quoted(content.text)} sums up other columns." if isinstance(cell, Cell) else cell.reason
                skipped.append(Skipped(where=place(where, column), reason=reason))
            elif measure := self._measures.of(where, row, column, metric, cell, skipped):
                if target.shared:
                    shared.append((target, measure, cell))
                    continue
                if (draft := drafts.get(key := (result, in_cell))) is None:
                    own = self._own_subject(subject, label, target.method, in_cell, names.settings)
                    draft = drafts[key] = Draft(where, own, self._subjects.comments(row))
                draft.put(measure, cell.mark)
        for draft in drafts.values() if shared else ():
            for target, measure, cell in shared:
                if target.counts_examples and cell.value >= 1:
                    _count_examples(draft, int(cell.value))
                draft.put(measure, cell.mark)
        return list(drafts.values()), bool(shared)

    def _own_subject(
        self, subject: Subject, label: BenchmarkLabel, method: str | None, in_cell: Sequence[Setting],
        beside_metric: Sequence[Setting],
    ) -> Subject:  # fmt: skip
        """The nearest statement of a setting counts: cell, column, metric, benchmark, method, section, heading."""
        method, settings = method or subject.method, subject.settings
        further = [*beside_metric, *label.settings]
        if method and "shot" in method.lower() and (shots := shots_of_method(method)) is not None:
            further.append(Setting("shots", shots))
        for setup in (setting for setting in settings if setting.key == SETUP) if self._has_setup else ():
            further += [] if (shots := shots_in(str(setup.value))) is None else [Setting("shots", shots)]
        if in_cell or further or self._above:
            overruled = {setting.key for setting in in_cell}
            own = [*(setting for setting in settings if canonical_key(setting.key) not in overruled), *in_cell]
            for setting in (*further, *self._above):
                own += [] if any(canonical_key(held.key) == setting.key for held in own) else [setting]
            settings = tuple(own)
        elif method is subject.method and label.name == subject.benchmark:
            return subject
        return Subject(
            method, label.name or None, subject.task, settings, subject.paper, subject.evaluator, subject.source_url,
            subject.date,
        )  # fmt: skip


def _count_examples(draft: Draft, examples: int) -> None:
    draft.examples = examples
    draft.measures = [
        replace(measure, uncertainty={"examples": examples, **measure.uncertainty})
        if is_score(measure.metric or "") and not may_be_count(measure.metric or "")
        else measure
        for measure in draft.measures
    ]
