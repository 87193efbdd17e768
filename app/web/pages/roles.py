"""A curator's say on a board: the roles of its settings and the directions of its metrics."""

from collections.abc import Mapping
from typing import Any

from fastapi import Response

from app.api.dependencies import Db
from app.domain.errors import Conflict, Invalid
from app.schemas.boards.board import BoardQuery
from app.schemas.catalog.benchmarks import BenchmarkPatch
from app.schemas.catalog.metrics import MetricPatch
from app.services import benchmarks
from app.services.boards import board_reading
from app.services.catalog import benchmark_edits
from app.services.registry import Read, Write
from app.web.cards import build_cards
from app.web.forms import FOR_CURATORS, CuratorsForm, prefixed, validated
from app.web.rendering import Render
from app.web.routing import page_router

router = page_router()

# A choice that is left as it is has no value, so a form cannot undo what another curator did meanwhile.
_WITHDRAW = "undeclared"
_PREVIEW = BoardQuery(top=3, page_size=60)


@router.get("/curate/boards/{slug}", dependencies=FOR_CURATORS)
async def roles_form(page: Render, db: Db, slug: str) -> Response:
    return await page("roles.html", now=await db.read(_state, slug), preview=None, sent={})


@router.post("/curate/boards/{slug}")
async def set_roles(page: Render, db: Db, form: CuratorsForm, slug: str) -> Response:
    sent = form.fields
    saving = sent.get("action") == "save"
    try:
        after = await form.write.dry(not saving)(_edit, slug, sent)
    except (Invalid, Conflict) as error:
        return await page.refusing("roles.html", error, now=await db.read(_state, slug), preview=None, sent=sent)
    if saving:
        return page.redirect(f"/sota/{slug}")
    return await page("roles.html", now=await db.read(_state, slug), preview=after, sent=sent)


def _state(read: Read, slug: str) -> dict[str, Any]:
    benchmark, board = benchmarks.get(read, slug), board_reading.get_board(read, slug, _PREVIEW)
    groups = board_reading.get_board(read, slug, BoardQuery(top=1, page_size=1)).page.total
    return {
        "benchmark": benchmark,
        "board": board,
        "board_cards": build_cards(board, benchmark.rules),
        "groups": groups,
    }


def _edit(write: Write, slug: str, sent: Mapping[str, str]) -> dict[str, Any]:
    def chosen(prefix: str) -> dict[str, str | None]:
        return {name: None if choice == _WITHDRAW else choice for name, choice in prefixed(sent, prefix).items()}

    reason = sent.get("reason")
    benchmark_edits.patch_benchmark(write, slug, validated(BenchmarkPatch, {"roles": chosen("role"), "reason": reason}))
    for name, direction in chosen("direction").items():
        patch = validated(MetricPatch, {"direction": direction, "reason": reason})
        benchmark_edits.patch_metric(write, slug, name, patch)
    return _state(write, slug)
