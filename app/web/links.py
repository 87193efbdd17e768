"""The address of the page being read, from which its controls make theirs."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from urllib.parse import urlsplit

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from app.api.backend import backend_of
from app.domain.addresses import Site

# Browsers read `//host` and `/\host` as another site.
_LOCAL = re.compile(r"/(?![/\\])[!-~]*")


@dataclass(frozen=True, slots=True)
class Place:
    site: Site
    path: str
    query: Mapping[str, list[str]]

    @classmethod
    def of(cls, request: Request, pairs: Iterable[tuple[str, str]] | None = None) -> "Place":
        query: dict[str, list[str]] = {}
        for name, value in request.query_params.multi_items() if pairs is None else pairs:
            query.setdefault(name, []).append(value)
        # One slash, since an address that starts with two names another host.
        path = "/" + request.scope["state"]["asked_path"].lstrip("/")
        return cls(Site(backend_of(request.scope).config.root_path), path, query)

    def __call__(self, path: str | None = None, /, **changes: object) -> str:
        """This address with some parameters changed, or its parameters at another path. Paging starts again."""
        return self.site.url(path or self.path, {**self.query, "page": None, **changes})

    @property
    def back(self) -> str:
        """This very address from the root of the registry, for a form to return to."""
        return Site("").url(self.path, self.query)

    def only(self, names: Iterable[str]) -> "Place":
        return replace(self, query={name: self.query[name] for name in names if name in self.query})

    def values(self, name: str) -> list[str]:
        return self.query.get(name, [])

    def value(self, name: str) -> str:
        return (self.values(name) or [""])[-1]

    def without(self, name: str, value: str) -> str:
        return self(**{name: [other for other in self.values(name) if other != value]})

    def pairs(self, *left_out: str) -> list[tuple[str, str]]:
        return [(name, value) for name, values in self.query.items() if name not in left_out for value in values]


def is_local(address: str) -> bool:
    """Whether an address is a path, and so cannot lead to another site."""
    return _LOCAL.fullmatch(address) is not None


def referrer(request: Request) -> str | None:
    """The page of this registry that the reader came from, from its root."""
    config = backend_of(request.scope).config
    host, _, rest = request.headers.get("referer", "").partition("://")[2].partition("/")
    ours = host in {request.headers.get("host"), urlsplit(config.public_url or "").netloc} - {""}
    address = f"/{rest}".removeprefix(config.root_path)
    return address if ours and f"/{rest}".startswith(config.root_path) and is_local(address) else None


def redirect(address: str) -> Response:
    return RedirectResponse(address, 303)
