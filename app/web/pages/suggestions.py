"""Suggested corrections: sending one, seeing what became of it, and the curators' queue."""

from typing import Annotated, Any, Literal

from fastapi import Query, Response

from app.api.dependencies import Db
from app.domain.access import ANONYMOUS
from app.domain.errors import Conflict, Invalid, Stale
from app.schemas.catalog.benchmarks import Benchmark
from app.schemas.results.corrections import Decision, Suggestion, SuggestionIn, SuggestionQuery, SuggestionStatus
from app.schemas.results.result import Result
from app.services import benchmarks
from app.services.operations.sent_forms import Done
from app.services.registry import Read, Write
from app.services.results import result_reading, suggestions
from app.web import words
from app.web.correction_form import patch_fields
from app.web.forms import FOR_CURATORS, AnyonesForm, CuratorsForm, Posted, validated
from app.web.pages.results import with_benchmark
from app.web.rendering import Render
from app.web.routing import SHARED, page_router

router = page_router()


@router.get("/suggest/{id}")
async def suggestion_form(page: Render, db: Db, id: str) -> Response:
    return await page("results/correct.html", sent={}, action="suggest", **await db.read(with_benchmark, id))


@router.post("/suggest/{id}")
async def suggest(page: Render, db: Db, form: AnyonesForm, id: str) -> Response:
    """Needs no `once`: the same suggestion sent again is the same suggestion."""

    def body(read: Read) -> SuggestionIn:
        fields = patch_fields(read, result_reading.get_result(read, id), form.fields)
        return validated(SuggestionIn, fields | {"contact": form.fields.get("contact")})

    try:
        suggestion = await db.read(body)
        if form.write.actor is ANONYMOUS:
            db.anonymous_writes.count(page.request)
        receipt = await form.write(suggestions.suggest, id, suggestion)
    except (Invalid, Conflict) as error:
        context = await db.read(with_benchmark, id)
        return await page.refusing("results/correct.html", error, sent=form.fields, action="suggest", **context)
    return page.redirect(f"/suggestions/{receipt.id}/status")


@router.get("/suggestions/{id}/status", **SHARED)
async def suggestion_status(page: Render, db: Db, id: str) -> Response:
    def gather(read: Read) -> dict[str, Any]:
        receipt = suggestions.get_status(read, id)
        return with_benchmark(read, receipt.result_id) | {"receipt": receipt}

    return await page("results/suggestion_status.html", **await db.read(gather))


@router.get("/curate/corrections", dependencies=FOR_CURATORS)
async def queue(page: Render, db: Db, query: Annotated[SuggestionQuery, Query()]) -> Response:
    def gather(read: Read) -> dict[str, Any]:
        listed = suggestions.list_suggestions(read, query)
        return {"paging": listed.page, "cases": _with_results(read, listed.items)}

    return await page("results/corrections.html", listed=query.status, typed="", **await db.read(gather))


@router.get("/curate/corrections/{id}", dependencies=FOR_CURATORS)
async def one_suggestion(page: Render, db: Db, id: str) -> Response:
    return await page("results/corrections.html", typed="", **await db.read(_alone, id))


@router.post("/curate/corrections/{id}/{status}")
async def decide(
    page: Render, db: Db, form: CuratorsForm, id: str, status: Literal["accepted", "rejected"]
) -> Response:
    try:
        return await form.once(_decide, form, id, SuggestionStatus(status))
    except (Invalid, Conflict, Stale) as error:
        typed = form.fields.get("reason", "")
        return await page.refusing("results/corrections.html", error, typed=typed, **await db.read(_alone, id))


def _decide(write: Write, form: Posted, id: str, status: SuggestionStatus) -> Done:
    """Leads to the suggestion's own page. In the queue, the next one's button would lie under the pointer."""
    before, address = suggestions.get_suggestion(write, id), f"/curate/corrections/{id}"
    if before.status is status:
        return Done(address, f"{before.decided_by} had {status} this suggestion already.")
    if before.status is SuggestionStatus.PENDING and status is SuggestionStatus.ACCEPTED:
        form.require_shown(before.fields)
    after = suggestions.decide(write, id, status, validated(Decision, form.fields))
    return Done(address, words.with_warnings(f"The suggestion is {status}.", after.warnings))


def _alone(read: Read, id: str) -> dict[str, Any]:
    waiting = suggestions.list_suggestions(read, SuggestionQuery(page_size=1)).page.total
    return {"cases": _with_results(read, [suggestions.get_suggestion(read, id)]), "listed": None, "waiting": waiting}


def _with_results(read: Read, listed: list[Suggestion]) -> list[tuple[Suggestion, Result, Benchmark]]:
    results = {id: result_reading.get_result(read, id) for id in {one.result_id for one in listed}}
    boards = benchmarks.resolve(read, {result.benchmark for result in results.values()})
    return [(one, result := results[one.result_id], boards[result.benchmark]) for one in listed]
