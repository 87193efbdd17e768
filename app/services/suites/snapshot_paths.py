"""Reading the path that a snapshot is asked of. It is only ever parsed here, never fetched."""

import re
from collections import defaultdict
from typing import NamedTuple, get_origin
from urllib.parse import parse_qsl, unquote, urlsplit

from pydantic import ValidationError

from app.domain.addresses import Site
from app.domain.errors import Fault, Invalid, listing
from app.schemas.base import Paging, faults_of
from app.schemas.boards.board import BoardQuery
from app.schemas.fields import FORMAT_SUFFIXES
from app.schemas.suites.snapshots import SnapshotKind
from app.schemas.suites.table import TableQuery, TableView

_ROUTE = re.compile(r"/?(?:(sota|suites)/([^/]+)|table)/?")
_KINDS = {"sota": SnapshotKind.BOARD, None: SnapshotKind.TABLE, "suites": SnapshotKind.SUITE}
_QUERIES: dict[SnapshotKind, type[BoardQuery | TableView]] = {
    SnapshotKind.BOARD: BoardQuery,
    SnapshotKind.TABLE: TableQuery,
    SnapshotKind.SUITE: TableView,
}


class SnapshotPath(NamedTuple):
    kind: SnapshotKind
    # Of the board or the suite.
    name: str
    query: BoardQuery | TableView
    # False where the path asks for one page.
    whole: bool


def parse_path(path: str, site: Site) -> SnapshotPath:
    """The whole address of one of this site's own pages will do too, and so will a format's suffix."""
    try:
        parts, own = urlsplit(path.strip()), urlsplit(site.base)
        route, pairs = unquote(parts.path, errors="strict"), parse_qsl(parts.query, errors="strict")
    except ValueError:
        raise Invalid.at("path", message="is not an address") from None
    if (parts.scheme or parts.netloc) and (parts.scheme not in ("http", "https") or parts.netloc != own.netloc):
        raise Invalid.at("path", message="is the address of another site. Give a path here, such as /sota/SLUG")
    found = _ROUTE.fullmatch(_without_suffix(route)) or _ROUTE.fullmatch(_without_suffix(route.removeprefix(own.path)))
    if found is None or not route.isprintable():
        raise Invalid.at("path", message="must be /sota/SLUG, /table or /suites/SLUG, with any query")
    kind = _KINDS[found[1]]
    whole = not any(name in Paging.model_fields for name, _ in pairs)
    return SnapshotPath(kind, found[2] or "", _query(_QUERIES[kind], pairs), whole)


def _without_suffix(route: str) -> str:
    return route.rpartition(".")[0] if route.endswith(FORMAT_SUFFIXES) else route


def _query(model: type[BoardQuery | TableView], pairs: list[tuple[str, str]]) -> BoardQuery | TableView:
    given = defaultdict(list)
    for name, value in pairs:
        given[name].append(value)
    fields: dict[str, object] = {}
    for name, values in given.items():
        if name not in model.model_fields:
            raise Invalid.at(
                "path", message=f"has the unknown parameter {name!r}; it takes {listing(model.model_fields)}"
            )
        repeatable = get_origin(model.model_fields[name].annotation) is list
        if len(values) > 1 and not repeatable:
            raise Invalid.at("path", message=f"gives '{name}' more than once")
        fields[name] = values if repeatable else values[0]
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        raise Invalid.of([Fault(("path", *fault.loc), fault.message) for fault in faults_of(error.errors())]) from None
