"""What a row says apart from its numbers: its method, benchmark, settings, paper and source."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from app.domain.terms import Role
from app.importers.cells import Unreadable, is_missing
from app.importers.credentials import WITHHELD, masked
from app.importers.findings import Citation, Setting
from app.importers.tables import headers
from app.importers.tables.columns import Column
from app.importers.tables.grid import Content, Row
from app.importers.tables.plan import Plan
from app.importers.tables.values import Values
from app.schemas.imports.reports import Skipped
from app.schemas.imports.table_options import ColumnKind

_URL = re.compile(r"https?://[^\s<>/]+[^\s<>]*")
_ARXIV = re.compile(r"(?:arxiv: ?)?([0-9]{4}\.[0-9]{4,5})(?:v[0-9]+)?", re.IGNORECASE)
# How exports of the Papers with Code ontology join a method to its paper.
_IN_PAPER = re.compile(r"(.+?) model in \\?'(.+?)\\?'")


@dataclass(slots=True)
class Subject:
    """What a result is about: all of it but its figures."""

    method: str | None
    benchmark: str | None
    task: str | None
    settings: tuple[Setting, ...]
    paper: Citation | None
    evaluator: str | None
    source_url: str | None
    date: str | None


class _Origin(NamedTuple):
    """What a row's paper, code and source columns say. What does not fit one paper and one source is a note."""

    title: str | None
    paper: Citation | None
    notes: tuple[Setting, ...]
    evaluator: str | None
    source_url: str | None


def text_of(row: Row, columns: Sequence[Column]) -> str | None:
    """The cells of these columns as one name."""
    if len(columns) == 1:
        return row.cells[columns[0].index].name or None
    return " ".join(filter(None, [row.cells[column.index].name for column in columns])) or None


def place(where: str, column: Column) -> str:
    return f"{where}, column '{column.title}'"


class Subjects:
    """Reads the subjects of one table's rows. Cells repeat down a column, so what they say is cached."""

    def __init__(self, plan: Plan, values: Values) -> None:
        self._values, self._columns = values, plan.columns
        self._methods, self._spare = plan.holding(ColumnKind.METHOD), [c for c in plan.columns if c.spare_name][:1]
        self._benchmarks, self._tasks = plan.holding(ColumnKind.BENCHMARK), plan.holding(ColumnKind.TASK)
        self._settings, self._dates = plan.holding(ColumnKind.SETTING), plan.holding(ColumnKind.DATE)
        self._comments = plan.holding(ColumnKind.COMMENT)
        self._citing = plan.holding(ColumnKind.PAPER, ColumnKind.CODE, ColumnKind.SOURCE)
        kept = [column.index for column in plan.columns if column.holds is not ColumnKind.IGNORE]
        self._footnoted = [index for index in kept if plan.cells[index].has_footnotes]
        self._stated = lru_cache(maxsize=1 << 13)(self._read_setting)
        self._origin = lru_cache(maxsize=1 << 10)(self._read_origin)
        self._date_of = lru_cache(maxsize=1 << 12)(values.date)

    def of(self, where: str, row: Row, skipped: list[Skipped]) -> Subject:
        """A row's subject. What it has to leave out is added to `skipped`."""
        cells = row.cells
        settings: list[Setting] = []
        for column in self._settings:
            stated, withheld = self._stated(column.index, cells[column.index])
            settings += stated
            if withheld:
                skipped.append(Skipped(where=place(where, column), reason=WITHHELD))
        method = text_of(row, self._methods) or text_of(row, self._spare)
        citing, title = [cells[column.index] for column in self._citing], None
        found = _IN_PAPER.fullmatch(method) if method and " model in " in method else None
        if found and not self._origin(None, *citing).title:
            method, title = found[1], found[2].replace("\\'", "'")
        origin = self._origin(title, *citing)
        settings += origin.notes
        for column in self._methods:
            if link := cells[column.index].url:
                settings.append(Setting("method link", link, Role.NOTE))
                break
        benchmark, task = text_of(row, self._benchmarks), text_of(row, self._tasks)
        date = self._date(where, row, skipped)
        return Subject(
            method, benchmark, task, tuple(settings), origin.paper, origin.evaluator, origin.source_url, date
        )

    def _read_origin(self, title_in_method: str | None, *contents: Content) -> _Origin:
        cells = list(zip(self._citing, contents, strict=True))
        notes: list[Setting] = []
        title, paper_url = _text_and_url(cells, ColumnKind.PAPER, notes)
        paper = Citation(title or title_in_method, paper_url) if title or title_in_method or paper_url else None
        for column, content in cells:
            if column.holds is not ColumnKind.CODE:
                continue
            if paper and not paper.code_url and (url := _url(content)):
                paper = replace(paper, code_url=url)
            elif not is_missing(content.text) or content.url:
                notes.append(Setting(column.title, content.url or content.line, Role.NOTE))
        evaluator, source_url = _text_and_url(cells, ColumnKind.SOURCE, notes)
        return _Origin(title, paper, tuple(notes), evaluator, source_url)

    def _read_setting(self, index: int, content: Content) -> tuple[tuple[Setting, ...], bool]:
        """A cell's settings, and whether a credential was taken out of it."""
        return self._values.settings(self._columns[index], content), masked(content.line) != content.line

    def comments(self, row: Row) -> list[str]:
        """The row's comments, each with its header unless that only says "Notes", and then its footnotes."""
        comments = []
        for column in self._comments:
            if not is_missing(text := row.cells[column.index].line):
                plain = headers.words(column.header) in headers.COMMENT_ENDINGS
                comments.append(text if plain else f"{column.title}: {text}")
        for index in self._footnoted:
            comments += filter(None, [row.cells[index].footnote])
        return comments

    def _date(self, where: str, row: Row, skipped: list[Skipped]) -> str | None:
        for column in self._dates:
            date = self._date_of(row.cells[column.index].text)
            if isinstance(date, Unreadable):
                skipped.append(Skipped(where=place(where, column), reason=date.reason))
            elif date:
                return date
        return None


def _text_and_url(
    cells: Sequence[tuple[Column, Content]], holds: ColumnKind, notes: list[Setting]
) -> tuple[str | None, str | None]:
    """The first name and the first address in the columns of one kind. Any others are added to `notes`."""
    name = address = None
    for column, content in (cell for cell in cells if cell[0].holds is holds):
        url, text = _url(content), None if is_missing(content.text) else content.line
        if holds is ColumnKind.PAPER and (found := _ARXIV.fullmatch(content.text)):
            url, text = url or f"https://arxiv.org/abs/{found[1]}", None
        if url and text and (text == url or headers.words(text) in ("link", "paper", "pdf", "arxiv", "source", "")):
            text = None
        if (url and address) or (text and (name or headers.ends_with(column.header, ("id",)))):
            notes.append(Setting(column.title, " ".join(filter(None, (text, url))), Role.NOTE))
        else:
            name, address = name or text, address or url
    return name, address


def _url(content: Content) -> str | None:
    return content.url or (content.text if _URL.fullmatch(content.text) else None)
