"""A result with its evidence and its history, and the forms that correct, retract and restore it."""

from typing import Annotated, Any, Literal

from fastapi import Query, Response

from app.api.dependencies import Db
from app.domain.errors import Conflict, Invalid, Stale
from app.schemas.base import Paging
from app.schemas.results.corrections import ResultPatch, Why
from app.services import benchmarks
from app.services.boards import page_choices, placement
from app.services.operations.sent_forms import Done
from app.services.registry import Read, Write
from app.services.results import change_log, corrections, result_reading
from app.services.runs import evidence
from app.web import words
from app.web.correction_form import patch_fields
from app.web.forms import ContributorsForm, Posted, validated
from app.web.rendering import Render
from app.web.routing import SHARED, page_router

router = page_router()


@router.get("/results/{id}", **SHARED)
async def result(page: Render, db: Db, id: str, paging: Annotated[Paging, Query()]) -> Response:
    def gather(read: Read) -> dict[str, Any]:
        context = with_benchmark(read, id)
        found = context["result"]
        return context | {
            "placement": placement.placement_of(read, found),
            "evidence": evidence.get_evidence(read, id),
            "history": change_log.history(read, id, paging),
            "papers": page_choices.papers_named(read, (found.paper_id, found.origin_paper_id)),
        }

    return await page("results/result.html", sent={}, **await db.read(gather))


@router.post("/curate/results/{id}/{action}")
async def edit_result(
    page: Render, db: Db, form: ContributorsForm, id: str, action: Literal["correct", "retract", "restore"]
) -> Response:
    try:
        return await form.once(_edit, form, id, action)
    except (Invalid, Conflict, Stale) as error:
        context = await db.read(with_benchmark, id)
        return await page.refusing("results/correct.html", error, sent=form.fields, action=action, **context)


def with_benchmark(read: Read, id: str) -> dict[str, Any]:
    found = result_reading.get_result(read, id)
    return {"result": found, "benchmark": benchmarks.named_in(read, found.benchmark)}


def _edit(write: Write, form: Posted, id: str, action: str) -> Done:
    before, address = result_reading.get_result(write, id), f"/results/{id}"
    form.require_shown(before.version)
    if action == "correct":
        after = corrections.correct(write, id, validated(ResultPatch, patch_fields(write, before, form.fields)))
        if after.version == before.version:
            raise Invalid.at(message="That would change nothing. Give a value that differs from the present one")
        return Done(address, words.with_warnings("The result is corrected.", after.warnings))
    why = validated(Why, form.fields)
    if action == "retract":
        corrections.retract(write, id, why)
        return Done(address, "The result is retracted, and has left its board.")
    status = corrections.restore(write, id, why).status
    return Done(address, f"The result is restored, and is {'back on its board' if status == 'active' else status}.")
