"""The field by which a method, benchmark or metric names the merge that has just made it."""

from typing import Any

from pydantic import Field


def absent_merge_id() -> Any:
    return Field(
        default="",
        exclude_if=lambda id: id == "",
        description="Only in the answer to a merge: the id that undoes it, or null if nothing was stored.",
    )
