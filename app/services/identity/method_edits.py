"""Naming and merging methods. A result keeps the spelling that it was reported under."""

from dataclasses import replace

from app.domain.errors import Conflict, Invalid
from app.domain.names import fold, slugify, with_suffix
from app.schemas.catalog.names import Merge, MethodDetail, MethodPatch
from app.schemas.catalog.search import Kind
from app.services import names
from app.services.catalog import listings
from app.services.registry import Edit, Write
from app.services.results import revisions
from app.services.results.drafts import method_fields
from app.storage import names as store
from app.storage import search
from app.storage.names import StoredName

_NAMING = {"slug", "name", "aliases"}


def patch_method(write: Write, slug: str, patch: MethodPatch) -> MethodDetail:
    before, method = listings.get_method(write, slug), names.get(write, Kind.METHOD, slug)
    if patch.name and (patch.name != method.name or not method.curated):
        method = _renamed(write, method, patch.name)
        _move_results(write, slug, method)
    for alias in patch.aliases:
        if _own_row(write, method, alias) is None:
            _add_alias(write, method, alias)
    return _announce(write, before, "updated", patch.reason)


def merge_method(write: Write, slug: str, merge: Merge) -> MethodDetail:
    target = names.find(write, Kind.METHOD, merge.into)
    if target is None:
        raise Invalid.at("body", "into", message=f"No method is called '{merge.into}'", code="unknown_method")
    before = listings.get_method(write, target.slug)
    if slug != target.slug and names.filter_slug(write, Kind.METHOD, slug) == target.slug:
        return before
    source = names.get(write, Kind.METHOD, slug)
    if source == target:
        raise Invalid.at("body", "into", message="is this same method")
    absorbed = [source, *store.aliases_of(write.connection, Kind.METHOD, slug)]
    store.rewrite(write.connection, Kind.METHOD, [replace(row, merged_into=target.slug) for row in absorbed])
    search.replace(write.connection, Kind.METHOD, slug, source.name, [])
    _move_results(write, slug, target)
    return _announce(write, before, "merged", merge.reason)


def _own_row(write: Write, method: StoredName, name: str) -> StoredName | None:
    """The row that holds a name, if any does. It must be this method's, or one of its aliases."""
    for row in store.by_name(write.connection, Kind.METHOD, [name]):
        if (owner := row.merged_into or row.slug) != method.slug:
            raise Conflict(f"'{name}' already names the method '{owner}'. To join them, POST /methods/{owner}/merge.")
        return row
    return None


def _renamed(write: Write, method: StoredName, name: str) -> StoredName:
    renamed, holder = replace(method, name=name, curated=True), _own_row(write, method, name)
    if holder and holder.merged_into:
        # The method and its alias trade names. No name is empty, so that parks one of them meanwhile.
        rows = [replace(holder, name=""), renamed, replace(holder, name=method.name)]
        store.rewrite(write.connection, Kind.METHOD, rows)
    else:
        store.rewrite(write.connection, Kind.METHOD, [renamed])
        if holder is None:
            _add_alias(write, renamed, method.name)
    return renamed


def _add_alias(write: Write, method: StoredName, alias: str) -> None:
    slug = slugify(alias)
    while store.by_slug(write.connection, Kind.METHOD, [slug]):
        slug = with_suffix(slugify(alias), repr((slug, fold(alias))))
    store.add(write.connection, Kind.METHOD, [StoredName(slug, alias, merged_into=method.slug)])


def _move_results(write: Write, slug: str, method: StoredName) -> None:
    revisions.refresh(
        write, "method_slug", slug, lambda r: r.replace(**method_fields(r.reported_method or r.method, method))
    )


def _announce(write: Write, before: MethodDetail, action: str, reason: str | None) -> MethodDetail:
    after = listings.get_method(write, before.slug)
    old, new = (method.model_dump_json(include=_NAMING) for method in (before, after))
    if old != new:
        search.replace(write.connection, Kind.METHOD, after.slug, after.name, [after.name, *after.aliases])
        write.log(Edit("method", after.slug, action, old, new, reason=reason))
        # An alias changes what a board's `method` filter finds.
        write.touch(after.benchmarks)
    return after
