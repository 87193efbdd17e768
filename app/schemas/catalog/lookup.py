"""Finding the one benchmark or method that a name stands for."""

from typing import Literal

from app.schemas.base import Input
from app.schemas.fields import Name


class LookupQuery(Input):
    kind: Literal["benchmark", "method"]
    name: Name
    """A name, an alias or a slug."""
