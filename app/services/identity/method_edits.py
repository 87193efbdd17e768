"""Naming methods. A result keeps the spelling that it was reported under."""

from dataclasses import replace

from app.domain.errors import Conflict
from app.domain.names import fold, slugify, with_suffix
from app.schemas.catalog.names import MethodDetail, MethodPatch
from app.schemas.catalog.search import Kind
from app.schemas.results.result import Result
from app.services import names
from app.services.catalog import listings
from app.services.registry import Edit, Write
from app.services.results import revisions
from app.services.results.drafts import method_fields
from app.storage import names as store
from app.storage import search
from app.storage.identity import match_keys
from app.storage.names import StoredName

_NAMING = {"slug", "name", "aliases"}


def patch_method(write: Write, slug: str, patch: MethodPatch) -> MethodDetail:
    before, method = listings.get_method(write, slug), names.get(write, Kind.METHOD, slug)
    if patch.name and (patch.name != method.name or not method.curated):
        method = _renamed(write, method, patch.name)
        move_results(write, slug, method, "renamed", patch.reason)
    for alias in patch.aliases:
        if _row_holding(write, method, alias) is None:
            _add_alias(write, method, alias)
    return log_naming(write, before, "updated", patch.reason)


def _row_holding(write: Write, method: StoredName, name: str) -> StoredName | None:
    """The row that holds a name, if any does. It must be this method's, or one of its aliases."""
    for row in store.by_name(write.connection, Kind.METHOD, [name]):
        if (owner := row.merged_into or row.slug) != method.slug:
            raise Conflict(f"'{name}' already names the method '{owner}'. To join them, POST /methods/{owner}/merge.")
        return row
    return None


def _renamed(write: Write, method: StoredName, name: str) -> StoredName:
    renamed, holder = replace(method, name=name, curated=True), _row_holding(write, method, name)
    if holder and holder.merged_into:
        # The method and its alias trade names. No name is empty, so that parks one of them meanwhile.
        rows = [replace(holder, name=""), renamed, replace(holder, name=method.name)]
        store.rewrite(write.connection, Kind.METHOD, rows)
    else:
        store.rewrite(write.connection, Kind.METHOD, [renamed])
        match_keys.add(write.connection, Kind.METHOD, [name])
        if holder is None:
            _add_alias(write, renamed, method.name)
    return renamed


def _add_alias(write: Write, method: StoredName, alias: str) -> None:
    slug = slugify(alias)
    while store.by_slug(write.connection, Kind.METHOD, [slug]):
        slug = with_suffix(slugify(alias), repr((slug, fold(alias))))
    store.add(write.connection, Kind.METHOD, [StoredName(slug, alias, merged_into=method.slug)])


def move_results(write: Write, slug: str, method: StoredName, action: str, reason: str | None) -> int:
    """Files the results of the method at `slug` under `method`, and counts those that changed."""
    return revisions.refresh(
        write, "method_slug", slug, lambda result: filed_under(method, result), action=action, reason=reason
    )


def filed_under(method: StoredName, result: Result) -> Result:
    return result.replace(**method_fields(result.reported_method or result.method, method))


def log_naming(write: Write, before: MethodDetail, action: str, reason: str | None) -> MethodDetail:
    """Logs and indexes a method's name and aliases, if they have changed, and gives the method as it now is."""
    after = listings.get_method(write, before.slug)
    old, new = (method.model_dump_json(include=_NAMING) for method in (before, after))
    if old != new:
        search.replace(write.connection, Kind.METHOD, after.slug, after.name, [after.name, *after.aliases])
        write.log(Edit("method", after.slug, action, old, new, reason=reason))
        # An alias changes what a board's `method` filter finds.
        write.touch(after.benchmarks)
    return after
