"""A registry that is reached over HTTP."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer
from pydantic import BaseModel, ValidationError

from app.domain.errors import LikewiseError
from app.schemas.base import Problem

if TYPE_CHECKING:
    import httpx

Model = TypeVar("Model", bound=BaseModel)

Server = Annotated[
    str | None,
    typer.Option(metavar="URL", help="Use a server, with the token in LIKEWISE_TOKEN, not the local database."),
]


def ask(server: str, method: str, path: str, answer: type[Model], **request: Any) -> Model:
    """A server's JSON answer. `request` holds httpx's arguments."""
    with answering(server, method, path, **request) as response:
        return _parsed(server, response, answer)


def ask_text(server: str, method: str, path: str, **request: Any) -> str:
    with answering(server, method, path, **request) as response:
        return response.read().decode()


@contextmanager
def answering(server: str, method: str, path: str, **request: Any) -> Iterator["httpx.Response"]:
    """A successful answer, whose body is yet to be read. A refusal is raised in the server's own words."""
    import httpx

    token = os.environ.get("LIKEWISE_TOKEN", "").strip()
    if not (token.isascii() and token.isprintable()):
        raise LikewiseError("LIKEWISE_TOKEN does not hold a token.")
    try:
        with httpx.stream(
            method,
            server.rstrip("/") + path,
            headers={"Authorization": f"Bearer {token}"} if token else {},
            # An import answers only when it is done.
            timeout=httpx.Timeout(None, connect=10),
            follow_redirects=method == "GET",
            **request,
        ) as response:
            if not response.is_success:
                problem = _parsed(server, response, Problem)
                hint = " Set LIKEWISE_TOKEN." if response.status_code == 401 and not token else ""
                raise LikewiseError(problem.detail + hint, code=problem.code)
            yield response
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise LikewiseError(f"Cannot reach {server}: {error}", code="unreachable") from None


def _parsed(server: str, response: "httpx.Response", model: type[Model]) -> Model:
    try:
        return model.model_validate_json(response.read())
    except ValidationError:
        raise LikewiseError(f"{server} answered {response.status_code}, but not as a Likewise registry does.") from None


def slug_on(server: str, kind: str, name: str) -> str:
    """The slug that a server has for a benchmark's or method's name."""
    from app.schemas.catalog.names import Named

    return ask(server, "GET", "/lookup", Named, params={"kind": kind, "name": name}).slug
