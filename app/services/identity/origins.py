"""What a result was before a merge, and which benchmark it was sent to, from its history."""

from collections.abc import Collection, Sequence

from app.schemas.results.result import Result, ResultIn
from app.services.identity.refiling import readings_of
from app.services.results.drafts import DETAILS, Submission, digest_of
from app.storage.changes import LogEntry
from app.storage.results import StoredResult


def before_entry(history: Sequence[LogEntry], seq: int) -> Result | None:
    """The result as it was at this point of the change log. None if it came later."""
    documents = [entry.after for entry in history if entry.seq <= seq and entry.after]
    return Result.model_validate_json(documents[-1]) if documents else None


def traced_slug(stored: StoredResult, history: Sequence[LogEntry], slugs: Collection[str]) -> str | None:
    """Which of these benchmarks a result that does not say so was sent to, if any.

    One that arrived before the merge was logged there. A later one is known by the hash of its body, which
    held the slug.
    """
    if history[0].benchmark in slugs:
        return history[0].benchmark
    first = Result.model_validate_json(history[0].after or "")
    readings = readings_of(first).values()
    fields = {name: getattr(first, name) for name in (*DETAILS, "config", "provenance")}
    fields["values"] = {reading.sent_as: reading.value for reading in readings}
    fields["uncertainty"] = {reading.sent_as: reading.uncertainty for reading in readings if reading.uncertainty}
    for slug in slugs:
        body = ResultIn.model_construct(benchmark=slug, method=first.reported_method or first.method, **fields)
        if digest_of(Submission(body, run_id=first.run_id)) in (first.id, *stored.sent):
            return slug
    return None
