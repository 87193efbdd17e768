"""Routes for whoever runs the service."""

from typing import Literal

from fastapi import Request, Response
from prometheus_client import CONTENT_TYPE_LATEST

from app.api.dependencies import Db
from app.api.routing import api_router
from app.schemas.base import Output

router = api_router("operations")


class Health(Output):
    status: Literal["ok"] = "ok"


@router.get("/health")
async def get_health(db: Db) -> Health:
    """Readiness: the database answers. Otherwise a 503."""
    await db.revisions.of("")
    return Health()


@router.get("/health/live")
async def get_liveness() -> Health:
    """Liveness: the process answers, whatever the state of the database."""
    return Health()


@router.get("/internal/metrics", include_in_schema=False)
def get_prometheus_metrics(request: Request) -> Response:
    return Response(request.app.state.metrics.exposition(), media_type=CONTENT_TYPE_LATEST)
