"""Suites: their list, their pages, and the forms that save and change them."""

from typing import Annotated, Any

from fastapi import Query, Response

from app.api.dependencies import Db, Here
from app.domain.errors import Invalid
from app.schemas.suites.suites import SuiteIn, SuitePatch, SuiteQuery
from app.schemas.suites.table import TableQuery, TableView
from app.services.operations.sent_forms import Done
from app.services.registry import Read, Write
from app.services.suites import suites
from app.services.suites.snapshot_paths import parse_path
from app.services.suites.table_exports import suite_export
from app.web.forms import ContributorsForm, Posted, prefixed, validated
from app.web.rendering import Render
from app.web.routing import SHARED, page_router
from app.web.table_links import TableLinks
from app.web.table_view import table_context

router = page_router()


@router.get("/suites", **SHARED)
async def suite_list(page: Render, db: Db, query: Annotated[SuiteQuery, Query()]) -> Response:
    return await page("suites/suites.html", query=query, listed=await db.read(suites.list_suites, query))


@router.get("/suites/{slug}", **SHARED)
async def suite(page: Render, db: Db, site: Here, slug: str, view: Annotated[TableView, Query()]) -> Response:
    def gather(read: Read) -> dict[str, Any]:
        export, saved = suite_export(read, slug, view, site, whole=False), suites.get(read, slug)
        # As the groups are called now, which after a merge is not as they were saved.
        pinned = saved.group and [c.group_id for c in export.table.columns if c.group_id and c.other_groups]
        return table_context(export) | {
            "suite": saved,
            "links": TableLinks(page.here, export.table, export.style.reverse, {}),
            "as_table": suites.query_of(saved).parameters(group=list(dict.fromkeys(pinned))),
        }

    return await page("suites/suite.html", **await db.read_costly(gather))


def _parameters(form: Posted, site: Here) -> dict[str, Any]:
    """Those of the table that a form was on."""
    query = parse_path(form.fields.get("path", ""), site).query
    if not isinstance(query, TableQuery):
        raise Invalid.at("path", message="must be that of a table")
    return query.model_dump(exclude={"page", "page_size"})


@router.post("/curate/suites")
async def save(form: ContributorsForm, site: Here) -> Response:
    words = {name: form.fields[name] for name in ("title", "description") if name in form.fields}
    body = validated(SuiteIn, _parameters(form, site) | words)

    def create(write: Write) -> Done:
        return Done(f"/suites/{suites.create_suite(write, body).slug}", "Saved. The suite is listed on the home page.")

    return await form.once(create)


@router.post("/curate/suites/{slug}/table")
async def change_table(form: ContributorsForm, site: Here, slug: str) -> Response:
    return await form.once(_change, form, slug, validated(SuitePatch, _parameters(form, site)))


@router.post("/curate/suites/{slug}")
async def change_words(form: ContributorsForm, slug: str) -> Response:
    fields = form.fields
    sent: dict[str, Any] = {name: fields.get(name) for name in ("title", "description")}
    sent["archived"] = "archived" in fields
    # Only the weights that were changed, so that one which was given to a prefix still holds for its new boards.
    before = prefixed(fields, "was")
    changed = {key: weight for key, weight in prefixed(fields, "weight").items() if weight != before.get(key)}
    patch = validated(SuitePatch, sent | {"weights": {key: _number(key, text) for key, text in changed.items()}})

    def change(write: Write) -> Done:
        weights = suites.get(write, slug).weights | (patch.weights or {})
        return _change(write, form, slug, patch.model_copy(update={"weights": weights}))

    return await form.once(change)


def _number(key: str, text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise Invalid.at("weights", key, message="must be a number") from None


def _change(write: Write, form: Posted, slug: str, patch: SuitePatch) -> Done:
    form.require_shown(suites.get(write, slug))
    suites.patch_suite(write, slug, patch)
    return Done(f"/suites/{slug}", "The suite is saved.")
