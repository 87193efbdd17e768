"""Tables across boards, and the suites that save them."""

from typing import Annotated

from fastapi import Query, Request, Response

from app.api.dependencies import Contributor, Db, Here
from app.api.routing import answer_with, api_router, created_or_ok, text_answer
from app.exporters.suites.table_export import TableWriter
from app.exporters.suites.table_formats import TABLE_WRITERS
from app.schemas.base import DryRun, Paging
from app.schemas.suites.suites import Suite, SuiteIn, SuiteList, SuitePatch, SuiteQuery, SuiteReceipt, SuiteTable
from app.schemas.suites.table import Table, TableQuery, TableView
from app.services.suites import suites, tables
from app.services.suites.table_exports import suite_export, table_export

router = api_router("tables")


def _add_format(writer: TableWriter) -> None:
    def whole(request: Request) -> bool:
        return not any(name in request.query_params for name in Paging.model_fields)

    async def table(db: Db, site: Here, request: Request, query: Annotated[TableQuery, Query()]) -> Response:
        text = await db.read_costly(lambda read: writer.write(table_export(read, query, site, whole=whole(request))))
        return Response(text, media_type=writer.media_type)

    async def suite(db: Db, site: Here, request: Request, slug: str, view: Annotated[TableView, Query()]) -> Response:
        text = await db.read_costly(
            lambda read: writer.write(suite_export(read, slug, view, site, whole=whole(request)))
        )
        return Response(text, media_type=writer.media_type)

    for path, kind, endpoint in (("/table", "table", table), ("/suites/{slug}", "suite", suite)):
        router.add_api_route(
            path + writer.suffix,
            endpoint,
            name=f"get_{kind}_{writer.name}",
            description=f"A {kind} {writer.description} It holds every row, unless a page is asked for.",
            **text_answer(writer.media_type),
        )


# Before the plain route, which would take a suffix for part of the slug.
for _writer in TABLE_WRITERS.values():
    _add_format(_writer)


@router.get("/table", response_model=Table)
async def get_table(db: Db, query: Annotated[TableQuery, Query()]) -> Response:
    """Methods down the side and benchmarks across. Each column is one comparable group, and no other fills its gaps."""
    table = await db.read_costly(lambda read: tables.get_table(read, query).model_dump_json())
    return Response(table, media_type="application/json")


@router.get("/suites")
async def list_suites(db: Db, query: Annotated[SuiteQuery, Query()]) -> SuiteList:
    """Saved tables, the newest first."""
    return await db.read(suites.list_suites, query)


@router.post("/suites", **created_or_ok(SuiteReceipt))
async def create_suite(
    write: Contributor, body: SuiteIn, options: Annotated[DryRun, Query()], response: Response
) -> SuiteReceipt:
    """Saves a table's parameters under a title. Its figures stay live."""
    receipt = await write.dry(options.dry_run)(suites.create_suite, body)
    answer_with(response, receipt.outcome, dry_run=options.dry_run)
    return receipt


@router.get("/suites/{slug}", response_model=SuiteTable)
async def get_suite(db: Db, slug: str, view: Annotated[TableView, Query()]) -> Response:
    """A suite, with its table as it is now."""
    suite = await db.read_costly(lambda read: suites.get_suite(read, slug, view).model_dump_json())
    return Response(suite, media_type="application/json")


@router.patch("/suites/{slug}")
async def update_suite(write: Contributor, slug: str, patch: SuitePatch) -> Suite:
    """Changes or archives a suite. This is for its owner or a curator."""
    return await write(suites.patch_suite, slug, patch)
