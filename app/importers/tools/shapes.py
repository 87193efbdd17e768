"""Holding other people's JSON and YAML to the shape that a reader expects."""

from contextvars import ContextVar
from functools import cache
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from app.domain.errors import Invalid, TooLarge, summarise
from app.schemas.base import faults_of
from app.schemas.imports.reports import Skipped

_Model = TypeVar("_Model", bound=BaseModel)
# Each item that is checked may become a model or an error, either of which is far larger than the item.
_MOST_ITEMS = 1_000_000
_ITEMS_PER_SHAPE = 15
_MOST_FAULTS = 1000
_items_checked: ContextVar[int] = ContextVar("items checked", default=0)


class Shape(BaseModel):
    """The part of an object that a reader uses. Other keys are passed over, and null is the same as absent."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, protected_namespaces=())

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, fields: Any) -> Any:
        if not isinstance(fields, dict):
            raise ValueError("must be a mapping of keys to values")
        _count_items(
            _ITEMS_PER_SHAPE + sum(len(v) for v in map(fields.get, _keys_of(cls)) if isinstance(v, list | dict))
        )
        return {key: value for key, value in fields.items() if value is not None}


@cache
def _keys_of(shape: type[Shape]) -> list[str]:
    return [field.alias or name for name, field in shape.model_fields.items()]


def _count_items(count: int) -> None:
    _items_checked.set(_items_checked.get() + count)
    if _items_checked.get() > _MOST_ITEMS:
        raise TooLarge(f"One part of the file lists more than {_MOST_ITEMS:,} items, which no evaluation tool writes.")


def validated(shape: type[_Model], value: Any) -> _Model:
    """The value as that shape, or a `ValidationError`. Each call has the whole limit on items to itself."""
    _items_checked.set(0)
    return shape.model_validate(value)


def part(shape: type[_Model], value: Any, where: str) -> _Model | Skipped:
    """One part of a file. The other parts can be stored without it."""
    try:
        return validated(shape, value)
    except ValidationError as error:
        if error.error_count() > _MOST_FAULTS:
            return Skipped(where=where, reason=f"{error.error_count():,} of its values are of the wrong kind.")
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
