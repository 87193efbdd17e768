"""What a reader gives back.

A reader of our own formats yields `Record`s, which are stored as they are. A reader of anyone else's yields
`Finding`s: what the file says, no more. `records.py` adds the user's options to a finding and makes records of it.
A fault of the whole file is raised as `Invalid`; a value that cannot be used is yielded as `Skipped`.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from app.domain.names import Scalar
from app.domain.runs.example_scores import ExampleScores
from app.domain.terms import Direction, Provenance, Role, Unit
from app.importers.source import Source
from app.schemas.base import Notice
from app.schemas.catalog.benchmarks import BenchmarkIn
from app.schemas.catalog.papers import PaperIn
from app.schemas.imports.options import ImportOptions
from app.schemas.imports.reports import ColumnReading, Skipped
from app.schemas.results.result import ResultIn
from app.schemas.runs.grades import ExampleIn
from app.schemas.runs.studies import StudyIn


# `Measure`, `Finding` and `Record` are never changed, but are not frozen: a frozen one is slow to make.
@dataclass(slots=True)
class Measure:
    """One value. Unit and direction are given only where the file states them."""

    metric: str | None
    value: float
    unit: Unit | None = None
    direction: Direction | None = None
    # The fields of `Uncertainty`.
    uncertainty: Mapping[str, float] = field(default_factory=dict)
    example_scores: ExampleScores | None = None
    # For a table's cell: its place, and how many decimals it was written with (85.0 has one, and 24M minus six).
    where: str | None = field(default=None, compare=False)
    decimals: int | None = field(default=None, compare=False)


@dataclass(frozen=True, slots=True)
class Setting:
    key: str
    value: Scalar
    # None leaves it to the vocabulary.
    role: Role | None = None
    # A note only because this file's cells look like one. That holds for its own results, and is no role of the board.
    guessed_note: bool = False


@dataclass(frozen=True, slots=True)
class Citation:
    title: str | None = None
    url: str | None = None
    date: str | None = None
    code_url: str | None = None


@dataclass(slots=True)
class Finding:
    """One result as a file states it. A dataset, method or metric that it leaves out must come from the options."""

    where: str
    dataset: str | None
    method: str | None
    measures: Sequence[Measure]
    settings: Sequence[Setting] = ()
    task: str | None = None
    paper: Citation | None = None
    provenance: Provenance | None = None
    evaluator: str | None = None
    source_url: str | None = None
    # Where the file says that the figure was published.
    locator: str | None = None
    # Where the reader found it, such as a heading and line. It is the locator if there is no other, but not in the id.
    position: str | None = None
    date: str | None = None
    notes: str | None = None
    # How many examples were evaluated, and how many the full benchmark has.
    examples: int | None = None
    benchmark_examples: int | None = None
    benchmark_description: str | None = None
    required_settings: Sequence[str] = ()
    # The keys whose values were left out as credentials.
    withheld: Sequence[str] = ()
    # With these it is stored as a completed run, and its one measure is worked out again from them.
    grades: Sequence[ExampleIn] = ()
    # Another result's value of the benchmark's main score. Only its metric is used, where this result lacks it.
    main_score: Measure | None = None


@dataclass(slots=True)
class Record:
    where: str
    body: BenchmarkIn | PaperIn | ResultIn | StudyIn
    # For a result: its benchmark, to be found or made. Without it, the result's own slug must exist.
    benchmark: BenchmarkIn | None = None
    examples: int | None = None
    grades: Sequence[ExampleIn] = ()
    # As in a `Finding`: its `position`, the keys of its guessed notes, and its per-example scores by metric.
    position: str | None = None
    guessed_notes: Sequence[str] = ()
    example_scores: Mapping[str, ExampleScores] = field(default_factory=dict)
    # Each of the result's values as the file gave it, by its metric's name in `body`.
    measures: Mapping[str, Measure] = field(default_factory=dict)


Reading = Finding | Record | Skipped | Notice | ColumnReading


@dataclass(frozen=True, slots=True)
class Format:
    name: str
    # Looks at the head of the file only, and never raises.
    recognises: Callable[[Source], bool]
    read: Callable[[Source, ImportOptions], Iterable[Reading]]
    # Its files say everything themselves, so options that describe results do not apply to them.
    complete: bool = False
    # A large file of it is many results, which can be stored while the rest is read. Others are mostly samples.
    many_results: bool = False
