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
from app.domain.addresses import Site
from app.domain.errors import Conflict, LikewiseError, NotFound
from app.domain.figures import figure
from app.domain.names import digest, spell
from app.exporters import wording
from app.schemas.boards.board import Selection
from app.services.boards.notices import fixed_caveats
from app.web import words
from app.web.cards import column, facts_of
from app.web.links import Place, redirect
from app.web.session import visitor_of

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; base-uri 'none'; "
        "frame-ancestors 'none'"
    ),
    "Referrer-Policy": "same-origin",
}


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
        fixed_caveats=fixed_caveats,
        column=column,
        facts_of=facts_of,
        SELECTION=tuple(Selection.model_fields),
    )
    templates.filters.update(
        figure=figure,
        short=words.short,
        rounded=words.rounded,
        signed=words.signed,
        plainly=words.plainly,
        spell=spell,
        counted=words.counted,
        shortened=words.shortened,
    )
    return templates


def status_of(error: LikewiseError) -> int:
    """For the errors that a page shows beside its form."""
    return {Conflict: 409, NotFound: 404}.get(type(error), 422)


@dataclass(frozen=True, slots=True)
class Renderer:
    request: Request

    @property
    def here(self) -> Place:
        return Place.of(self.request)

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
            "has_cookie": SESSION_COOKIE in self.request.cookies,
            "error": None,
        }
        text = _templates(here.site.base).get_template(template).render(shared | context)
        headers = _HEADERS | {"Vary": "Cookie"}
        if visitor or backend_of(self.request.scope).config.private:
            headers["Cache-Control"] = "private, no-cache"
        return Response(text, status, headers, "image/svg+xml" if template.endswith(".svg") else "text/html")

    def redirect(self, path: str, /, **query: object) -> Response:
        return redirect(self.here.site.url(path, query))


async def _renderer(request: Request) -> Renderer:
    return Renderer(request)


Render = Annotated[Renderer, Depends(_renderer)]
