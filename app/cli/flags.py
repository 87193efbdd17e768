"""A request model's fields as a command's flags, so that a command and its route cannot drift apart."""

import inspect
from collections.abc import Callable, Collection
from typing import Annotated, Any, TypeVar, get_origin

import typer
from pydantic import BaseModel, ValidationError
from pydantic.fields import FieldInfo

from app.domain.errors import Fault, Invalid
from app.schemas.base import faults_of

Model = TypeVar("Model", bound=BaseModel)
Command = TypeVar("Command", bound=Callable[..., None])

Json = Annotated[bool, typer.Option("--json", help="Print the answer as JSON.")]


def with_flags(model: type[BaseModel], without: Collection[str] = ()) -> Callable[[Command], Command]:
    """Fills a command's `**flags` with a flag for each field of the model that it has no parameter for."""

    def decorate(command: Command) -> Command:
        own = {n: p for n, p in inspect.signature(command).parameters.items() if p.kind is not p.VAR_KEYWORD}
        added = [_flag(name, field) for name, field in model.model_fields.items() if name not in (*own, *without)]
        command.__signature__ = inspect.Signature([*own.values(), *added])  # type: ignore[attr-defined]
        command.__annotations__ = {}
        return command

    return decorate


def _flag(name: str, field: FieldInfo) -> inspect.Parameter:
    kind = bool if field.annotation is bool else list[str] if get_origin(field.annotation) is list else str
    metavar = None if kind is bool else "TEXT"
    option = typer.Option(f"--{name.replace('_', '-')}", help=field.description, metavar=metavar, show_default=False)
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[kind | None, option]
    )


def from_flags(model: type[Model], **flags: Any) -> Model:
    """A request made of the flags that were given. Its faults are named as flags."""
    try:
        return model.model_validate({name: value for name, value in flags.items() if value not in (None, [], ())})
    except ValidationError as error:
        faults = faults_of(error.errors())
        raise Invalid.of(
            [Fault(tuple(f"--{n}".replace("_", "-") for n in f.loc[:1]), f.message) for f in faults]
        ) from None
