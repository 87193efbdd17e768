"""Recording and counting disputes."""

from app.domain.content import content_id
from app.domain.errors import Invalid, NotFound, listing
from app.domain.terms import Outcome
from app.schemas.results.corrections import Why
from app.schemas.runs.disputes import Dispute, DisputeIn, DisputeList, DisputeQuery, DisputeReceipt
from app.schemas.runs.grades import ExampleQuery
from app.schemas.runs.run import MOST_REPEATS
from app.services import benchmarks
from app.services.registry import Edit, Read, Write
from app.services.runs import merged_slugs
from app.storage.runs import disputes as store
from app.storage.runs import grades, packed_scores, runs


def create_dispute(write: Write, body: DisputeIn) -> DisputeReceipt:
    slug = _graded_on(write, body.run_id, body) if body.run_id else str(body.benchmark)
    benchmark = benchmarks.named_in(write, slug, "body", "benchmark")
    # Two people who raise the same point are two disputes.
    id = content_id(body.model_dump(mode="json") | {"owner": write.actor.name})
    if held := store.get(write.connection, id):
        return DisputeReceipt(**dict(held.replace(benchmark=benchmark.slug)), outcome=Outcome.UNCHANGED)
    dispute = Dispute(
        **dict(body) | {"benchmark": benchmark.slug}, id=id, submitted_by=write.actor.name, created_at=write.now
    )
    store.add(write.connection, dispute)
    write.log(Edit("dispute", id, "created", None, dispute.model_dump_json(), benchmark.slug))
    return DisputeReceipt(**dict(dispute), outcome=Outcome.CREATED)


def _graded_on(read: Read, run_id: str, body: DisputeIn) -> str:
    """The benchmark of a run that has graded the disputed criterion."""
    held = runs.get(read.connection, run_id)
    if held is None:
        raise Invalid.at("body", "run_id", message=f"no run has the id '{run_id}'", code="unknown_run")
    if packed_scores.of_run(read.connection, run_id):
        raise Invalid.at("body", "run_id", message="this run has imported scores, and no criteria to dispute")
    query = ExampleQuery(example_id=body.example_id, errored=False, page_size=MOST_REPEATS)
    examples = [e for e in grades.page(read.connection, run_id, query)[0] if body.repeat in (None, e.repeat)]
    if not examples:
        which = f"'{body.example_id}'" + (f", repeat {body.repeat}" if body.repeat else "")
        raise Invalid.at("body", "example_id", message=f"the run has no grade for {which}")
    known = sorted({criterion.id for example in examples for criterion in example.criteria})
    if body.criterion_id not in known:
        message = f"'{body.example_id}' has no criterion '{body.criterion_id}'. Its criteria: {listing(known)}"
        raise Invalid.at("body", "criterion_id", message=message)
    return held.run.benchmark


def get_dispute(read: Read, id: str) -> Dispute:
    if held := store.get(read.connection, id):
        return merged_slugs.with_current_slugs(read, [held])[0]
    raise NotFound(f"No dispute has the id '{id}'. GET /disputes lists them.", code="unknown_dispute")


def list_disputes(read: Read, query: DisputeQuery) -> DisputeList:
    slugs = merged_slugs.filter_slugs(read, query.benchmark)
    found, total = store.page(read.connection, query, slugs)
    return DisputeList(
        items=merged_slugs.with_current_slugs(read, found),
        page=query.of(len(found), total),
        counts=store.counts(read.connection, query, slugs),
    )


def retract_dispute(write: Write, id: str, body: Why) -> Dispute:
    before = get_dispute(write, id)
    write.actor.require_owner(before.submitted_by, f"the dispute '{id}'")
    after = before.replace(retracted=True)
    if after != before:
        store.rewrite(write.connection, after)
        documents = before.model_dump_json(), after.model_dump_json()
        write.log(Edit("dispute", id, "retracted", *documents, after.benchmark, body.reason))
    return after
