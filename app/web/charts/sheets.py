"""A chart as a file. It travels without its page, so it carries its own title, caveats and address."""

import textwrap
from collections.abc import Iterable
from dataclasses import dataclass

from app.schemas.base import Notice
from app.schemas.catalog.benchmarks import BenchmarkSummary

_LETTERS = 135


@dataclass(frozen=True, slots=True)
class Sheet:
    title: str
    footer: list[str]


def sheet_of(benchmark: BenchmarkSummary, caveats: Iterable[Notice], address: str, remarks: Iterable[str]) -> Sheet:
    notes = [
        *remarks,
        *(caveat.message for caveat in caveats),
        f"Revision {benchmark.revision}, {benchmark.updated_at[:10]}. {address}",
    ]
    return Sheet(benchmark.title, [line for note in notes for line in textwrap.wrap(note, _LETTERS)])
