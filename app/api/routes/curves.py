"""Curves."""

from typing import Annotated

from fastapi import Query, Request, Response

from app.api.dependencies import Db
from app.api.routing import api_router, text_answer
from app.exporters.curve_csv import curve_csv
from app.schemas.analysis.curves import Curve, CurveQuery
from app.schemas.base import Paging
from app.services.analysis import curves

router = api_router("questions")


@router.get("/sota/{slug}/curve")
async def get_curve(db: Db, slug: str, query: Annotated[CurveQuery, Query()]) -> Curve:
    """A score against a checkpoint, a size or any numeric setting: one series for each method inside one group."""
    return await db.read_costly(curves.get_curve, slug, query)


@router.get("/sota/{slug}/curve.csv", **text_answer("text/csv"))
async def get_curve_csv(db: Db, request: Request, slug: str, query: Annotated[CurveQuery, Query()]) -> Response:
    """A curve as CSV, one row for each point. It holds every series, unless a page is asked for."""
    asked = query if request.query_params.keys() & Paging.model_fields.keys() else curves.unpaged(query)
    return Response(
        await db.read_costly(lambda read: curve_csv(curves.get_curve(read, slug, asked))), media_type="text/csv"
    )
