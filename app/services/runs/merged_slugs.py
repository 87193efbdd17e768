"""Runs, studies and disputes keep the slug that they were written under. This reads them across merges."""

from collections.abc import Sequence
from typing import TypeVar

from app.schemas.runs.disputes import Dispute
from app.schemas.runs.studies import Study
from app.services import benchmarks
from app.services.registry import Read
from app.storage.benchmarks import absorbed_by

Held = TypeVar("Held", Study, Dispute)


def slugs_of(read: Read, slug: str) -> list[str]:
    """A benchmark's slug, and those of the benchmarks that were merged into it."""
    return [slug, *absorbed_by(read.connection, slug)]


def filter_slugs(read: Read, slug: str | None) -> list[str] | None:
    present = benchmarks.filter_slug(read, slug)
    return None if present is None else slugs_of(read, present)


def under_present_slugs(read: Read, records: Sequence[Held]) -> list[Held]:
    known = benchmarks.resolve(read, {record.benchmark for record in records})
    return [record.but(benchmark=known[record.benchmark].slug) for record in records]
