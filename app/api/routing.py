"""The conventions that hold for every route of the API."""

from collections import Counter
from collections.abc import Callable, Coroutine
from importlib import import_module
from pkgutil import iter_modules
from types import ModuleType
from typing import Any, TypeVar, get_origin

from anyio.to_thread import run_sync
from fastapi import APIRouter, Request, Response
from fastapi.dependencies.models import Dependant
from fastapi.params import Form
from fastapi.routing import APIRoute
from pydantic import BaseModel, TypeAdapter, ValidationError
from werkzeug.http import parse_options_header

from app.api.dependencies import Needs
from app.api.problems import Refusal
from app.domain.errors import Fault, Invalid, LikewiseError, listing
from app.domain.terms import Outcome
from app.schemas.base import faults_of
from app.schemas.parsing import parse_json
from app.schemas.results.result import Result

Tagged = TypeVar("Tagged", bound=Result)

_PLAIN = "text/plain"
_LARGE_BODY = 1 << 15


class _StrictRequest(Request):
    expected: TypeAdapter[Any]

    async def json(self) -> Any:
        body = await self.body()
        # A large batch takes a second to check, and on the event loop that would hold up every other request.
        return await run_sync(self._validated, body) if len(body) > _LARGE_BODY else _parsed(body)

    def _validated(self, body: bytes) -> Any:
        try:
            return self.expected.validate_python(_parsed(body))
        except ValidationError as error:
            raise Refusal(Invalid.of(faults_of(error.errors(), ("body",)))) from None


def _parsed(body: bytes) -> Any:
    try:
        return parse_json(body.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise Refusal(Invalid.at("body", message="is not UTF-8 text", code="invalid_json")) from None
    except Invalid as error:
        raise Refusal(Invalid.at("body", message=error.detail, code=error.code)) from None


class ContractRoute(APIRoute):
    """Checks the token before the body is read, and refuses the input that FastAPI would silently drop."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()
        needs = next((used.call for used in self.dependant.dependencies if isinstance(used.call, Needs)), None)
        repeatable = _query_parameters(self.dependant)
        offers_plain = _PLAIN in self.responses.get(200, {}).get("content", ())
        body = self.body_field.field_info if self.body_field else None
        expected = TypeAdapter[Any](body.annotation or Any) if body and not isinstance(body, Form) else None

        async def handler(request: Request) -> Response:
            request = _StrictRequest(request.scope, request.receive)
            if needs:
                await needs.admit(request)
            if faults := _query_faults(request, repeatable):
                raise Invalid.of(faults)
            if expected:
                request.expected = expected
            if expected and not _is_json(request) and await request.body():
                raise LikewiseError("Send the body as JSON, with 'Content-Type: application/json'.", code="not_json")
            response = await handle(request)
            if offers_plain and request.scope["state"]["wants_plain_text"]:
                response.headers["Content-Type"] = f"{_PLAIN}; charset=utf-8"
            return response

        return handler


def _is_json(request: Request) -> bool:
    media_type = parse_options_header(request.headers.get("content-type"))[0].lower()
    return media_type == "application/json" or (media_type.startswith("application/") and media_type.endswith("+json"))


def _query_parameters(dependant: Dependant) -> dict[str, bool]:
    """Each parameter that a route takes, and whether it may be repeated. Routes declare them as one model."""
    models: list[Any] = [parameter.field_info.annotation for parameter in dependant.query_params]
    return {
        name: get_origin(field.annotation) is list for model in models for name, field in model.model_fields.items()
    }


def _query_faults(request: Request, repeatable: dict[str, bool]) -> list[Fault]:
    return [
        Fault(
            ("query", name),
            "is given more than once" if name in repeatable else f"unknown parameter; this takes {listing(repeatable)}",
        )
        for name, count in Counter(name for name, _ in request.query_params.multi_items()).items()
        if name not in repeatable or (count > 1 and not repeatable[name])
    ]


def api_router(tag: str) -> APIRouter:
    """A router whose operation ids are the names of its functions."""
    return APIRouter(tags=[tag], route_class=ContractRoute, generate_unique_id_function=lambda route: route.name)


def routers_in(package: ModuleType) -> list[APIRouter]:
    """The `router` of each module in a package. Routes are tried in order, so the boards come first."""
    names = sorted((module.name for module in iter_modules(package.__path__)), key=lambda name: name != "boards")
    return [import_module(f"{package.__name__}.{name}").router for name in names]


def created_or_ok(model: type[BaseModel]) -> dict[str, Any]:
    """Route arguments for a POST that is safe to repeat. `answer_with` then picks the status."""
    return {"status_code": 201, "responses": {200: {"model": model, "description": "Nothing new was made."}}}


async def require_files_only(request: Request, *, most: int) -> None:
    """Refuses the fields of an upload that FastAPI would silently drop."""
    fields = [name for name, _ in (await request.form()).multi_items()]
    unread = [name for name in fields if name != "file"] + ["file"] * (fields.count("file") > most)
    if unread:
        raise Invalid.of([Fault(("body", name), "send one file, and options as query parameters") for name in unread])


def answer_with(response: Response, outcome: Outcome, *, dry_run: bool = False) -> None:
    response.status_code = 201 if outcome is Outcome.CREATED and not dry_run else 200


def tagged(response: Response, result: Tagged) -> Tagged:
    response.headers["ETag"] = result.etag
    return result


def text_answer(media_type: str) -> dict[str, Any]:
    """Route arguments for a route that answers with text of this type."""
    # Client generators read only `text/` types as text, so any other can also be asked for as plain text.
    offered = [media_type] if media_type.startswith("text/") else [media_type, _PLAIN]
    content = {name: {"schema": {"type": "string"}} for name in offered}
    return {"response_class": Response, "responses": {200: {"content": content, "description": "The document."}}}
