"""Signing in with a token, and out."""

import re

from fastapi import Response

from app.api.authentication import authenticate
from app.domain.errors import Unauthenticated
from app.web.forms import AnyonesForm
from app.web.links import redirect
from app.web.rendering import Render
from app.web.routing import page_router
from app.web.session import set_session

router = page_router()

# A path of this registry. Browsers read `//host` and `/\host` as another site.
_OURS = re.compile(r"/(?![/\\])[!-~]*")


@router.get("/sign-in")
async def sign_in_form(page: Render, next: str = "/") -> Response:
    return await page("sign_in.html", next=next)


@router.post("/sign-in")
async def sign_in(page: Render, form: AnyonesForm) -> Response:
    secret, next = form.fields.get("token", ""), form.fields.get("next", "/")
    try:
        await authenticate(page.request, secret)
    except Unauthenticated as error:
        return await page("sign_in.html", 401, next=next, error=error)
    response = redirect(page.here.site.base + (next if _OURS.fullmatch(next) else "/"))
    set_session(page.request, response, secret)
    return response


@router.post("/sign-out")
async def sign_out(page: Render, _: AnyonesForm) -> Response:
    response = page.redirect("/")
    set_session(page.request, response, None)
    return response
