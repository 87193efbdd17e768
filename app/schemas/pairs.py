"""Options that are written `Name=CHOICE`."""

from typing import Annotated

from pydantic import AfterValidator

from app.domain.terms import Direction, Role, Unit
from app.schemas.fields import Name


def _choice(choices: type[Role | Unit | Direction], *, key_needed: bool) -> AfterValidator:
    def check(text: str) -> str:
        key, _, word = text.rpartition("=")
        chosen = next((choice for choice in choices if choice.lower() == word.strip().lower()), None)
        if chosen is None or (key_needed and not key.strip()):
            raise ValueError(f"must be {'Key=' if key_needed else '[Metric=]'}one of {', '.join(choices)}")
        return f"{key.strip()}={chosen}"

    return AfterValidator(check)


RoleChoice = Annotated[Name, _choice(Role, key_needed=True)]
UnitChoice = Annotated[Name, _choice(Unit, key_needed=False)]
DirectionChoice = Annotated[Name, _choice(Direction, key_needed=False)]
