"""Signing in with a token, and out."""

from fastapi import Response

from app.domain.errors import RateLimited, Unauthenticated, Unavailable
from app.web import session
from app.web.forms import AnyonesForm
from app.web.links import is_local, redirect
from app.web.rendering import Render
from app.web.routing import page_router

router = page_router()


@router.get("/sign-in")
async def sign_in_form(page: Render, next: str = "/") -> Response:
    return await page("sign_in.html", next=next)


@router.post("/sign-in")
async def sign_in(page: Render, form: AnyonesForm) -> Response:
    next = form.fields.get("next", "/")
    try:
        await session.sign_in(page.request, form.fields.get("token", ""))
    except (Unauthenticated, RateLimited, Unavailable) as error:
        return await page.refusing("sign_in.html", error, next=next)
    return redirect(page.here.site.base + (next if is_local(next) else "/"))


@router.post("/sign-out")
async def sign_out(page: Render, _: AnyonesForm) -> Response:
    await session.sign_out(page.request)
    return page.redirect("/")
