"""Snapshots: freezing a board, table or suite. Freezing only reads, so that a large one holds up no writer."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field

from app.domain.addresses import Site
from app.domain.errors import Invalid, NotFound
from app.domain.names import digest
from app.domain.terms import Outcome
from app.exporters.suites.table_text import default_title
from app.schemas.base import Paging
from app.schemas.boards.board import BoardQuery
from app.schemas.catalog.benchmarks import Benchmark
from app.schemas.catalog.metrics import Metric
from app.schemas.suites.frozen import FrozenContext, FrozenFigure
from app.schemas.suites.snapshots import SnapshotIn, SnapshotKind, SnapshotList, SnapshotReceipt, SnapshotSummary
from app.schemas.suites.table import TableQuery, TableStyle, TableView
from app.services import benchmarks
from app.services.boards import board_reading
from app.services.registry import Edit, Read, Write
from app.services.suites import table_exports
from app.services.suites.snapshot_paths import SnapshotPath, parse_path
from app.storage import papers as paper_store
from app.storage import results
from app.storage.suites import snapshots as store
from app.storage.suites.snapshots import StoredSnapshot

MAX_FIGURES = 20_000
_ROOT = Site("")


@dataclass(frozen=True, slots=True)
class LiveAnswer:
    kind: SnapshotKind
    title: str
    path: str
    json: str
    # Each figure's result and metric.
    figures: Sequence[tuple[str, Metric]]
    paper_ids: set[str]
    parameters: dict[str, object] = field(default_factory=dict)
    benchmark: Benchmark | None = None
    description: str | None = None

    @property
    def sha256(self) -> str:
        return hashlib.sha256(self.json.encode()).hexdigest()


@dataclass(frozen=True, slots=True)
class Frozen:
    live: LiveAnswer
    title: str
    context: FrozenContext


def get(read: Read, id: str) -> StoredSnapshot:
    if stored := store.get(read.connection, id):
        return stored
    raise NotFound(f"No snapshot has the id '{id}'. GET /snapshots lists them.", code="unknown_snapshot")


def list_snapshots(read: Read, paging: Paging) -> SnapshotList:
    return SnapshotList.of(*store.page(read.connection, paging), paging)


def snapshots_of(read: Read, path: str, site: Site) -> tuple[LiveAnswer, list[SnapshotSummary]]:
    """What a path answers now, and the latest snapshots that were made of it."""
    live = live_answer(read, parse_path(path, site))
    return live, store.page(read.connection, Paging(), live.path)[0]


def freeze(read: Read, body: SnapshotIn, site: Site) -> Frozen:
    live = live_answer(read, parse_path(body.path, site))
    if not live.figures:
        raise Invalid.at("path", message="shows no result, so there is nothing to cite")
    stored = results.get_many(read.connection, {id for id, _ in live.figures})
    context = FrozenContext(
        figures=[FrozenFigure.of(stored[id].result, metric) for id, metric in live.figures],
        papers=sorted(paper_store.get_many(read.connection, live.paper_ids).values(), key=lambda paper: paper.id),
        benchmark=live.benchmark,
        parameters=live.parameters,
        description=live.description,
    )
    return Frozen(live, body.title or live.title, context)


def save(write: Write, frozen: Frozen, site: Site) -> SnapshotReceipt:
    """Stores what was frozen. The id follows from the content, so the same thing again gives the same snapshot."""
    live = frozen.live
    id = digest(f"{live.sha256}\n{live.path}\n{frozen.title}", 16)
    url = site.url(f"/snapshots/{id}")
    if held := store.get(write.connection, id):
        return SnapshotReceipt(**dict(held.summary), url=url, outcome=Outcome.UNCHANGED)
    summary = SnapshotSummary(
        id=id,
        sha256=live.sha256,
        kind=live.kind,
        title=frozen.title,
        path=live.path,
        results=len({id for id, _ in live.figures}),
        created_at=write.now,
        created_by=write.actor.name,
    )
    store.add(write.connection, StoredSnapshot(summary, live.json, frozen.context.model_dump_json()))
    # It names no benchmark, since that would raise the very revision that it froze.
    write.log(Edit("snapshot", id, "created", None, summary.model_dump_json()))
    return SnapshotReceipt(**dict(summary), url=url, outcome=Outcome.CREATED)


def live_answer(read: Read, asked: SnapshotPath) -> LiveAnswer:
    if isinstance(asked.query, BoardQuery):
        return _board(read, asked.name, asked.query, whole=asked.whole)
    return _table(read, asked, asked.query)


def _check_size(figures: int) -> None:
    if figures > MAX_FIGURES:
        message = f"shows {figures:,} figures, past a snapshot's limit of {MAX_FIGURES:,}. Narrow it, or ask for a page"
        raise Invalid.at("path", message=message)


def _board(read: Read, name: str, query: BoardQuery, *, whole: bool) -> LiveAnswer:
    benchmark = benchmarks.named(read, name)
    board = board_reading.get_board(read, benchmark.slug, query)
    if whole and board.page.pages > 1:
        _check_size(board.page.total)
        board = board_reading.whole_board(read, benchmark.slug, query)
    rows = [row for group in board.groups for row in group.results]
    parameters = query.parameters(metric=board.metric.name, **({} if whole else {"page": query.page}))
    return LiveAnswer(
        SnapshotKind.BOARD,
        title=f"{benchmark.title}: {board.metric.name}",
        path=_ROOT.url(f"/sota/{benchmark.slug}", parameters),
        json=board.model_dump_json(),
        figures=[(row.id, board.metric) for row in rows],
        paper_ids={id for row in rows for id in (row.paper_id, row.origin_paper_id) if id},
        parameters=parameters,
        benchmark=benchmark,
    )


def _table(read: Read, asked: SnapshotPath, view: TableView) -> LiveAnswer:
    if isinstance(view, TableQuery):
        export = table_exports.table_export(read, view, _ROOT, whole=asked.whole)
    else:
        export = table_exports.suite_export(read, asked.name, view, _ROOT, whole=asked.whole)
    table = export.table
    metrics = [Metric(name=column.metric, unit=column.unit, direction=column.direction) for column in table.columns]
    cells = [(cell, metric) for row in table.rows for cell, metric in zip(row.cells, metrics, strict=True) if cell]
    figures = [(id, metric) for cell, metric in cells for id in cell.result_ids]
    _check_size(len(figures))
    return LiveAnswer(
        asked.kind,
        title=export.title or default_title(table.columns),
        path=_ROOT.url(export.path, {**export.parameters, "page": None if asked.whole else view.page}),
        json=table.model_dump_json(),
        figures=figures,
        paper_ids=set(export.papers),
        parameters=export.style.model_dump(include=set(TableStyle.model_fields), exclude_defaults=True),
        description=export.description,
    )
