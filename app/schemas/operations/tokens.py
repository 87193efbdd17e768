"""Tokens. Only a hash of each is stored."""

from pydantic import Field

from app.domain.access import TokenRole
from app.schemas.base import Input, Output, Paged, example
from app.schemas.fields import Name


class TokenIn(Input):
    model_config = example({"name": "nightly-evals", "role": "contributor", "expires_in_days": 90})

    name: Name
    """The owner of what is written with it. A new token under the same name owns the same records."""
    role: TokenRole
    expires_in_days: float | None = Field(default=None, gt=0, le=36500, strict=True)


class Token(Output):
    id: str
    name: str
    role: TokenRole
    created_at: str
    expires_at: str | None = None
    revoked_at: str | None = None


class IssuedToken(Token):
    token: str
    """Shown this once."""


class TokenPatch(Input):
    model_config = example({"expires_in_days": 7})

    expires_in_days: float | None = Field(ge=0, le=36500, strict=True)
    """Counted from now: 0 expires it at once, and null never."""


class TokenList(Paged[Token]):
    pass
