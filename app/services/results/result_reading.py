"""Reading one result, and lists of them."""

from app.domain.errors import NotFound
from app.schemas.catalog.search import Kind
from app.schemas.results.result import (
    Result,
    ResultList,
    ResultQuery,
)
from app.services import benchmarks, names
from app.services.registry import Read
from app.storage import results as store
from app.storage.results import StoredResult


def stored(read: Read, id: str) -> StoredResult:
    if found := store.get_many(read.connection, [id]).get(id):
        return found
    raise NotFound(f"No result has the id '{id}'. GET /results lists them.", code="unknown_result")


def get_result(read: Read, id: str) -> Result:
    return stored(read, id).result


def list_results(read: Read, query: ResultQuery) -> ResultList:
    benchmark, method = (
        benchmarks.filter_slug(read, query.benchmark),
        names.filter_slug(read, Kind.METHOD, query.method),
    )
    return ResultList.of(*store.page(read.connection, query, benchmark, method), query)
