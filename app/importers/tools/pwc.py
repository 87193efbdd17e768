"""Papers with Code evaluation tables. The full dump is read one top-level task at a time."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from typing import Any

import ijson  # type: ignore[import-untyped]

from app.domain.derived_ids import arxiv_id_in
from app.domain.errors import Invalid, TooLarge
from app.domain.names import fold
from app.domain.terms import Role, Unit
from app.importers.cells import Cell, is_missing, quoted
from app.importers.findings import Citation, Finding, Format, Reading, Setting
from app.importers.shots import without_shots
from app.importers.source import Source
from app.importers.tools.benchmark_names import kept_apart
from app.importers.tools.shapes import Shape, part
from app.importers.tools.values import Values, cell_of, decimal_of
from app.schemas.base import Notice
from app.schemas.imports.options import ImportOptions
from app.schemas.imports.reports import Skipped
from app.schemas.parsing import check_nesting, json_memory

_NESTED_LIST = re.compile(r'"(?:datasets|subtasks)"\s*:\s*\[')
# Tasks and datasets without rows give nothing to store or to list, and still take time.
_MOST_WITHOUT_ROWS = 50_000
# The parser gives numbers as decimals, which take this much more memory than floats.
_DECIMAL_BYTES = 80


class _Link(Shape):
    url: str = ""


class _Row(Shape):
    metrics: dict[str, Any]
    model_name: str = ""
    paper_title: str = ""
    paper_url: str = ""
    paper_date: str = ""
    code_links: list[_Link] = []
    uses_additional_data: bool = False


class _Table(Shape):
    metrics: list[str] = []
    rows: list[Any] = []


class _Dataset(Shape):
    dataset: str = ""
    subdataset: str = ""
    description: str = ""
    sota: _Table = _Table()
    subdatasets: list[Any] = []


class _Task(Shape):
    task: str
    source_link: _Link = _Link()
    datasets: list[Any] = []
    subtasks: list[Any] = []


def _recognises(source: Source) -> bool:
    telling = source.head_keys & {"sota", "subtasks", "subdatasets", "source_link"}
    return bool(telling and _NESTED_LIST.search(source.head_text))


def _read(source: Source, options: ImportOptions) -> Iterator[Reading]:
    tasks, without_rows = enumerate(_top_tasks(source), start=1), count(1)
    readings = (reading for number, task in tasks for reading in _task(task, f"task {number}", without_rows))
    return kept_apart(readings, options)


def _count_one(without_rows: Iterator[int]) -> None:
    if next(without_rows) > _MOST_WITHOUT_ROWS:
        raise TooLarge(f"The file has more than {_MOST_WITHOUT_ROWS:,} tasks and datasets without rows of their own.")


def _top_tasks(source: Source) -> Iterator[Any]:
    repeated: list[str] = []
    held = 0

    class Object(dict[str, Any]):
        def __setitem__(self, key: str, value: Any) -> None:
            # The parser cannot pass on an exception raised here.
            if key in self:
                repeated.append(key)
            super().__setitem__(key, value)

    def measured() -> Iterator[bytes]:
        nonlocal held
        for piece in source.pieces():
            held += json_memory(piece) + piece.count(",") * _DECIMAL_BYTES
            source.check_memory(held)
            yield piece.encode()

    stream = ijson.from_iter(measured())
    try:
        for task in ijson.items(stream, "item" if source.head_text.startswith("[") else "", map_type=Object):
            if repeated:
                raise ValueError(f"the key {repeated[0]!r} is given twice in one object")
            check_nesting(task)
            yield task
            held = 0
    except (ijson.JSONError, ValueError, ArithmeticError) as error:
        cause = str(error).partition("\n")[0]
        raise Invalid.at(message=f"Not valid JSON: {cause}", code="invalid_json") from None


def _task(raw: Any, where: str, without_rows: Iterator[int]) -> Iterator[Reading]:
    _count_one(without_rows)
    task = part(_Task, raw, where)
    if isinstance(task, Skipped):
        yield task
        return
    values = Values(quoted(task.task))
    subject = Finding(values.where, None, None, (), task=_line(task.task), source_url=values.url(task.source_link.url))
    yield from values.skipped
    yield from _datasets(task.datasets, subject, without_rows)
    for number, subtask in enumerate(task.subtasks, start=1):
        yield from _task(subtask, f"{values.where}, subtask {number}", without_rows)


def _datasets(raws: list[Any], parent: Finding, without_rows: Iterator[int]) -> Iterator[Reading]:
    """`parent` holds what all the rows below have in common."""
    tables: Counter[str] = Counter()
    for number, raw in enumerate(raws, start=1):
        dataset = part(_Dataset, raw, f"{parent.where}, dataset {number}")
        if isinstance(dataset, Skipped):
            yield dataset
            continue
        if not dataset.sota.rows:
            _count_one(without_rows)
        own = _line(dataset.subdataset or dataset.dataset)
        values = Values(f"{parent.where}, {quoted(own or '')}")
        name, shots = without_shots(own or "")
        settings = [*parent.settings, Setting("shots", shots)]
        tables[fold(own or "")] += 1
        if (repeat := tables[fold(own or "")]) > 1:
            settings.append(Setting("subtable" if parent.dataset else "table", repeat, Role.CONDITION))
            message = f"Several tables are named {values.where}. Each is numbered, and ranked on its own."
            yield Notice(code="tables_share_a_name", message=message)
        subject = replace(
            parent,
            where=values.where,
            dataset=f"{parent.dataset} ({name})" if parent.dataset and name else name or parent.dataset,
            settings=settings,
            benchmark_description=values.description(dataset.description) or parent.benchmark_description,
        )
        yield from values.skipped
        yield from _table(dataset.sota, subject)
        yield from _datasets(dataset.subdatasets, subject, without_rows)


def _table(table: _Table, subject: Finding) -> Iterator[Reading]:
    rows: dict[str, _Row] = {}
    columns: dict[str, list[Any]] = {metric: [] for metric in table.metrics}
    for number, raw in enumerate(table.rows, start=1):
        row = part(_Row, raw, where := f"{subject.where}, row {number}")
        if isinstance(row, Skipped):
            yield row
            continue
        rows[where] = row
        for metric, value in row.metrics.items():
            columns.setdefault(metric, []).append(value)
    shown = decimal_of(value for column in columns.values() for value in column)
    marks = {metric: decimal_of(column) or shown for metric, column in columns.items()}
    # A column has one unit, though people write the sign in only some of its cells.
    percent = {metric for metric, column in columns.items() if any(map(_has_percent_sign, column))}
    # The first result stored decides the board's primary metric, which should be the table's first.
    first = next(iter(columns), "")
    for where in sorted(rows, key=lambda at: not isinstance(cell_of(rows[at].metrics.get(first), "."), Cell)):
        yield from _row(rows[where], replace(subject, where=where), marks, percent)


def _has_percent_sign(value: Any) -> bool:
    return isinstance(value, str) and "%" in value and isinstance(cell := cell_of(value), Cell) and cell.percent


def _row(row: _Row, subject: Finding, marks: dict[str, str | None], percent: set[str]) -> Iterator[Reading]:
    values = Values(subject.where)
    filled = [name for name in marks if (raw := row.metrics.get(name)) is not None and not is_missing(str(raw))]
    if not filled:
        yield Skipped(where=subject.where, reason="The row has no value.")
        return
    measures = [
        replace(measure, metric=_line(name), unit=Unit.PERCENT if name in percent else measure.unit)
        for name in filled
        if (measure := values.measure(name, row.metrics[name], marks[name]))
    ]
    title = None if row.paper_title.startswith(("http://", "https://")) else _line(row.paper_title)
    date = values.date(row.paper_date)
    code_url = values.url(row.code_links[0].url) if row.code_links else None
    url = values.url(row.paper_url)
    paper = Citation(title, url, date if _may_date_paper(date, url) else None, code_url)
    method = _line(row.model_name)
    if title and not method:
        values.marks.append("The table names no model, so the paper's title stands for it")
        yield Notice(code="method_from_title", message="Rows that name no model are listed under their paper's title.")
    yield from values.skipped
    if measures and not (method or title):
        yield Skipped(where=subject.where, reason="The row names neither a model nor a paper.")
    elif measures:
        extra = Setting("uses_additional_data", row.uses_additional_data or None, Role.CONDITION)
        yield replace(
            subject,
            method=method or title,
            measures=measures,
            settings=[*subject.settings, extra],
            paper=paper,
            date=date,
            notes=values.notes,
        )


def _may_date_paper(date: str | None, url: str | None) -> bool:
    """Tables taken from leaderboards give the day of the entry instead. An arXiv id shows the paper's own month."""
    arxiv_id = arxiv_id_in(url)
    return not date or not arxiv_id or arxiv_id.rpartition("/")[2].startswith(date[2:4] + date[5:7])


def _line(text: str) -> str | None:
    return " ".join(text.split()) or None


FORMAT = Format("pwc", _recognises, _read, many_results=True)
