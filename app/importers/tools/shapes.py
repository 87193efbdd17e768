"""Holding other people's JSON and YAML to the shape that a reader expects."""

from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from app.domain.errors import Invalid, summarise
from app.schemas.base import faults_of
from app.schemas.imports.reports import Skipped

_Model = TypeVar("_Model", bound=BaseModel)


class Shape(BaseModel):
    """The part of an object that a reader uses. Other keys are passed over, and null is the same as absent."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, protected_namespaces=())

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, fields: Any) -> Any:
        if not isinstance(fields, dict):
            raise ValueError("must be a mapping of keys to values")
        return {key: value for key, value in fields.items() if value is not None}


def part(shape: type[_Model], value: Any, where: str) -> _Model | Skipped:
    """One part of a file. The other parts can be stored without it."""
    try:
        return shape.model_validate(value)
    except ValidationError as error:
        return Skipped(where=where, reason=summarise(faults_of(error.errors())))


def whole(shape: type[_Model], value: Any, kind: str) -> _Model:
    """What a file must hold for any of it to be read."""
    found = part(shape, value, kind)
    if isinstance(found, Skipped):
        raise Invalid.at(message=f"The file is not {kind}: {found.reason}", code="wrong_format")
    return found


def listed(value: Any) -> list[Any]:
    """Tools write one item bare where they write several in a list."""
    return value if isinstance(value, list) else [value]
