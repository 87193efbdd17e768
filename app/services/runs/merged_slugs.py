"""Runs, studies and disputes keep the slug that they were written under. This reads them across merges."""

from collections.abc import Sequence
from typing import TypeVar

from app.schemas.runs.disputes import Dispute
from app.schemas.runs.studies import Study
from app.services import benchmarks
from app.services.registry import Read
from app.storage.benchmarks import merged_into_it

Held = TypeVar("Held", Study, Dispute)


def with_merged_slugs(read: Read, slug: str) -> list[str]:
    """A benchmark's slug, and those of the benchmarks that were merged into it."""
    return [slug, *merged_into_it(read.connection, slug)]


def filter_slugs(read: Read, slug: str | None) -> list[str] | None:
    present = benchmarks.filter_slug(read, slug)
    return None if present is None else with_merged_slugs(read, present)


def with_current_slugs(read: Read, records: Sequence[Held]) -> list[Held]:
    known = benchmarks.resolve(read, {record.benchmark for record in records})
    return [record.replace(benchmark=known[record.benchmark].slug) for record in records]
