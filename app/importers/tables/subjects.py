"""What a row says apart from its numbers: its method, benchmark, settings, paper and source."""

import re
from collections.abc import Sequence
from dataclasses import replace

from app.domain.terms import Role
from app.importers.cells import Unreadable, is_missing
from app.importers.credentials import WITHHELD, masked
from app.importers.findings import Citation, Finding, Setting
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


def text_of(row: Row, columns: Sequence[Column]) -> str | None:
    parts = (row.cells[column.index].line for column in columns)
    # A baseline may be called "None".
    return " ".join(part for part in parts if not is_missing(part) or part.casefold() == "none") or None


def place(where: str, column: Column) -> str:
    return f"{where}, column '{column.title}'"


class Subjects:
    def __init__(self, plan: Plan, values: Values) -> None:
        self._values = values
        self._of = {holds: plan.holding(holds) for holds in ColumnKind}
        self._spare = [column for column in plan.columns if column.spare_name][:1]
        self._described = [column for column in plan.columns if column.holds is not ColumnKind.IGNORE]

    def of(self, where: str, row: Row, skipped: list[Skipped]) -> Finding:
        """A finding that lacks only its measures."""
        settings = [
            Setting(column.key, value, column.role)
            for column in self._of[ColumnKind.SETTING]
            if (value := self._values.setting(column, row.cells[column.index])) is not None
        ]
        for column in self._of[ColumnKind.SETTING]:
            if masked(text := row.cells[column.index].line) != text:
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
        links = (row.cells[column.index].url for column in self._of[ColumnKind.METHOD])
        if link := next(filter(None, links), None):
            settings.append(Setting("method link", link, Role.NOTE))
        evaluator, source_url = self._text_and_url(row, ColumnKind.SOURCE, settings)
        return Finding(
            where,
            text_of(row, self._of[ColumnKind.BENCHMARK]),
            method,
            (),
            tuple(settings),
            task=text_of(row, self._of[ColumnKind.TASK]),
            paper=paper,
            evaluator=evaluator,
            source_url=source_url,
            date=self._date(where, row, skipped),
        )

    def comments(self, row: Row) -> list[str]:
        written = [(column, row.cells[column.index].line) for column in self._of[ColumnKind.COMMENT]]
        return [
            *(
                text if headers.words(column.header) in headers.COMMENT_ENDINGS else f"{column.title}: {text}"
                for column, text in written
                if not is_missing(text)
            ),
            *(footnote for column in self._described if (footnote := row.cells[column.index].footnote)),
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
            date = self._values.date(place(where, column), row.cells[column.index])
            if isinstance(date, Unreadable):
                skipped.append(Skipped(where=place(where, column), reason=date.reason))
            elif date:
                return date
        return None


def _url(content: Content) -> str | None:
    return content.url or (content.text if _URL.fullmatch(content.text) else None)
