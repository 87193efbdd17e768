"""The first route of the app: a board's JSON, reached without FastAPI.

Trying a hundred routes and reading a query field by field would take a fifth of a small board's time. Any request that
is not plainly valid is left to the ordinary route, which words the error.
"""

import re
from typing import Any, get_origin

from pydantic import ValidationError
from starlette.datastructures import QueryParams, URLPath
from starlette.routing import BaseRoute, Match, NoMatchFound
from starlette.types import Receive, Scope, Send

from app.api.backend import backend_of
from app.api.routes.boards import get_board
from app.schemas.boards.board import BoardQuery

_ADDRESS = re.compile(r"/sota/([A-Za-z0-9_-]+)")
_REPEATABLE = {name for name, field in BoardQuery.model_fields.items() if get_origin(field.annotation) is list}
_NO_PARAMETERS = BoardQuery()


class BoardShortcut(BaseRoute):
    # What the measurements call it.
    path, methods = "/sota/{slug}", ("GET",)

    def matches(self, scope: Scope) -> tuple[Match, Scope]:
        wants_json = scope["type"] == "http" and scope["method"] == "GET" and not scope["state"]["wants_html"]
        address = wants_json and _ADDRESS.fullmatch(scope["state"]["route_path"])
        if address and (query := _valid_query(scope.get("query_string", b""))):
            return Match.FULL, {"route": self, "path_params": {"slug": address.group(1), "query": query}}
        return Match.NONE, {}

    async def handle(self, scope: Scope, receive: Receive, send: Send) -> None:
        response = await get_board(backend_of(scope), **scope["path_params"])
        await response(scope, receive, send)

    def url_path_for(self, name: str, /, **path_params: Any) -> URLPath:
        raise NoMatchFound(name, path_params)


def _valid_query(query_string: bytes) -> BoardQuery | None:
    if not query_string:
        return _NO_PARAMETERS
    sent = QueryParams(query_string)
    given = {name: sent.getlist(name) for name in sent.keys() & BoardQuery.model_fields}
    if len(given) < len(sent) or any(len(given[name]) > 1 for name in given.keys() - _REPEATABLE):
        return None
    try:
        return BoardQuery.model_validate({name: given[name] if name in _REPEATABLE else sent[name] for name in given})
    except ValidationError:
        return None
