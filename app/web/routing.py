"""The conventions that hold for every page."""

from collections.abc import Callable, Coroutine
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.routing import APIRoute
from starlette.routing import Match
from starlette.types import Scope

from app.api.authentication import SESSION_COOKIE
from app.schemas.fields import FORMAT_SUFFIXES
from app.web.links import Place, redirect
from app.web.session import recognise, set_session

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
            visitor = request.scope["state"]["visitor"] = await recognise(request)
            response = await handle(request)
            if visitor is None and SESSION_COOKIE in request.cookies and "set-cookie" not in response.headers:
                set_session(request, response, None)
            return response

        return handler


def page_router() -> APIRouter:
    return APIRouter(route_class=PageRoute, include_in_schema=False)
