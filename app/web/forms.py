"""Posted forms. Each way to get at one checks where it came from and who sent it first."""

import hashlib
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, Concatenate, ParamSpec, TypeVar

from anyio.to_thread import run_sync
from fastapi import Depends, Request, Response
from pydantic import BaseModel, ValidationError
from starlette.datastructures import FormData

from app.api.authentication import identify
from app.api.backend import Writer, backend_of
from app.api.middleware.gate import is_open
from app.domain.access import ANONYMOUS, TokenRole
from app.domain.errors import Invalid, Stale, Unauthenticated
from app.schemas.base import faults_of
from app.services.operations import sent_forms
from app.services.operations.sent_forms import Done
from app.services.registry import Write
from app.web import session
from app.web.files import LONGEST_FIELD, SentFile
from app.web.links import Place, redirect
from app.web.session import Visitor, visitor_of

Args = ParamSpec("Args")
Model = TypeVar("Model", bound=BaseModel)

# Enough for a field for each metric and setting of a board.
_MOST_FIELDS = 12_000
# These say who sent a form, from which page, and what it showed. `sign_in_token` signs in as the form is sent.
_BOOKKEEPING = ("csrf", "page_id", "shown", "sign_in_token", "held", "held_name")


def fingerprint(*shown: object) -> str:
    """Stands for what a page shows. Give it text, numbers, models, and lists or dicts of them."""
    return hashlib.sha256(ascii(shown).encode()).hexdigest()[:32]


@dataclass(frozen=True)
class Posted:
    request: Request
    data: FormData
    write: Writer

    @property
    def fields(self) -> dict[str, str]:
        """The text fields that were filled in."""
        texts = ((name, value) for name, value in self.data.items() if isinstance(value, str))
        return {
            name: text.strip().replace("\r\n", "\n")
            for name, text in texts
            if text.strip() and name not in _BOOKKEEPING
        }

    @cached_property
    def file(self) -> SentFile | None:
        return SentFile.of(self.data)

    def showed(self, *current: object) -> bool:
        """Whether these are the values that the form's page gave to the macro `shown`."""
        return self.data.get("shown") == fingerprint(*current)

    def require_shown(self, *current: object) -> None:
        if not self.showed(*current):
            raise Stale("This has changed since the page was loaded, so nothing was done. Check it, then try again.")

    async def once(
        self, action: Callable[Concatenate[Write, Args], Done], *args: Args.args, **kwargs: Args.kwargs
    ) -> Response:
        """Runs the action and redirects to its confirmation. Sent again, the same form only redirects again."""
        key = await run_sync(self._key)
        sent = await self.write(sent_forms.act_once, key, lambda write: action(write, *args, **kwargs))
        response = redirect(Place.of(self.request).site.base + sent.address)
        session.confirm_on_next_page(self.request, response, key)
        return response

    def _key(self) -> str:
        # Without the sign-in, so that a form is still the same one after signing in again.
        texts = [
            (name, value)
            for name, value in self.data.multi_items()
            if isinstance(value, str) and value and name not in ("csrf", "sign_in_token", "held", "held_name")
        ]
        file = self.file and self.file.digest
        return fingerprint(self.write.actor.name, Place.of(self.request).back, sorted(texts), file)


def prefixed(fields: Mapping[str, str], prefix: str) -> dict[str, str]:
    """The fields that are named `prefix:something`, by that something."""
    return {name.partition(":")[2]: value for name, value in fields.items() if name.startswith(f"{prefix}:")}


def validated(model: type[Model], data: Mapping[str, Any]) -> Model:
    """Builds a model from a form, whose numbers arrive as text."""
    try:
        return model.model_validate(data, strict=False)
    except ValidationError as error:
        raise Invalid.of(faults_of(error.errors())) from None


def read_form(request: Request) -> AbstractAsyncContextManager[FormData]:
    return request.form(max_files=1, max_fields=_MOST_FIELDS, max_part_size=LONGEST_FIELD)


def is_small(request: Request) -> bool:
    """Whether a form is small enough to read from someone who may not send it, so as to give it back."""
    length = request.headers.get("content-length", "")
    return length.isdecimal() and int(length) <= LONGEST_FIELD


@dataclass(frozen=True)
class SignedIn:
    role: TokenRole

    async def __call__(self, request: Request) -> Visitor:
        if (visitor := visitor_of(request)) is None:
            raise Unauthenticated("Sign in to do this.")
        visitor.actor.require(self.role)
        return visitor


@dataclass(frozen=True)
class _FormFrom:
    role: TokenRole | None

    async def __call__(self, request: Request) -> AsyncIterator[Posted]:
        session.check_origin(request)
        if not is_small(request):
            await self._admit(request)
        async with read_form(request) as data:
            if token := str(data.get("sign_in_token", "")).strip():
                await session.sign_in(request, token)
            await self._admit(request)
            if (visitor := visitor_of(request)) and not token:
                session.check_csrf(visitor, data.get("csrf"))
            yield Posted(request, data, Writer(backend_of(request.scope), visitor.actor if visitor else ANONYMOUS))

    async def _admit(self, request: Request) -> None:
        private = backend_of(request.scope).config.private and not is_open(request.scope["state"]["route_path"])
        if self.role:
            await SignedIn(self.role)(request)
        elif private and visitor_of(request) is None:
            await identify(request)


AnyonesForm = Annotated[Posted, Depends(_FormFrom(None))]
ContributorsForm = Annotated[Posted, Depends(_FormFrom(TokenRole.CONTRIBUTOR))]
CuratorsForm = Annotated[Posted, Depends(_FormFrom(TokenRole.CURATOR))]
FOR_CONTRIBUTORS = [Depends(SignedIn(TokenRole.CONTRIBUTOR))]
FOR_CURATORS = [Depends(SignedIn(TokenRole.CURATOR))]
