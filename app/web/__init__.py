"""The pages that people read."""

from fastapi import FastAPI
from starlette.staticfiles import StaticFiles

from app.web.pages import (
    boards,
    catalog,
    contests,
    errors,
    home,
    questions,
    results,
    roles,
    runs,
    sign_in,
    suggestions,
    uploads,
)

_PAGES = (home, boards, contests, questions, catalog, results, runs, sign_in, roles, uploads, suggestions)


def install(app: FastAPI) -> None:
    """Adds the pages, ahead of the API's routes, with which they share their addresses."""
    app.state.error_page = errors.error_page
    app.mount("/static", StaticFiles(packages=[("app.web", "static")]))
    for module in _PAGES:
        # Not `include_router`, whose matching costs every API request a third of a millisecond.
        app.router.routes.extend(module.router.routes)
