"""Reading the change log."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from app.domain.addresses import Site
from app.exporters.atom import feed
from app.schemas.base import Paging
from app.schemas.results.changes import Change, ChangeFeed, ChangeFilter, ChangeList, ChangeQuery, FieldChange
from app.services import benchmarks
from app.services.registry import Read
from app.services.results import result_reading
from app.storage import benchmarks as benchmark_store
from app.storage import changes as store

_IN_A_FEED = 100


def history(read: Read, id: str, paging: Paging) -> ChangeList:
    rows, total = store.history(read.connection, "result", result_reading.get_result(read, id).id, paging)
    return ChangeList.of([_change(row) for row in rows], total, paging)


def list_changes(read: Read, query: ChangeQuery) -> ChangeFeed:
    """Writers take turns and number their entries as they go, so no entry can appear behind a reader's cursor."""
    rows, total = store.page(read.connection, query, _slugs(read, query))
    return ChangeFeed(
        items=[_change(row) for row in rows],
        page=query.of(len(rows), total),
        next_since=rows[-1].seq if rows else query.since,
    )


def atom_feed(read: Read, wanted: ChangeFilter, site: Site) -> str:
    rows = store.latest(read.connection, wanted.kind, _slugs(read, wanted), _IN_A_FEED)
    return feed([_change(row) for row in rows], wanted, site)


def _slugs(read: Read, wanted: ChangeFilter) -> list[str] | None:
    slug = benchmarks.filter_slug(read, wanted.benchmark)
    return None if slug is None else [slug, *benchmark_store.merged_into_it(read.connection, slug)]


def _change(row: Any) -> Change:
    before, after = (json.loads(document) if document else None for document in (row.before, row.after))
    fields = [found for found in _differences(before, after) if found.field != "version"] if before and after else []
    return Change(**row._asdict() | {"before": before, "after": after, "fields": fields})


def _differences(before: Mapping[str, Any], after: Mapping[str, Any], prefix: str = "") -> Iterator[FieldChange]:
    for name in {**before, **after}:
        old, new = before.get(name), after.get(name)
        if isinstance(old, dict) and isinstance(new, dict):
            yield from _differences(old, new, f"{prefix}{name}.")
        elif old != new:
            yield FieldChange(field=f"{prefix}{name}", before=old, after=new)
