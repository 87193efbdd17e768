"""The curators' queue of suggested corrections."""

from typing import Annotated, Any, Literal

from fastapi import Query, Response

from app.api.dependencies import Db
from app.schemas.results.corrections import Decision, Suggestion, SuggestionQuery, SuggestionStatus
from app.schemas.results.result import Result
from app.services.registry import Read
from app.services.results import result_reading, suggestions
from app.web.forms import FOR_CURATORS, CuratorsForm, validated
from app.web.rendering import Render
from app.web.routing import page_router

router = page_router()


@router.get("/curate/corrections", dependencies=FOR_CURATORS)
async def queue(page: Render, db: Db, query: Annotated[SuggestionQuery, Query()]) -> Response:
    def gather(read: Read) -> dict[str, Any]:
        listed = suggestions.list_suggestions(read, query)
        about = {id: result_reading.get_result(read, id) for id in {one.result_id for one in listed.items}}
        cases = [(one, about[one.result_id], _proposed(one, about[one.result_id])) for one in listed.items]
        return {"paging": listed.page, "cases": cases}

    return await page("corrections.html", query=query, statuses=list(SuggestionStatus), **await db.read(gather))


@router.post("/curate/corrections/{id}/{status}")
async def decide(page: Render, form: CuratorsForm, id: str, status: Literal["accepted", "rejected"]) -> Response:
    await form.write(suggestions.decide, id, SuggestionStatus(status), validated(Decision, form.fields))
    return page.redirect("/curate/corrections")


def _proposed(suggestion: Suggestion, result: Result) -> list[dict[str, object]]:
    """Each proposed value beside the one that the result has now."""
    held = result.model_dump(mode="json")
    rows: list[dict[str, object]] = []
    for name, value in suggestion.changes.items():
        if isinstance(value, dict):
            rows += [{"field": f"{name}.{k}", "before": held[name].get(k), "after": v} for k, v in value.items()]
        else:
            rows.append({"field": name, "before": held.get(name), "after": value})
    return rows
