"""What a row says apart from its numbers: its method, benchmark, settings, paper and source."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from app.domain.terms import Role
from app.importers.cells import Unreadable, is_missing
from app.importers.credentials import WITHHELD, masked
from app.importers.findings import Citation, Setting
from app.importers.tables import headers
from app.importers.tables.columns import Column
from app.importers.tables.grid import Content, Row
from app.importers.tables.labels import without_icons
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


def text_of(row: Row, columns: Sequence[Column]) -> str | None:
    """The cells of these columns as one name."""
    return _joined(*[row.cells[column.index] for column in columns]) if columns else None


def _joined(*cells: Content) -> str | None:
    return " ".join(filter(None, (_name(cell.text) for cell in cells))) or None


@lru_cache(maxsize=1 << 12)
def _name(text: str) -> str:
    name = without_icons(Content(text).line)
    # A baseline may be called "None".
    return name if not is_missing(name) or name.casefold() == "none" else ""


def place(where: str, column: Column) -> str:
    return f"{where}, column '{column.title}'"


class Subjects:
    def __init__(self, plan: Plan, values: Values) -> None:
        self._values = values
        self._of = {holds: plan.holding(holds) for holds in ColumnKind}
        self._spare = [column for column in plan.columns if column.spare_name][:1]
        self._described = [column.index for column in plan.columns if column.holds is not ColumnKind.IGNORE]
        # Cells repeat down a column, so what each says is worked out once.
        self._stated = lru_cache(maxsize=1 << 13)(self._read_setting)
        self._date_of = lru_cache(maxsize=1 << 12)(values.date)
        self._columns = plan.columns

    def of(self, where: str, row: Row, skipped: list[Skipped]) -> Subject:
        """A row's subject. What it has to leave out is added to `skipped`."""
        settings: list[Setting] = []
        for column in self._of[ColumnKind.SETTING]:
            stated, withheld = self._stated(column.index, row.cells[column.index])
            settings += stated
            if withheld:
                skipped.append(Skipped(where=place(where, column), reason=WITHHELD))
        method = text_of(row, self._of[ColumnKind.METHOD]) or text_of(row, self._spare)
        title, paper_url = self._text_and_url(row, ColumnKind.PAPER, settings)
        if method and not title and (found := _IN_PAPER.fullmatch(method)):
            method, title = found[1], found[2].replace("\\'", "'")
        paper = Citation(title, paper_url) if title or paper_url else None
        for column in self._of[ColumnKind.CODE]:
            content = row.cells[column.index]
            if paper and not paper.code_url and (url := _url(content)):
                paper = replace(paper, code_url=url)
            elif not is_missing(content.text) or content.url:
                settings.append(Setting(column.title, content.url or content.line, Role.NOTE))
        for column in self._of[ColumnKind.METHOD]:
            if link := row.cells[column.index].url:
                settings.append(Setting("method link", link, Role.NOTE))
                break
        evaluator, source_url = self._text_and_url(row, ColumnKind.SOURCE, settings)
        benchmark, task = text_of(row, self._of[ColumnKind.BENCHMARK]), text_of(row, self._of[ColumnKind.TASK])
        date = self._date(where, row, skipped)
        return Subject(method, benchmark, task, tuple(settings), paper, evaluator, source_url, date)

    def _read_setting(self, index: int, content: Content) -> tuple[tuple[Setting, ...], bool]:
        """A cell's settings, and whether a credential was taken out of it."""
        return self._values.settings(self._columns[index], content), masked(content.line) != content.line

    def comments(self, row: Row) -> list[str]:
        written = [(column, row.cells[column.index].line) for column in self._of[ColumnKind.COMMENT]]
        return [
            *(
                text if headers.words(column.header) in headers.COMMENT_ENDINGS else f"{column.title}: {text}"
                for column, text in written
                if not is_missing(text)
            ),
            *(footnote for index in self._described if (footnote := row.cells[index].footnote)),
        ]

    def _text_and_url(self, row: Row, holds: ColumnKind, notes: list[Setting]) -> tuple[str | None, str | None]:
        """The first name and the first address in these columns. Any others become notes."""
        name = address = None
        for column in self._of[holds]:
            content = row.cells[column.index]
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

    def _date(self, where: str, row: Row, skipped: list[Skipped]) -> str | None:
        for column in self._of[ColumnKind.DATE]:
            date = self._date_of(row.cells[column.index].text)
            if isinstance(date, Unreadable):
                skipped.append(Skipped(where=place(where, column), reason=date.reason))
            elif date:
                return date
        return None


def _url(content: Content) -> str | None:
    return content.url or (content.text if _URL.fullmatch(content.text) else None)
