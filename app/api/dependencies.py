"""What a route can ask for in its signature."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request
from fastapi.security import HTTPBearer

from app.api.authentication import identify
from app.api.backend import Backend, Writer, backend_of
from app.domain.access import ANONYMOUS, Actor, TokenRole
from app.domain.addresses import Site

# Only declares the scheme in the OpenAPI document; `identify` reads the header.
BEARER = HTTPBearer(auto_error=False, scheme_name="token", description="From `likewise token create`.")


@dataclass(frozen=True)
class Needs:
    role: TokenRole

    async def admit(self, request: Request) -> Actor:
        actor = await identify(request)
        actor.require(self.role)
        return actor

    async def __call__(self, request: Request, _: Annotated[object, Depends(BEARER)]) -> Writer:
        return Writer(backend_of(request.scope), await self.admit(request))


async def _backend(request: Request) -> Backend:
    return backend_of(request.scope)


async def _anyone(request: Request) -> Writer:
    backend = backend_of(request.scope)
    if request.headers.get("authorization"):
        return Writer(backend, await identify(request))
    backend.anonymous_writes.count(request)
    return Writer(backend, ANONYMOUS)


async def check_limit(request: Request) -> int | None:
    backend = backend_of(request.scope)
    if request.headers.get("authorization"):
        await identify(request)
        return None
    backend.anonymous_checks.count(request)
    return backend.config.max_check_bytes


def site_at(request: Request) -> Site:
    return Site(str(backend_of(request.scope).config.public_url or request.base_url).rstrip("/"))


async def site_of(request: Request) -> Site:
    return site_at(request)


Db = Annotated[Backend, Depends(_backend)]
Here = Annotated[Site, Depends(site_of)]
# The most bytes that the caller may have checked: None with a token. Without one, it also counts against a rate.
CheckLimit = Annotated[int | None, Depends(check_limit)]
# Each gives a `Writer` for the caller. `Anyone` needs no token, and is rate-limited without one.
Anyone = Annotated[Writer, Depends(_anyone)]
Contributor = Annotated[Writer, Depends(Needs(TokenRole.CONTRIBUTOR))]
Curator = Annotated[Writer, Depends(Needs(TokenRole.CURATOR))]
Admin = Annotated[Writer, Depends(Needs(TokenRole.ADMIN))]
