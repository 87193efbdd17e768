"""The conventions that hold for every page."""

from collections.abc import Callable, Coroutine
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.routing import APIRoute
from starlette.routing import Match
from starlette.types import Scope

from app.api import problems
from app.domain.errors import LikewiseError
from app.schemas.fields import FORMAT_SUFFIXES
from app.web import session
from app.web.errors import keep_form
from app.web.links import Place, redirect

# Other sites add these to the links that people share.
_TRACKING = ("utm_", "fbclid", "gclid")
_SHARED = "shared with the API"
# Route arguments for a page at the address of a JSON answer: it is given only to a client that prefers HTML.
SHARED: dict[str, Any] = {"tags": [_SHARED]}


class PageRoute(APIRoute):
    def matches(self, scope: Scope) -> tuple[Match, Scope]:
        if _SHARED in self.tags and scope["type"] == "http":
            state = scope["state"]
            if scope["method"] != "GET" or not state["wants_html"] or state["route_path"].endswith(FORMAT_SUFFIXES):
                return Match.NONE, {}
        return super().matches(scope)

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handler(request: Request) -> Response:
            # A form sends its empty fields too. The address that the reader keeps should hold only what they chose.
            sent = request.query_params.multi_items()
            meant = [(name, value) for name, value in sent if value.strip() and not name.startswith(_TRACKING)]
            if request.method == "GET" and meant != sent:
                return redirect(Place.of(request, meant)())
            # A chart is cached for everybody, so nothing in it may depend on a cookie.
            if self.path.endswith(".svg"):
                return await handle(request)
            try:
                await session.recognise(request)
                confirmation = request.scope["state"]["confirmation"] = await session.pending_confirmation(request)
                response = await handle(request)
                if confirmation and response.status_code == 200:
                    session.clear_confirmation(request, response)
            except LikewiseError as error:
                if request.method != "POST":
                    raise
                await keep_form(request)
                response = problems.answer(request, error)
            # If the database could not say who is asking, their sign-in may still hold.
            if "visitor" in request.scope["state"]:
                session.update_session_cookie(request, response)
            return response

        return handler


def page_router() -> APIRouter:
    return APIRouter(route_class=PageRoute, include_in_schema=False)
