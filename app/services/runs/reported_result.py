"""Finding the stored result that per-example scores belong to, when its figure came first and was rounded."""

from collections.abc import Mapping

from msgspec.structs import replace

from app.domain.derived_ids import fingerprint
from app.domain.entries import known_source
from app.domain.runs.example_scores import ExampleScores, adds_up
from app.schemas.catalog.benchmarks import Benchmark
from app.schemas.catalog.search import Kind
from app.schemas.results.result import Result, ResultIn
from app.services import benchmarks, names
from app.services.registry import Write
from app.services.results.drafts import Submission, digest_of, with_subset
from app.services.runs.imported_runs import in_metrics_unit
from app.storage import results


def onto_reported(write: Write, submission: Submission, scores: Mapping[str, ExampleScores]) -> Submission:
    """The submission as a retry of the importer's own result that says the same less exactly, if there is just one."""
    body = submission.body
    if not scores or body.id or submission.same_as or not (method := names.find(write, Kind.METHOD, body.method)):
        return submission
    benchmark = benchmarks.named_in(write, body.benchmark)
    settings = benchmark.rules.read(with_subset(benchmark, body.config, submission.examples))
    mark = fingerprint(
        benchmark.slug, method.slug, settings, known_source(body.evaluator, body.paper_id, body.source_url)
    )
    ids = {id for _, id in results.by_fingerprint(write.connection, [mark]).get(mark, [])}
    own_id = digest_of(submission)
    held = results.get_many(write.connection, {*ids, own_id})
    if own_id in held and not held[own_id].undone:
        return submission
    found = [
        id
        for id in ids
        if held[id].result.submitted_by == write.actor.name and _rounds_to(benchmark, body, held[id].result)
    ]
    return replace(submission, same_as=found[0]) if len(found) == 1 else submission


def _rounds_to(benchmark: Benchmark, sent: ResultIn, result: Result) -> bool:
    """A result that has a run or another date is another evaluation, however close its figures."""
    figures = {spelling: result.values.get(benchmark.metric(spelling).name) for spelling in sent.values}
    return (
        not result.run_id
        and sent.date in (None, result.date)
        and all(f is not None and adds_up(in_metrics_unit(benchmark, sent, s), f) for s, f in figures.items())
    )
