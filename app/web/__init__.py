"""The pages that people read."""

from fastapi import FastAPI
from starlette.staticfiles import StaticFiles

from app.api.routing import routers_in
from app.web import errors, pages


def install(app: FastAPI) -> None:
    """Adds the pages, ahead of the API's routes, with which they share their addresses."""
    app.state.error_page = errors.error_page
    app.mount("/static", StaticFiles(packages=[("app.web", "static")]))
    for router in routers_in(pages):
        # Not `include_router`, whose matching costs every API request a third of a millisecond.
        app.router.routes.extend(router.routes)
