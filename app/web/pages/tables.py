"""The page on which a table is put together. Its address is all its state, so it can be shared."""

from contextlib import suppress
from typing import Annotated, Any

from fastapi import Query, Response

from app.api.dependencies import Db, Here
from app.domain.addresses import Site
from app.domain.errors import Invalid, LikewiseError, NotFound
from app.exporters.suites.table_export import TableExport
from app.schemas.fields import Name, Slug
from app.schemas.suites.table import TableQuery
from app.services.registry import Read
from app.services.suites import suites, table_choices, tables
from app.services.suites.table_exports import papers_of, table_export
from app.services.suites.table_plans import plan_table
from app.web.rendering import Render, status_of
from app.web.routing import SHARED, page_router
from app.web.table_links import TableLinks
from app.web.table_view import table_context

router = page_router()


class TablePageQuery(TableQuery):
    q: Name | None = None
    # The suite whose rows and columns are being changed.
    suite: Slug | None = None


@router.get("/table", **SHARED)
async def table(page: Render, db: Db, site: Here, asked: Annotated[TablePageQuery, Query()]) -> Response:
    query = TableQuery.model_construct(**{name: getattr(asked, name) for name in TableQuery.model_fields})

    def gather(read: Read) -> dict[str, Any]:
        export, error = _table_or_part(read, query, site) if query.column or query.method else (None, None)
        chosen = table_choices.name_chosen(read, query)
        return {
            **(table_context(export) if export else {"table": None}),
            "error": error,
            "chosen": chosen,
            "links": export and TableLinks(page.here, export.table, query.reverse, chosen.columns),
            "matches": asked.q and table_choices.find_matches(read, asked.q),
            "suite": asked.suite and suites.get(read, asked.suite),
        }

    context = await db.read_costly(gather)
    status = status_of(context["error"]) if context["error"] else 200
    return await page("suites/table.html", status, query=query, PARAMETERS=tuple(TableQuery.model_fields), **context)


def _table_or_part(read: Read, query: TableQuery, site: Site) -> tuple[TableExport | None, LikewiseError | None]:
    """With one mistyped name the rest is still shown, under the error, so that the reader can mend the table."""
    try:
        return table_export(read, query, site, whole=False), None
    except (NotFound, Invalid) as error:
        with suppress(Invalid):
            part = tables.build_table(read, plan_table(read, query, lenient=True))
            part = part.replace(caveats=[caveat for caveat in part.caveats if error.detail not in caveat.message])
            return TableExport(part, query, papers_of(read, part), site, "/table"), error
        return None, error
