"""Reading one result, and lists of them."""

from app.domain.errors import NotFound
from app.schemas.catalog.search import Kind
from app.schemas.results.result import (
    Result,
    ResultFilter,
    ResultList,
    ResultQuery,
)
from app.services import benchmarks, names
from app.services.registry import Read
from app.storage import result_lists
from app.storage import results as store
from app.storage.results import StoredResult


def stored(read: Read, id: str) -> StoredResult:
    if found := store.get_many(read.connection, [id]).get(id):
        return found
    raise NotFound(f"No result has the id '{id}'. GET /results lists them.", code="unknown_result")


def get_result(read: Read, id: str) -> Result:
    return stored(read, id).result


def list_results(read: Read, query: ResultQuery) -> ResultList:
    return ResultList.of(*result_lists.page(read.connection, query, *filter_slugs(read, query)), query)


def filter_slugs(read: Read, wanted: ResultFilter) -> tuple[list[str], list[str]]:
    """The slugs of a filter's benchmarks and methods. An unknown benchmark is an error; an unknown method is not."""
    boards = [benchmarks.filter_slug(read, name) or "" for name in dict.fromkeys(wanted.benchmark)]
    return boards, [names.filter_slug(read, Kind.METHOD, name) or "" for name in dict.fromkeys(wanted.method)]
