"""What every request and answer has in common."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Generic, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from app.domain.errors import Fault, Location

Item = TypeVar("Item")

# Both kinds of model defer their building, so that a command builds only those that it uses.


class Input(BaseModel):
    """Something a user sends. An unknown field is an error, since ignoring it would lose what they meant."""

    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True, defer_build=True)


class Output(BaseModel):
    """Something we answer. Every field is always present, so generated clients need no checks."""

    model_config = ConfigDict(
        frozen=True, use_attribute_docstrings=True, json_schema_serialization_defaults_required=True, defer_build=True
    )

    def replace(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)


def leave_fields_undescribed() -> None:
    """For a process that shows no help and no schema. Call it before any other model is defined.

    Finding the fields' docstrings in the source takes a tenth of a command's start.
    """
    for base in (Input, Output):
        base.model_config["use_attribute_docstrings"] = False


def example(value: Any) -> ConfigDict:
    return ConfigDict(json_schema_extra={"examples": [value]})


class Notice(Output):
    """A warning or a caveat."""

    code: str
    message: str


class DryRun(Input):
    dry_run: bool = False
    """Give the answer and store nothing."""


class Paging(Input):
    page: int = Field(default=1, ge=1, le=10**9)
    page_size: int = Field(default=100, ge=1, le=1000)

    @property
    def offset(self) -> int:
        return (self.page - 1) * self.page_size

    def cut(self, items: Sequence[Item]) -> list[Item]:
        """The items that are on this page."""
        return list(items[self.offset : self.offset + self.page_size])

    def of(self, loaded: int, total: int) -> "Page":
        pages = max(1, -(-total // self.page_size))
        return Page(number=self.page, size=self.page_size, pages=pages, loaded=loaded, total=total)


class Page(Output):
    number: int
    size: int
    pages: int
    loaded: int
    total: int


class Paged(Output, Generic[Item]):
    """A list's answer. Each list subclasses it, to give generated clients a readable name."""

    # `Paged[X]` has no source, which Pydantic would search every module for: a tenth of a command's start.
    model_config = ConfigDict(use_attribute_docstrings=False)

    items: list[Item]
    page: Page

    @classmethod
    def __pydantic_init_subclass__(cls, **kwargs: Any) -> None:
        """A subclass of `Paged[X]` does have a source, and its fields are described there."""
        cls.model_config["use_attribute_docstrings"] = Output.model_config["use_attribute_docstrings"]

    @classmethod
    def of(cls, items: list[Item], total: int, paging: Paging) -> Self:
        return cls(items=items, page=paging.of(len(items), total))


class ProblemError(Output):
    loc: list[str | int]
    message: str


class Problem(Output):
    """An error, as RFC 9457 describes it."""

    type: str = "about:blank"
    title: str
    status: int
    code: str
    """Stable, for programs to branch on."""
    detail: str
    """The cause and the way out."""
    errors: list[ProblemError] = []


_CLEARER = {"extra_forbidden": "unknown field", "missing": "is required"}


def faults_of(errors: Iterable[Mapping[str, Any]], prefix: Location = ()) -> list[Fault]:
    """Pydantic's errors, without the input that they echo."""
    return [
        Fault((*prefix, *error["loc"]), _CLEARER.get(error["type"]) or error["msg"].removeprefix("Value error, "))
        for error in errors
    ]
