"""Runs: evaluations that are reported example by example, and become results when complete."""

from enum import StrEnum
from typing import Annotated

from pydantic import Field

from app.domain.terms import Outcome, Provenance, Unit
from app.schemas.base import Input, Notice, Output, Page, Paged, Paging, example
from app.schemas.fields import Count, Id, Name, NonNegative, Reason, Url, at_most
from app.schemas.results.result import Config, ResultFields
from app.schemas.runs.grades import Sha256, Size

MOST_REPEATS = 1000


class RunStatus(StrEnum):
    RUNNING = "running"
    COMPLETED = "completed"
    ABANDONED = "abandoned"


class EvidenceFileIn(Input):
    """A file that is kept elsewhere, such as a log of transcripts. Its hash lets a reader check a copy."""

    model_config = example({"name": "transcripts.jsonl", "sha256": "5f" * 32, "bytes": 1048576})

    name: Name
    sha256: Sha256
    bytes: Size | None = None
    url: Url | None = None


class EvidenceFile(Output):
    name: str
    sha256: str
    bytes: int | None = None
    url: str | None = None


class RunIn(ResultFields):
    """`method` is the evaluated model. The grader, harness, tools and reasoning effort are settings in `config`."""

    model_config = example(
        {
            "benchmark": "healthbench",
            "method": "My model",
            "config": {"grader": "GPT-4.1", "harness": "simple-evals", "reasoning effort": "high"},
            "expected_examples": 1,
            "budget": 50,
            "evaluation": "spring-study",
            "notes": "Says nothing about languages other than English.",
        }
    )

    metric: Name | None = None
    """By default the benchmark's primary metric."""
    expected_examples: Count
    repeats: Annotated[int, Field(strict=True, ge=1, le=MOST_REPEATS)] = 1
    budget: NonNegative | None = None
    """In the unit of the examples' `cost`. Going over it is reported, and stops nothing."""
    evaluation: Name | None = None
    """A label shared by the runs of one study."""
    supersedes: Annotated[list[Id], at_most("max_batch_items", "results")] = []
    """Results that leave the board when the run completes."""
    rubric: Reason | None = None
    """The text, or `sha256:` and its hash. The hash becomes the setting `rubric`."""
    grading_instructions: Reason | None = None
    """The text, or `sha256:` and its hash. The hash becomes the setting `grading instructions`."""
    evidence_files: Annotated[list[EvidenceFileIn], at_most("max_batch_items", "files")] = []


class Abandonment(Input):
    model_config = example({"reason": "The grader's prompt had a typo."})

    reason: Reason | None = None


class RunProgress(Output):
    """Counts of responses: one for each example and repeat."""

    expected: int
    graded: int = 0
    errored: int = 0
    missing: int
    """Those with neither a grade nor an error."""
    examples: int = 0
    """How many distinct examples have arrived."""


class Spend(Output):
    budget: float | None
    spent: float
    """Failed attempts included."""
    remaining: float | None
    over_budget: bool


class Run(Output):
    id: str
    status: RunStatus = RunStatus.RUNNING
    benchmark: str
    metric: str
    method: str
    grader: str | None = None
    config: Config
    rubric: str | None = None
    grading_instructions: str | None = None
    provenance: Provenance
    evaluator: str | None = None
    source_url: str | None = None
    date: str | None = None
    paper_id: str | None = None
    origin_paper_id: str | None = None
    locator: str | None = None
    reproduces: str | None = None
    notes: str | None = None
    """What the run does not claim. Its result shows them too."""
    evaluation: str | None = None
    expected_examples: int
    repeats: int
    supersedes: list[str] = []
    progress: RunProgress
    spend: Spend
    evidence_files: list[EvidenceFile] = []
    result_id: str | None = None
    abandoned_because: str | None = None
    submitted_by: str
    created_at: str
    updated_at: str


class RepeatScore(Output):
    repeat: int
    value: float


class WorstAtK(Output):
    k: int
    value: float


class MetricScore(Output):
    metric: str
    value: float
    stderr: float | None
    """Over examples, after averaging the repeats of each."""
    examples: int
    run_sd: float | None
    """The sample deviation of `per_repeat`."""
    per_repeat: list[RepeatScore]
    """The score of each repeat that covers every example."""
    worst_at_k: list[WorstAtK]
    """The expected lowest of k repeats of an example."""


class TagScore(Output):
    tag: str
    value: float
    stderr: float | None
    examples: int


class RunScores(Output):
    """In the metric's unit. Until the run is complete, they cover only what has been graded."""

    unit: Unit | None
    raw: MetricScore
    adjusted: list[MetricScore]
    """One for each length-adjusted metric of the benchmark, if every response has its length."""
    tags: list[TagScore]
    mean_response_chars: float | None
    other_metrics: list[MetricScore] = []
    """The further metrics whose scores were imported with the run, each in its own unit."""

    def of(self, metric: str) -> MetricScore | None:
        return next(
            (score for score in (self.raw, *self.adjusted, *self.other_metrics) if score.metric == metric), None
        )


class RunException(Output):
    example_id: str
    repeat: int
    error: str


class Tally(Output):
    """What follows from a run's examples."""

    scores: RunScores | None
    exceptions: list[RunException]
    """The first 100 errors that no grade has replaced. `/runs/{id}/examples?errored=true` has them all."""
    digest: str
    """The SHA-256 of the bytes of `/runs/{id}/export`."""


class RunReport(Tally, Run):
    pass


class RunReceipt(RunReport):
    outcome: Outcome
    warnings: list[Notice] = []


class ExamplesReceipt(Output):
    created: int
    updated: int
    """Those that had reported an error before."""
    unchanged: int
    progress: RunProgress
    spend: Spend
    warnings: list[Notice] = []


class RunQuery(Paging):
    benchmark: Name | None = None
    evaluation: Name | None = None
    status: RunStatus | None = None
    submitted_by: Name | None = None


class RunList(Paged[Run]):
    pass


class EvaluationReport(Output):
    """The runs that share a label. Their scores are never pooled."""

    evaluation: str
    running: int
    completed: int
    abandoned: int
    progress: RunProgress
    """Of the runs that were not abandoned."""
    spend: Spend
    """Of all the runs. It has a budget if each of them has."""
    runs: list[RunReport]
    page: Page
