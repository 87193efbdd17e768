"""A board's roles, units and directions, as its owner or a curator sets them."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from fastapi import Response

from app.api.dependencies import Db
from app.domain.errors import Conflict, Forbidden, Invalid, NotFound
from app.schemas.boards.board import Board, BoardQuery, Selection
from app.schemas.catalog.benchmarks import Benchmark, BenchmarkPatch
from app.schemas.catalog.metrics import MetricPatch
from app.services import benchmarks
from app.services.boards import board_reading, grouping
from app.services.catalog import benchmark_edits
from app.services.operations.sent_forms import Done
from app.services.registry import Read, Write
from app.web.cards import BoardCards, build_cards
from app.web.forms import FOR_CONTRIBUTORS, ContributorsForm, prefixed, validated
from app.web.rendering import Render
from app.web.routing import page_router

router = page_router()

# A choice that is left as it is has no value, so a form cannot undo what another curator did meanwhile.
_WITHDRAW = "undeclared"
# Every metric's groups are counted. These many are also drawn, those that the form changes first.
_METRICS_DRAWN = 6
_ROWS_DRAWN = 24


@dataclass(frozen=True, slots=True)
class _State:
    benchmark: Benchmark
    group_counts: dict[str, int]
    drawn: dict[str, tuple[Board, BoardCards]]


@router.get("/curate/boards/{slug}", dependencies=FOR_CONTRIBUTORS)
async def roles_form(page: Render, db: Db, slug: str) -> Response:
    now = await db.read(_state, slug, ())
    page.visitor.actor.require_owner(now.benchmark.owner, f"the benchmark '{now.benchmark.title}'")
    return await page("boards/roles.html", now=now, preview=None, sent={})


@router.post("/curate/boards/{slug}")
async def set_roles(page: Render, db: Db, form: ContributorsForm, slug: str) -> Response:
    sent = form.fields
    changed = _metric_changes(sent).keys()

    def preview(write: Write) -> _State:
        _edit(write, slug, sent)
        return _state(write, slug, changed)

    try:
        if sent.get("action") == "save":
            return await form.once(_edit, slug, sent)
        after = await form.write.dry(True)(preview)
    except (Invalid, Conflict, Forbidden, NotFound) as error:
        now = await db.read(_state, slug, changed)
        return await page.refusing("boards/roles.html", error, now=now, preview=None, sent=sent)
    return await page("boards/roles.html", now=await db.read(_state, slug, changed), preview=after, sent=sent)


def _state(read: Read, slug: str, changed: Collection[str]) -> _State:
    benchmark = benchmarks.get(read, slug)
    results, leading = grouping.load(read, benchmark), benchmark.metric().name
    counts = {
        metric.name: len(grouping.group_results(read, results, Selection(metric=metric.name)).groups)
        for metric in benchmark.metrics
    }
    names = sorted(counts, key=lambda name: (name != leading, name not in changed, not counts[name]))
    boards = {
        name: board_reading.get_board(read, slug, BoardQuery(metric=name, top=3, page_size=_ROWS_DRAWN))
        for name in names[:_METRICS_DRAWN]
    }
    return _State(benchmark, counts, {name: (one, build_cards(one, benchmark.rules)) for name, one in boards.items()})


def _chosen(sent: Mapping[str, str], prefix: str) -> dict[str, str | None]:
    return {name: None if choice == _WITHDRAW else choice for name, choice in prefixed(sent, prefix).items()}


def _metric_changes(sent: Mapping[str, str]) -> dict[str, dict[str, Any]]:
    changes: defaultdict[str, dict[str, Any]] = defaultdict(dict)
    for field in ("unit", "direction"):
        for name, choice in _chosen(sent, field).items():
            changes[name][field] = choice
    return changes


def _edit(write: Write, slug: str, sent: Mapping[str, str]) -> Done:
    before, reason = benchmarks.get(write, slug), {"reason": sent.get("reason")}
    benchmark_edits.patch_benchmark(write, slug, validated(BenchmarkPatch, {"roles": _chosen(sent, "role")} | reason))
    for name, changes in _metric_changes(sent).items():
        benchmark_edits.patch_metric(write, slug, name, validated(MetricPatch, changes | reason))
    unchanged = benchmarks.get(write, slug).revision == before.revision
    return Done(f"/sota/{slug}", "Nothing was changed." if unchanged else "The changes to this board are saved.")
