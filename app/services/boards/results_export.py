"""Every value of the results that pass a filter, with its group, as CSV."""

from collections.abc import Generator, Sequence

from app.domain.groups import form_groups
from app.exporters import results_csv
from app.exporters.spreadsheet import csv_text
from app.schemas.catalog.benchmarks import Benchmark
from app.schemas.catalog.search import Kind
from app.schemas.results.result import Result, ResultFilter
from app.services import benchmarks, names
from app.services.boards import grouping
from app.services.registry import Read
from app.services.results import result_reading
from app.storage import result_lists


def export_results(read: Read, wanted: ResultFilter) -> Generator[str, None, None]:
    """The text a batch of results at a time, so that memory stays flat. A bad filter raises before any is given."""
    boards, _ = result_reading.filter_slugs(read, wanted)
    # A mistyped method would be missing from the file without a word.
    methods = [names.named(read, Kind.METHOD, name).slug for name in wanted.method]
    yield csv_text([results_csv.HEADER])
    for documents in result_lists.documents(read.connection, wanted, boards, methods):
        batch = [Result.model_validate_json(document) for document in documents]
        known = benchmarks.resolve(read, {result.benchmark for result in batch})
        group_ids = _group_ids(known, batch, documents)
        yield csv_text(
            row
            for result in batch
            for row in results_csv.rows_of(result, known[result.benchmark], group_ids[result.id])
        )


def _group_ids(known: dict[str, Benchmark], batch: Sequence[Result], documents: Sequence[str]) -> dict[str, str]:
    """A group's id follows from its conditions alone, so a part of a board gives the ids that the whole does."""
    by_benchmark: dict[str, list[str]] = {}
    for result, document in zip(batch, documents, strict=True):
        by_benchmark.setdefault(result.benchmark, []).append(document)
    boards = (grouping.from_documents(known[slug], own) for slug, own in by_benchmark.items())
    return {
        member.entry.id: group.id
        for board in boards
        for group in form_groups(board.benchmark.slug, board.members, board.default, board.default)
        for member in group.members
    }
