"""Errors, for a browser. A page for one leads back to where the reader was, and keeps what they typed."""

from contextlib import suppress
from dataclasses import dataclass

from anyio.to_thread import run_sync
from fastapi import Request, Response
from starlette.datastructures import FormData, UploadFile

from app.api.backend import backend_of
from app.domain.errors import Invalid
from app.schemas.base import Problem
from app.web.files import SentFile
from app.web.forms import is_small, read_form
from app.web.links import referrer
from app.web.rendering import Renderer
from app.web.session import visitor_of

_TOKENS = ("token", "sign_in_token")
_NOT_TYPED = ("page_id", "shown", "action", "next")


@dataclass(frozen=True, slots=True)
class KeptForm:
    """A refused form, ready to be sent again."""

    typed: list[tuple[str, str]]
    hidden: list[tuple[str, str]]
    csrf: str
    file_name: str | None
    carries_file: bool


async def keep_form(request: Request) -> None:
    """Leaves a refused form where `error_page` finds it."""
    if visitor_of(request) or is_small(request):
        async with read_form(request) as data:
            if "token" not in data:
                request.scope["state"]["kept_form"] = await run_sync(_kept, request, data)


def _kept(request: Request, data: FormData) -> KeptForm:
    file, carried = None, {}
    with suppress(Invalid):
        if file := SentFile.of(data):
            carried = file.hidden_fields(backend_of(request.scope).config.max_upload_bytes)
    texts = [
        (name, value)
        for name, value in data.multi_items()
        if not isinstance(value, UploadFile) and value and name not in ("csrf", "held", "held_name", *_TOKENS)
    ]
    return KeptForm(
        typed=[(name, value) for name, value in texts if name not in _NOT_TYPED],
        hidden=[*((name, value) for name, value in texts if name in _NOT_TYPED), *carried.items()],
        csrf=str(data.get("csrf", "")),
        file_name=file.upload.name if file else None,
        carries_file=bool(carried),
    )


def error_page(request: Request, problem: Problem) -> Response:
    page, kept = Renderer(request), request.scope["state"].get("kept_form")
    came_from = referrer(request)
    if problem.status == 401 and kept is None:
        back = page.here.back if request.method == "GET" else came_from or "/"
        refusal = problem if problem.code == "invalid_token" else None
        return page.render("sign_in.html", 401, {"next": back, "error": refusal})
    refused = {str(error.loc[1]) for error in problem.errors if len(error.loc) > 1 and error.loc[0] == "query"}
    refused |= {str(error.loc[0]) for error in problem.errors if error.loc}
    context = {
        "problem": problem,
        "kept": kept,
        "came_from": None if request.method == "GET" and came_from == page.here.back else came_from,
        "refused_parameters": sorted(refused & page.here.query.keys()) if request.method == "GET" else [],
    }
    return page.render("error.html", problem.status, context)
