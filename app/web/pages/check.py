"""Checking a pasted or uploaded table, which is shown back with each cell marked."""

import io
from collections.abc import Sequence
from typing import Any, NamedTuple

from fastapi import Response

from app.api.dependencies import Db
from app.domain.access import ANONYMOUS
from app.domain.errors import Invalid, TooLarge
from app.schemas.analysis.checks import CheckedCell
from app.schemas.imports.options import ImportOptions
from app.schemas.results.result import Config
from app.services import benchmarks
from app.services.analysis import checks
from app.services.imports.importing import Upload
from app.services.registry import Read
from app.web.forms import AnyonesForm, validated
from app.web.rendering import Render
from app.web.routing import page_router

router = page_router()

_OPTIONS = ("benchmark", "metric", "columns_are")


class Line(NamedTuple):
    """The cells of one benchmark and metric by method, each with its place in the answer."""

    benchmark: str
    metric: str | None
    # Those that all its cells share.
    settings: Config
    cells: dict[str, list[tuple[int, CheckedCell]]]


class Grid(NamedTuple):
    methods: list[str]
    lines: list[Line]


@router.get("/check")
async def check_form(page: Render) -> Response:
    return await page("analysis/check.html", sent={}, check=None)


@router.post("/check")
async def check(page: Render, db: Db, form: AnyonesForm) -> Response:
    sent, anonymous = form.fields, form.write.actor is ANONYMOUS

    def gather(read: Read, upload: Upload, options: ImportOptions) -> dict[str, Any]:
        found = checks.check_table(read, upload, options, db.config.max_check_bytes if anonymous else None)
        slugs = {*(cell.benchmark for cell in found.cells), *(one.benchmark for one in found.left_out)}
        return {"check": found, "grid": _grid(found.cells), "boards": benchmarks.resolve(read, slugs)}

    try:
        if form.file is None and "table" not in sent:
            raise Invalid("Paste a table, or choose a file.")
        # Not from `sent`, which is trimmed: a tab at the start is an empty first heading.
        upload = form.file.upload if form.file else Upload("table", io.BytesIO(str(form.data["table"]).encode()))
        lists = {name: [line for line in sent.get(name, "").splitlines() if line.strip()] for name in ("set", "unit")}
        options = validated(ImportOptions, {name: sent[name] for name in _OPTIONS if name in sent} | lists)
        if anonymous:
            db.anonymous_checks.count(page.request)
        return await page("analysis/check.html", sent=sent, **await db.read_costly(gather, upload, options))
    except (Invalid, TooLarge) as error:
        return await page.refusing("analysis/check.html", error, sent=sent, check=None)


def _grid(cells: Sequence[CheckedCell]) -> Grid:
    figures: dict[tuple[str, str | None], list[tuple[int, CheckedCell]]] = {}
    for index, cell in enumerate(cells):
        figures.setdefault((cell.benchmark, cell.metric), []).append((index, cell))
    grid = Grid(list(dict.fromkeys(cell.method for cell in cells)), [])
    for (benchmark, metric), own in figures.items():
        shared = {
            key: value for key, value in own[0][1].config.items() if all(c.config.get(key) == value for _, c in own)
        }
        by_method: dict[str, list[tuple[int, CheckedCell]]] = {}
        for index, cell in own:
            by_method.setdefault(cell.method, []).append((index, cell))
        grid.lines.append(Line(benchmark, metric, shared, by_method))
    return grid
