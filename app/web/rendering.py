"""Templates to responses. Everything is escaped, and the policy forbids scripts and inline styles besides."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Annotated, Any

from anyio.to_thread import run_sync
from fastapi import Depends, Request, Response
from jinja2 import Environment, PackageLoader, StrictUndefined

from app.api.authentication import SESSION_COOKIE
from app.api.backend import backend_of
from app.domain import errors
from app.domain.addresses import Site
from app.domain.errors import LikewiseError
from app.domain.figures import figure, readable
from app.domain.names import digest, spell
from app.domain.phrases import counted
from app.exporters import wording
from app.schemas.base import Page
from app.schemas.boards.board import Selection
from app.services.boards.notices import fixed_caveats
from app.web import messages, words
from app.web.cards import column, facts_of
from app.web.forms import fingerprint
from app.web.links import Place, redirect
from app.web.session import Visitor, visitor_of

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; base-uri 'none'; "
        "frame-ancestors 'none'"
    ),
    "Referrer-Policy": "same-origin",
}
_STATUS: dict[type[LikewiseError], int] = {
    errors.Unauthenticated: 401,
    errors.Forbidden: 403,
    errors.NotFound: 404,
    errors.Conflict: 409,
    errors.Stale: 409,
    errors.TooLarge: 413,
    errors.RateLimited: 429,
    errors.Unavailable: 503,
}


class _PastLastPage(Exception):
    def __init__(self, last: int) -> None:
        self.last = last


def _require_page(page: Page) -> str:
    """Called by the pager, so that any list sends a reader who is past its end to its last page."""
    if page.number > page.pages:
        raise _PastLastPage(page.pages)
    return ""


@cache
def _templates(root: str) -> Environment:
    templates = Environment(
        loader=PackageLoader("app.web"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        auto_reload=False,
    )
    sheets = sorted(files("app.web").joinpath("static").iterdir(), key=lambda sheet: sheet.name)
    templates.globals.update(
        url=Site(root).url,
        style_version=digest("".join(sheet.read_text("utf-8") for sheet in sheets), 8),
        stylesheets=[sheet.name.removesuffix(".css") for sheet in sheets if sheet.name.endswith(".css")],
        wording=wording,
        words=words,
        messages=messages,
        fingerprint=fingerprint,
        require_page=_require_page,
        fixed_caveats=fixed_caveats,
        column=column,
        facts_of=facts_of,
        SELECTION=tuple(Selection.model_fields),
    )
    templates.filters.update(
        figure=lambda value: words.thousands(figure(value)),
        short=lambda value: words.thousands(readable(value)),
        rounded=lambda value, digits=4: words.thousands(words.rounded(value, digits)),
        significant=lambda value: float(words.rounded(value)),
        thousands=words.thousands,
        plain=messages.plain,
        label=messages.label,
        signed=words.signed,
        plainly=words.plainly,
        spell=spell,
        counted=counted,
        shortened=words.shortened,
    )
    return templates


def render_file(template: str, /, **context: Any) -> str:
    """A template's text without a request, for a command that writes a chart."""
    return _templates("").get_template(template).render(context)


def status_of(error: LikewiseError) -> int:
    """The status of a page that shows this error beside its form."""
    return _STATUS.get(type(error), 422)


@dataclass(frozen=True, slots=True)
class Renderer:
    request: Request

    @property
    def here(self) -> Place:
        return Place.of(self.request)

    @property
    def visitor(self) -> Visitor:
        """Who is signed in, on a page that needs someone to be."""
        if visitor := visitor_of(self.request):
            return visitor
        raise errors.Unauthenticated("Sign in to do this.")

    async def __call__(self, template: str, /, status: int = 200, **context: Any) -> Response:
        return await run_sync(lambda: self.render(template, status, context))

    async def refusing(self, template: str, error: LikewiseError, /, **context: Any) -> Response:
        """A form again, with what was typed and why it was refused."""
        return await self(template, status_of(error), error=error, **context)

    def render(self, template: str, status: int, context: dict[str, Any]) -> Response:
        here, visitor = self.here, visitor_of(self.request)
        shared = {
            "here": here,
            "visitor": visitor,
            # An error can come before the cookie has been looked up.
            "may_be_signed_in": SESSION_COOKIE in self.request.cookies and "visitor" not in self.request.scope["state"],
            "error": None,
            "confirmation": self.request.scope["state"].get("confirmation"),
            "posted": self.request.method == "POST",
        }
        try:
            text = _templates(here.site.base).get_template(template).render(shared | context)
        except _PastLastPage as past:
            return redirect(here(page=past.last if past.last > 1 else None))
        headers = _HEADERS | {"Vary": "Cookie"}
        if visitor or backend_of(self.request.scope).config.private:
            headers["Cache-Control"] = "private, no-cache"
        return Response(text, status, headers, "image/svg+xml" if template.endswith(".svg") else "text/html")

    def redirect(self, path: str, /, **query: object) -> Response:
        return redirect(self.here.site.url(path, query))


async def _renderer(request: Request) -> Renderer:
    return Renderer(request)


Render = Annotated[Renderer, Depends(_renderer)]
