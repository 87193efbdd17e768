"""A result, with its evidence and its history, and the form that suggests a correction to it."""

from collections.abc import Mapping
from typing import Annotated, Any

from fastapi import Query, Response

from app.api.dependencies import Db
from app.domain.access import ANONYMOUS
from app.domain.errors import Invalid
from app.schemas.base import Paging
from app.schemas.results.corrections import SuggestionIn
from app.services import benchmarks
from app.services.boards import page_choices, placement
from app.services.registry import Read
from app.services.results import change_log, result_reading, suggestions
from app.services.runs import evidence
from app.web.forms import AnyonesForm, prefixed, validated
from app.web.rendering import Render
from app.web.routing import SHARED, page_router

router = page_router()

_PLAIN_FIELDS = ("reason", "contact", "method", "date", "source_url")


@router.get("/results/{id}", **SHARED)
async def result(page: Render, db: Db, id: str, paging: Annotated[Paging, Query()]) -> Response:
    def gather(read: Read) -> dict[str, Any]:
        context = _result(read, id)
        found = context["result"]
        return context | {
            "placement": placement.placement_of(read, found),
            "evidence": evidence.get_evidence(read, id),
            "history": change_log.history(read, id, paging),
            "papers": page_choices.papers_named(read, (found.paper_id, found.origin_paper_id)),
        }

    return await page("result.html", sent={}, **await db.read(gather))


@router.get("/suggest/{id}")
async def suggestion_form(page: Render, db: Db, id: str) -> Response:
    return await page("suggest.html", sent={}, received="received" in page.here.query, **await db.read(_result, id))


@router.post("/suggest/{id}")
async def suggest(page: Render, db: Db, form: AnyonesForm, id: str) -> Response:
    sent = form.fields
    try:
        body = _suggestion(sent)
        if form.write.actor is ANONYMOUS:
            db.anonymous_writes.count(page.request)
        await form.write(suggestions.suggest, id, body)
    except Invalid as error:
        return await page.refusing("suggest.html", error, sent=sent, received=False, **await db.read(_result, id))
    return page.redirect(f"/suggest/{id}", received=True)


def _result(read: Read, id: str) -> dict[str, Any]:
    found = result_reading.get_result(read, id)
    return {"result": found, "benchmark": benchmarks.named_in(read, found.benchmark)}


def _suggestion(sent: Mapping[str, str]) -> SuggestionIn:
    config = prefixed(sent, "config")
    if ("new_key" in sent) != ("new_value" in sent):
        raise Invalid.at(message="A missing setting needs both its name and its value")
    if "new_key" in sent:
        config[sent["new_key"]] = sent["new_value"]
    given = {"values": prefixed(sent, "value"), "config": config} | {name: sent.get(name) for name in _PLAIN_FIELDS}
    return validated(SuggestionIn, {name: value for name, value in given.items() if value})
