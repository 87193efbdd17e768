"""The API's answers, cut down to what an agent needs. Each keeps its caveats and names a URL to cite."""

import io
from collections.abc import Callable
from typing import Any

from pydantic import BaseModel

from app.domain.addresses import Site
from app.domain.errors import NotFound, listing
from app.exporters.wording import spread_words
from app.schemas.analysis.compare import CompareQuery
from app.schemas.analysis.contests import HeadToHeadQuery
from app.schemas.analysis.curves import CurveQuery
from app.schemas.analysis.placing import PlaceQuery
from app.schemas.boards.board import BoardQuery, BoardRow
from app.schemas.catalog.benchmarks import BenchmarkQuery
from app.schemas.catalog.search import SearchQuery
from app.schemas.imports.options import ImportOptions
from app.schemas.suites.table import TableQuery
from app.services import benchmarks
from app.services.analysis import checks, compare, curves, placing
from app.services.analysis.head_to_head import head_to_head as head_to_head_of
from app.services.boards import board_reading
from app.services.catalog import benchmark_lists, listings
from app.services.imports.importing import Upload
from app.services.registry import Read
from app.services.runs import evidence
from app.services.suites import tables

Answer = dict[str, Any]
# What a tool makes of a snapshot, given where the registry is.
Answering = Callable[[Read, Site], Answer]

_RESULT = {"id", "benchmark", "method", "values", "evaluator", "paper_id"}
_UNSAID = {"split_by_source", "method_slug", "direction_assumed", "min", "max", "aliases", "updated_at"}
_UNSAID |= {"task_slug", "dataset_slug", "description", "does_not_mean", "task", "dataset"}
# Their keys are users' words, which are not ours to drop.
_USERS_MAPS = {"conditions", "config", "values", "settings", "uncertainty"}


def _compact(value: Any) -> Any:
    if isinstance(value, list):
        return [_compact(item) for item in value]
    if not isinstance(value, dict):
        return value
    return {
        key: item if key in _USERS_MAPS and isinstance(item, dict) else _compact(item)
        for key, item in value.items()
        if key not in _UNSAID and item not in (None, [], {}, "")
    }


def _cited(answer: Answer, site: Site, path: str, query: BaseModel | None = None) -> Answer:
    parameters = query.model_dump(mode="json", exclude_defaults=True) if query else None
    return {**_compact(answer), "url": site.url(path, parameters)}


def _slug(read: Read, name: str) -> str:
    """An agent has no list in front of it, so a wrong name is answered with the nearest, or with what there is."""
    try:
        return benchmarks.named(read, name).slug
    except NotFound as error:
        near = benchmark_lists.list_benchmarks(read, BenchmarkQuery(q=name)).items
        known = listing(one.slug for one in near or benchmark_lists.list_benchmarks(read, BenchmarkQuery()).items)
        raise NotFound(f"{error.detail} Choose from {known}, or use the search tool.") from None


def search(read: Read, site: Site, query: SearchQuery) -> Answer:
    found = listings.search(read, query)
    hits = [hit.model_dump(mode="json", exclude={"path"}) | {"url": site.url(hit.path)} for hit in found.items]
    return _cited({"total": found.page.total}, site, "/search", query) | {"hits": hits}


def board(read: Read, site: Site, slug: str, query: BoardQuery) -> Answer:
    found = board_reading.get_board(read, slug := _slug(read, slug), query)
    rules = benchmarks.get(read, slug).rules
    shared = {rules.key(key) for key in found.grouped_by}

    def row(result: BoardRow) -> Answer:
        return result.model_dump(mode="json", include={"id", "rank", "rank_range", "method", "value", "date"}) | {
            "uncertainty": spread_words(result.uncertainty.get(found.metric.name)),
            "derived": found.metric.name in result.derived or None,
            "settings": {key: value for key, value in result.config.items() if rules.key(key) not in shared},
            "source": result.evaluator or result.paper_id or result.source_url,
        }

    answer = found.model_dump(mode="json", exclude={"groups", "metrics", "settings"})
    answer["metrics"] = [metric.name for metric in found.metrics]
    answer["groups"] = [
        group.model_dump(mode="json", exclude={"results"}) | {"results": [row(result) for result in group.results]}
        for group in found.groups
    ]
    return _cited(answer, site, f"/sota/{slug}", query)


def comparison(read: Read, site: Site, query: CompareQuery) -> Answer:
    found = compare.compare(read, query)
    sides = {side: getattr(found, side).model_dump(mode="json", include=_RESULT) for side in "ab"}
    return _cited(found.model_dump(mode="json") | sides, site, "/compare", query)


def head_to_head(read: Read, site: Site, slug: str, query: HeadToHeadQuery) -> Answer:
    found = head_to_head_of(read, slug := _slug(read, slug), query)
    unambiguous = {f"{side}_variants" for side in "ab" if len(getattr(found, f"{side}_variants")) == 1}
    return _cited(found.model_dump(mode="json", exclude=unambiguous), site, f"/sota/{slug}/head-to-head", query)


def place(read: Read, site: Site, slug: str, query: PlaceQuery) -> Answer:
    found = placing.place(read, slug := _slug(read, slug), query)
    return _cited(found.model_dump(mode="json"), site, f"/sota/{slug}/place", query)


def evidence_of(read: Read, site: Site, id: str) -> Answer:
    return _cited(evidence.get_evidence(read, id).model_dump(mode="json"), site, f"/results/{id}/evidence")


def table(read: Read, site: Site, query: TableQuery) -> Answer:
    return _cited(tables.get_table(read, query).model_dump(mode="json"), site, "/table", query)


def curve(read: Read, site: Site, slug: str, query: CurveQuery) -> Answer:
    found = curves.get_curve(read, slug := _slug(read, slug), query)
    return _cited(found.model_dump(mode="json"), site, f"/sota/{slug}/curve", query)


def check(read: Read, site: Site, text: str, options: ImportOptions, most_bytes: int) -> Answer:
    found = checks.check_table(read, Upload("table", io.BytesIO(text.encode(errors="replace"))), options, most_bytes)
    return _cited(found.model_dump(mode="json"), site, "/check")
