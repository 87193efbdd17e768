"""Errors, for a browser."""

from fastapi import Request, Response

from app.schemas.base import Problem
from app.web.rendering import Renderer


def error_page(request: Request, problem: Problem) -> Response:
    page = Renderer(request)
    if problem.status == 401:
        back = page.here.back if request.method == "GET" else "/"
        refusal = problem if problem.code == "invalid_token" else None
        return page.render("sign_in.html", 401, {"next": back, "error": refusal})
    return page.render("error.html", problem.status, {"problem": problem})
