"""A board as a Markdown page: a scope table, metric links, a results table, and a section for each result.

Our own pages add a JSON record to each section and one for the benchmark, which say what the layout cannot.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, TypeVar
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt
from markdown_it.token import Token
from pydantic import BaseModel, ValidationError

from app.domain.errors import Invalid
from app.domain.names import fold
from app.importers.findings import Format, Record
from app.importers.source import Source
from app.schemas.base import Notice, faults_of
from app.schemas.catalog.benchmarks import BenchmarkIn
from app.schemas.imports.options import ImportOptions
from app.schemas.imports.reports import Skipped
from app.schemas.parsing import parse_json
from app.schemas.results.result import ResultIn

Body = TypeVar("Body", bound=BaseModel)

_NOT_RECORDED = "not recorded"
_DIRECTIONS = {"higher is better": "higher", "lower is better": "lower", "neither way is better": "neutral"}
_PAPER_LINKS = {"reporting paper": "paper_id", "method origin paper": "origin_paper_id"}
_SCOPE = re.compile(r"^[ \t|]*Scope[ \t]*\|[ \t]*Recorded value\b", re.IGNORECASE | re.MULTILINE)
_VALUE_AND_ID = re.compile(r".*: (.*?)\.\s+Result ID: (\S+?)\.?$", re.IGNORECASE | re.DOTALL)
_METRIC = re.compile(r":\s*([^:;]*); unit: ([^.]*)\.?$", re.IGNORECASE)
_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?(e[+-]?[0-9]+)?")
_PAGE = re.compile(r"Page (\d{1,9}) of (\d{1,9})", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class _Line:
    """A paragraph, heading or cell."""

    number: int
    raw: str
    text: str
    links: tuple[tuple[str, str], ...]

    @property
    def where(self) -> str:
        return f"line {self.number}"

    def json_after(self, label: str) -> dict[str, Any] | None:
        """The object after a label. It is taken from the raw text, since it is JSON and not Markdown."""
        if not self.raw.lower().startswith(f"{label}:"):
            return None
        start, end = self.raw.find("{"), self.raw.rfind("}")
        if start < 0 and _NOT_RECORDED in self.raw.lower():
            return {}
        try:
            found: dict[str, Any] = parse_json(self.raw[max(start, 0) : end + 1])
        except Invalid as error:
            raise Invalid.at(self.where, message=f"The {label}: {error.detail}", code=error.code) from None
        return found


@dataclass(slots=True)
class _Section:
    heading: _Line
    tag: str
    lines: list[_Line] = field(default_factory=list)
    rows: list[list[_Line]] = field(default_factory=list)

    def json_after(self, label: str) -> dict[str, Any] | None:
        return next((found for line in self.lines if (found := line.json_after(label)) is not None), None)


def _line(token: Token, number: int) -> _Line:
    parts: list[str] = []
    links, opened = [], (0, "")
    for child in token.children or ():
        if child.type == "link_open":
            opened = len(parts), str(child.attrs["href"])
        elif child.type == "link_close":
            links.append(("".join(parts[opened[0] :]), opened[1]))
        else:
            parts.append(" " if child.type.endswith("break") else child.content or child.markup)
    return _Line(number, token.content, "".join(parts).strip(), tuple(links))


def _sections(text: str) -> list[_Section]:
    sections = [_Section(_Line(1, "", "", ()), "")]
    tokens = MarkdownIt("commonmark", {"html": False}).enable("table").parse(text)
    number = 1
    for before, token in pairwise(tokens):
        number = token.map[0] + 1 if token.map else number
        if token.type == "tr_open":
            sections[-1].rows.append([])
        elif token.type == "inline" and before.type == "heading_open":
            sections.append(_Section(_line(token, number), before.tag))
        elif token.type == "inline":
            (sections[-1].rows[-1] if before.tag in ("td", "th") else sections[-1].lines).append(_line(token, number))
    return sections


def _known(text: str | None) -> str | None:
    return None if not text or fold(text) == _NOT_RECORDED else text


def _last_segment(url: str) -> str:
    return unquote(urlsplit(url).path.rstrip("/").rpartition("/")[2]).removesuffix(".md")


def _valid(model: type[Body], fields: dict[str, Any], where: str) -> Body:
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        raise Invalid.of(faults_of(error.errors(), (where,))) from None


def _metric(name: str, direction: str | None, unit: str | None) -> dict[str, Any]:
    return {"name": name, "direction": _DIRECTIONS.get(fold(direction or "")), "unit": _known(unit and unit.upper())}


def _benchmark(top: _Section, named: dict[str, _Section], scope: dict[str, str]) -> BenchmarkIn:
    if "definition" in named and (record := named["definition"].json_after("benchmark record")):
        return _valid(BenchmarkIn, record, named["definition"].heading.where)
    metrics = {fold(scope["metric"]): _metric(scope["metric"], scope.get("direction"), scope.get("unit"))}
    for line in named["metrics"].lines if "metrics" in named else ():
        if line.links and (stated := _METRIC.search(line.text)):
            metrics.setdefault(fold(line.links[0][0]), _metric(line.links[0][0], *stated.groups()))
    source = next(
        (line.links[0][1] for line in top.lines if line.links and fold(line.text).startswith("source:")), None
    )
    described = [after.text for line, after in pairwise(top.lines) if fold(line.text).startswith("data updated:")]
    fields = {
        "slug": source and _last_segment(source),
        "task": _known(scope.get("task")),
        "dataset": next((value for key, value in scope.items() if key.startswith("dataset")), None),
        "description": described[0] if described else None,
        "metrics": list(metrics.values()),
        "links": {"source": source},
    }
    return _valid(BenchmarkIn, fields, top.heading.where)


def _result(section: _Section, row: list[_Line], benchmark: BenchmarkIn, metric: str) -> Iterator[Record | Skipped]:
    where = section.heading.where
    stated = next((found for line in section.lines if (found := _VALUE_AND_ID.match(line.text))), None)
    config = section.json_after("recorded evaluation configuration")
    if stated is None:
        raise Invalid.at(where, message=f"The section '{section.heading.text}' gives no value and result ID")
    if fold(row[0].text) != fold(section.heading.text) or row[1].text != stated.group(1):
        raise Invalid.at(where, message=f"The section disagrees with its row of the table, on {row[0].where}")
    if fold(row[-1].text) == "superseded":
        yield Skipped(where=where, reason="The result is superseded on the board that it comes from.")
        return
    fields: dict[str, Any] = {"benchmark": benchmark.address, "id": stated.group(2), "method": section.heading.text}
    fields |= {
        "config": config or {},
        "paper_id": _known(row[3].text) if re.fullmatch(r"[\w.-]+", row[3].text) else None,
    }
    for label, url in (link for line in section.lines for link in line.links):
        if fold(label) in _PAPER_LINKS:
            fields[_PAPER_LINKS[fold(label)]] = _last_segment(url)
    if record := section.json_after("result record"):
        fields |= record
    elif _NUMBER.fullmatch(stated.group(1)):
        date = _known(row[2].text)
        fields |= {"values": {metric: float(stated.group(1))}, "date": date and date.partition("T")[0]}
    else:
        yield Skipped(where=where, reason=f"'{stated.group(1)}' is not a value of '{metric}'.")
        return
    fields["units"] = {m.name: m.unit for m in benchmark.metrics if m.unit and m.name in fields.get("values", ())}
    yield Record(where, _valid(ResultIn, fields, where))


def _read(source: Source, _: ImportOptions) -> Iterator[Record | Skipped | Notice]:
    sections = _sections(source.text)
    named = {fold(section.heading.text): section for section in sections if section.tag == "h2"}
    top = next((section for section in sections if section.rows), sections[0])
    scope = {fold(row[0].text): row[1].text for row in top.rows if len(row) > 1}
    pages = [found for line in sections[-1].lines if (found := _PAGE.match(line.text))]
    if "metric" not in scope or "recorded results" not in named or not pages:
        message = (
            "A board page has a scope table, 'Recorded results' and, last, 'Page n of m'. This one may be cut short"
        )
        raise Invalid.at(message=message)
    rows = named["recorded results"].rows[1:]
    results = [section for section in sections if section.tag == "h3"]
    if len(rows) != len(results) or any(len(row) < 4 for row in rows):
        message = (
            f"The table has {len(rows)} rows of method, value, date and paper, but there are {len(results)} sections"
        )
        raise Invalid.at(named["recorded results"].heading.where, message=message)

    benchmark = _benchmark(top, named, scope)
    yield Record(top.heading.where, benchmark)
    for section, row in zip(results, rows, strict=True):
        yield from _result(section, row, benchmark, scope["metric"])
    if int(pages[-1].group(2)) > 1:
        yield Notice(code="more_pages", message=f"This is {pages[-1].group().lower()}. Import the others too.")


FORMAT = Format("sota-page", lambda source: bool(_SCOPE.search(source.head_text)), _read, complete=True)
