"""Errors as HTTP answers: problem documents, or pages for a browser."""

import errno
import json
import logging
import re
from http import HTTPStatus
from urllib.parse import quote

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import RedirectResponse
from starlette.exceptions import HTTPException
from starlette.routing import Match

from app.domain import errors
from app.domain.errors import Invalid, LikewiseError, Moved, Transient
from app.schemas.base import Problem, ProblemError, faults_of

MEDIA_TYPE = "application/problem+json"

_STATUS: dict[type[LikewiseError], int] = {
    errors.Unauthenticated: 401,
    errors.Forbidden: 403,
    errors.NotFound: 404,
    errors.Conflict: 409,
    errors.Stale: 412,
    errors.TooLarge: 413,
    errors.RateLimited: 429,
    errors.Unavailable: 503,
    errors.StorageFull: 507,
}
_METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")
_log = logging.getLogger("likewise")


class Refusal(HTTPException):
    """Carries one of our errors out of FastAPI's reading of a body, which lets only this type through."""

    def __init__(self, error: LikewiseError) -> None:
        super().__init__(400)
        self.error = error


def problem_of(status: int, code: str, detail: str, faults: tuple[errors.Fault, ...] = ()) -> Problem:
    listed = [ProblemError(loc=list(fault.loc), message=fault.message) for fault in faults]
    return Problem(title=HTTPStatus(status).phrase, status=status, code=code, detail=detail, errors=listed)


def respond(request: Request, problem: Problem, headers: dict[str, str] | None = None) -> Response:
    if request.scope["state"].get("wants_html") and (error_page := getattr(request.app.state, "error_page", None)):
        page: Response = error_page(request, problem)
        page.headers.update(headers or {})
        return page
    # Escaped to ASCII, because a message may quote input that is not valid Unicode.
    return Response(json.dumps(problem.model_dump()), problem.status, headers, MEDIA_TYPE)


def answer(request: Request, error: LikewiseError) -> Response:
    if isinstance(error, Moved):
        return _redirect(request, error)
    status = next((status for kind, status in _STATUS.items() if isinstance(error, kind)), 422)
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else {}
    if isinstance(error, Transient):
        headers["Retry-After"] = str(error.retry_after)
    if status >= 500:
        cause = getattr(error.__cause__, "orig", error.__cause__)
        _log.warning("%s%s", error.detail, f" Cause: {cause}" if cause else "")
    return respond(request, problem_of(status, error.code, error.detail, error.faults), headers)


def _redirect(request: Request, moved: Moved) -> Response:
    collection, _, rest = request.scope["state"]["asked_path"][1:].partition("/")
    path = f"/{collection}/" + re.sub(f"^{re.escape(moved.old)}", moved.new, rest)
    base = request.app.state.backend.config.root_path
    query = request.scope["query_string"].decode("latin-1")
    return RedirectResponse(
        base + quote(path) + (f"?{query}" if query else ""), 301 if request.method == "GET" else 308
    )


async def _handle(request: Request, error: Exception) -> Response:
    match error:
        case Refusal():
            return answer(request, error.error)
        case LikewiseError():
            return answer(request, error)
        case RequestValidationError():
            return answer(request, Invalid.of(faults_of(error.errors())))
        case HTTPException(status_code=404):
            return answer(request, errors.NotFound("Nothing is at this address. /docs lists the routes."))
        case HTTPException(status_code=405):
            allowed = ", ".join(method for method in _METHODS if _is_routed(request, method))
            problem = problem_of(405, "method_not_allowed", f"This address takes {allowed}, not {request.method}.")
            return respond(request, problem, {"Allow": allowed.replace("GET", "GET, HEAD")})
        case HTTPException(__cause__=OSError(errno=errno.ENOSPC | errno.EDQUOT | errno.EFBIG) as cause):
            # An upload is spooled to a temporary file.
            full = errors.StorageFull("The server's disk has no room for this upload, so nothing was stored.")
            full.__cause__ = cause
            return answer(request, full)
        case HTTPException():
            return respond(request, problem_of(error.status_code, "bad_request", str(error.detail)))
    raise error


def _is_routed(request: Request, method: str) -> bool:
    scope = {key: request.scope[key] for key in ("type", "path", "root_path", "headers", "state")} | {"method": method}
    return any(route.matches(dict(scope))[0] is Match.FULL for route in request.app.routes)


def install(app: FastAPI) -> None:
    for kind in (LikewiseError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _handle)
