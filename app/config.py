"""How a registry is run. Each field is an environment variable: `LIKEWISE_` and its name in capitals."""

import os
import re
from contextlib import suppress
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, ValidationError

from app.domain.errors import Fault, Invalid
from app.schemas.base import faults_of
from app.schemas.fields import Url
from app.schemas.limits import Limits

PREFIX = "LIKEWISE_"


def _prefix(path: str) -> str:
    prefix = f"/{path.strip('/')}".rstrip("/")
    if not re.fullmatch(r"(/[\w~-][\w.~-]*)*", prefix, re.ASCII):
        raise ValueError("must be a path such as /likewise, without a scheme or a host")
    return prefix


def _origins(text: str) -> str:
    """A browser sends an origin without the slash that people write after it."""
    return " ".join(origin.rstrip("/") for origin in text.replace(",", " ").split())


def _rate(text: str) -> str:
    from limits import parse_many

    with suppress(ValueError):
        if len(parse_many(text)) == 1:
            return text
    raise ValueError("must be one rate, such as 10/hour or 30/minute")


class Config(Limits):
    model_config = ConfigDict(extra="forbid", frozen=True)

    database_url: str = Field(default="sqlite:///likewise.db", repr=False)
    write_timeout: float = Field(default=10, gt=0, le=86_400)
    costly_reads: int = Field(default=3, ge=1, le=8)
    costly_read_timeout: float = Field(default=5, gt=0, le=86_400)
    cache_bytes: int = Field(default=64 << 20, ge=0)
    max_check_bytes: int = Field(default=4 << 20, gt=0)
    private: bool = False
    public_url: Url | None = None
    root_path: Annotated[str, AfterValidator(_prefix)] = ""
    trusted_proxies: str = "127.0.0.1"
    cors_origins: Annotated[str, AfterValidator(_origins)] = "*"
    anonymous_write_rate: Annotated[str, AfterValidator(_rate)] = "10/hour"
    anonymous_check_rate: Annotated[str, AfterValidator(_rate)] = "60/hour"
    failed_sign_in_rate: Annotated[str, AfterValidator(_rate)] = "30/minute"
    log_level: Annotated[Literal["debug", "info", "warning", "error"], BeforeValidator(str.lower)] = "info"


def unknown_variables() -> list[str]:
    """Likely misspellings. They are not errors, since Kubernetes sets such names for a service called `likewise`."""
    known = {f"{PREFIX}{name}".upper() for name in (*Config.model_fields, "token")}
    return sorted(name for name in os.environ if name.upper().startswith(PREFIX) and name.upper() not in known)


def load_config() -> Config:
    """From the environment. A variable that is empty counts as unset."""
    given = {name.upper(): value for name, value in os.environ.items() if value}
    variables = {field: f"{PREFIX}{field}".upper() for field in Config.model_fields}
    try:
        return Config.model_validate({field: given[name] for field, name in variables.items() if name in given})
    except ValidationError as error:
        faults = [Fault((f"{PREFIX}{fault.loc[0]}".upper(),), fault.message) for fault in faults_of(error.errors())]
        raise Invalid.of(faults) from None
